// The names of inputs, and what a name tells.

import { COMPRESSIONS } from '../schema/formats.js';

export const STANDARD_INPUT = '-';
/** What messages and the column `file` call the inputs of these options. */
export const MEMORY_INPUT_NAMES = { data: '<data>', boards: '<boards>' };
export const ARCHIVE = `\\.(?:${Object.values(COMPRESSIONS).flat().join('|')})`;
export const ARCHIVE_EXTENSION = new RegExp(`${ARCHIVE}$`, 'i');
export const FOLDER_MARK = /[/\\]$/;
