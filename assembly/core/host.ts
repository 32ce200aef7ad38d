/** Converts a decimal, rounding it correctly however many digits it has. */
export declare function parseDecimal(start: usize, end: usize): f64;

/** Writes a `Verdict` byte for each of `count` u64 keys. A bad record's key is 0. */
export declare function selectRows(keys: usize, verdicts: usize, count: u32): void;

/** Throws the host's out-of-memory error. */
export declare function failForMemory(): void;
