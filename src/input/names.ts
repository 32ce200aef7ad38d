// The names of inputs, and what a name tells.

import { UsageError } from '../errors.js';
import { COMPRESSIONS } from '../schema/formats.js';

export const STANDARD_INPUT = '-';
export const describeInput = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);
/** What messages and the column `file` call the inputs of these options. */
export const MEMORY_INPUT_NAMES = { data: '<data>', boards: '<boards>' };
export const ARCHIVE = `\\.(?:${Object.values(COMPRESSIONS).flat().join('|')})`;
export const ARCHIVE_EXTENSION = new RegExp(`${ARCHIVE}$`, 'i');
export const ZIP_EXTENSION = /\.zip$/i;
export const FOLDER_MARK = /[/\\]$/;

/** Puts an input's name before a usage error that its fields or rules may have caused. */
export function namingInput(name: string, error: unknown): unknown {
  const isUnnamed = error instanceof UsageError && !error.message.startsWith(`${name}:`);
  return isUnnamed ? new UsageError(`${name}: ${error.message}`, error.code) : error;
}
