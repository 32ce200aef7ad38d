import { AttackmapError, InputError, isOutOfMemory, messageOf } from '../../errors.js';

/** The file may be valid, but uses a feature that this reader lacks. */
export class UnsupportedError extends Error {}

export function check(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

/** Reports whatever a decoder threw as a corrupt file. Our own errors and a lack of memory pass through. */
export function toInputError(error: unknown, file: string, location: string): unknown {
  if (error instanceof AttackmapError || isOutOfMemory(error)) return error;
  if (error instanceof UnsupportedError) return new InputError('unsupported-parquet', error.message, { file });
  const isExplained = error instanceof Error && error.name === 'Error';
  const detail = isExplained ? messageOf(error) : 'it cannot be decoded';
  const cause = `the Parquet file is corrupt or cut off (${location}: ${detail}); fetch or write it again`;
  return new InputError('corrupt-parquet', cause, { file });
}
