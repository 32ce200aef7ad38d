// Parsers for the options that have a syntax of their own.

import { LAST_PLY } from '../../assembly/abi.js';
import type { PlyRange } from '../engine/plan.js';
import { UsageError } from '../errors.js';
import { isIn, namesIn } from '../schema/names.js';
import { NUMBER_TYPES, type NumberType } from '../schema/number-types.js';
import { quote } from '../text.js';

const DELIMITER_NAMES: Record<string, string> = { tab: '\t', '\\t': '\t', comma: ',', semicolon: ';', bar: '|' };

export function parseDelimiter(given: string): string {
  const delimiter = isIn(DELIMITER_NAMES, given) ? (DELIMITER_NAMES[given] as string) : given;
  if (/^[\t!#-,.:-@\\^_`|~]$/.test(delimiter)) return delimiter;
  throw new UsageError('--delimiter takes one punctuation mark, such as , ; or |, or the word tab');
}

/** Returns the encoding's name as the Encoding Standard spells it. */
export function parseEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new UsageError(`--encoding ${quote(label)} is not known; give one such as utf-8, gbk, big5 or latin1`);
  }
}

export function parseField(given: string | number | boolean): string | false {
  if (given === true) throw new UsageError('--field takes a name, a number from 1, or a dotted path');
  return given === false ? given : String(given);
}

/** A letter that started like a file or a capture could not be told from one. */
const PIECE_LETTER = /^(?![a-hx])[\p{L}\p{M}\p{So}]{1,8}$/u;

export function parseLetters(letters: string[]): string[] {
  if (letters.length === 5 && letters.every((letter) => PIECE_LETTER.test(letter))) return letters;
  throw new UsageError(
    '--letters takes five letters, for king, queen, rook, bishop and knight, such as K,D,T,L,S; none may start with a to h, or x',
  );
}

export function parsePlies(given: string): PlyRange {
  const text = given.trim();
  if (text === 'all' || text === 'last') return { first: text === 'all' ? 0 : LAST_PLY, last: LAST_PLY };
  const [, from, dash, to] = /^(\d{1,9})(-(\d{1,9})?)?$/.exec(text) ?? [];
  const range = { first: Number(from), last: dash ? Number(to ?? LAST_PLY) : Number(from) };
  if (range.first <= range.last) return range;
  throw new UsageError(`--plies ${quote(text)} is not all, last, N, A-B or A-; ply 0 is before the first move`);
}

/** The fields that are written as numbers. */
export interface FieldTypes {
  /** Whether the sample settles the types of the fields that are not named. */
  isAuto: boolean;
  named: [key: string, type: NumberType][];
}

export function parseFieldTypes(items: string[]): FieldTypes {
  const named = items.flatMap((item): FieldTypes['named'] => {
    if (item === 'auto') return [];
    const colon = item.lastIndexOf(':');
    const type = item.slice(colon + 1).trim();
    if (colon >= 0 && isIn(NUMBER_TYPES, type)) return [[item.slice(0, colon).trim(), type]];
    const forms = namesIn(NUMBER_TYPES).map((name) => `NAME:${name}`);
    throw new UsageError(`--types ${quote(item)} is not one of auto, ${forms.join(', ')}`);
  });
  return { isAuto: items.includes('auto'), named };
}

export function parseSampleShare(share: number): number {
  if (share > 0 && share <= 1) return share;
  throw new UsageError('--sample takes a share above 0 and up to 1, such as 0.05');
}

export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [, index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).map(Number);
  if (index !== undefined && count !== undefined && index < count) return { index, count };
  throw new UsageError(`--shard ${quote(text)} is not I/N with I from 0 to N-1, such as 0/4`);
}

export function parseSignal(signal: AbortSignal): AbortSignal {
  if (signal instanceof AbortSignal) return signal;
  throw new UsageError("the option signal takes an AbortSignal, such as a controller's signal");
}
