// Guesses a sequential cut from the bytes nearby. A wrong guess costs only a prescan.

import { Input } from '../../assembly/abi.js';
import type { Layout } from './layout.js';

const JSON_OPENING = /^\s*(\{\s*"[^"]*"|.)/;

const escaped = (text: string): string =>
  text.replace(/\W/g, (mark) => `\\x${mark.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** Finds a quote after which no quoted cell is open, whether it closes a cell or stands inside a bare one. */
function afterClosingQuote(window: string, delimiter: number): number {
  const ends = `${escaped(String.fromCharCode(delimiter))}\\r\\n`;
  return window.search(new RegExp(`"(?<=[^${ends}" ]")[${ends}]`)) + 1;
}

/** The elements of an array mostly open alike, with the same first key. */
function lastLikeElement(window: string, element: string): number {
  const opening = JSON_OPENING.exec(element)?.[1] ?? '';
  const last = [...window.matchAll(new RegExp(`,\\s*(?=${escaped(opening)})`, 'g'))].at(-1);
  return last ? last.index + last[0].length : -1;
}

/**
 * An offset in the window from which the search for a cut can probably begin as from a record's start, or -1. `record`
 * is the start of an earlier record. Both texts have a character for each byte.
 */
export function guessRecordStart({ reader, delimiter }: Layout, window: string, record: string): number {
  return reader === Input.Csv ? afterClosingQuote(window, delimiter) : lastLikeElement(window, record);
}
