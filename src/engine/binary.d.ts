// scripts/build-core.mjs writes this module.

/** The compiled core, in base64. */
export const BINARY: string;
/** The layout of each class that the host shares with the core, in bytes. */
export const STRUCTS: Record<
  'DetailedRow' | 'Plan' | 'Cell' | 'Step' | 'Tally' | 'Reject',
  { size: number; offsets: Record<string, number> }
>;
export const VERSION: string;
