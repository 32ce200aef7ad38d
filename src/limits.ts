// Sizes that several parts of the host must agree on.

export const MAX_RECORD_BYTES = 16 << 20;
/** The most that one step of the zstd decoder takes or gives. A full step means that more may be waiting. */
export const ZSTD_STEP_BYTES = 2 << 20;
