// What the core asks of its host.

/** Converts a decimal, rounding it correctly however many digits it has. */
export declare function parseDecimal(start: usize, end: usize): f64;

/** Throws. */
export declare function failForMemory(): void;
