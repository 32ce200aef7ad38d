// What inputs are called, and what a name tells.

import { COMPRESSIONS } from '../schema/formats.js';

export const STANDARD_INPUT = '-';
/** In messages and in the column `file`, by the option that gives them. */
export const GIVEN_NAMES = { data: '<data>', boards: '<boards>' };
export const ARCHIVE = `\\.(?:${Object.values(COMPRESSIONS).flat().join('|')})`;
export const ARCHIVE_EXTENSION = new RegExp(`${ARCHIVE}$`, 'i');
export const FOLDER_MARK = /[/\\]$/;
