// Sizes that several parts of the host must agree on.

export const MAX_RECORD_BYTES = 16 << 20;
