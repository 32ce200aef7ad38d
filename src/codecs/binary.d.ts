// scripts/build-core.mjs writes this module.

/** The compiled zstd module, in base64. */
export const BINARY: string;
