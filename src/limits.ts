export const MAX_RECORD_BYTES = 16 << 20;
