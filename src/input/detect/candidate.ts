// The fields among which detection chooses, in any format that has fields.

import type { Moves } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { listNames, quote } from '../../text.js';
import type { Layout } from '../layout.js';
import { trimBlanks } from './shapes.js';

/** A field and its values in the sample. A list of rows is given as JSON text. */
export interface Candidate {
  name: string;
  values: string[];
  /** The number of each value's record, where some records may have no value. */
  records?: number[];
  /** Whether it is one of `START_FIELDS`, in a format where those count. */
  isStart?: boolean;
}

export interface BoardField<Chosen> extends Pick<Layout, 'rules' | 'hasBoard' | 'firstRank'> {
  chosen: Chosen;
  /** This is `Moves.InPlaceOfBoard` when the records have no boards, and the chosen field holds their moves. */
  moves: Moves;
  warnings?: string[];
}

/** Where Lichess and Chess.com put the first position of a game in JSON. */
export const START_FIELDS = ['initialFen', 'initial_setup'];

export function filledValues({ values }: Candidate): string[] {
  return values.map(trimBlanks).filter(Boolean);
}

/** The position that `--field` gives by name or by number, or -1. */
export function indexOfField(names: string[], field: string): number {
  const index = names.indexOf(field);
  if (index >= 0) return index;
  return /^[1-9]\d*$/.test(field) && Number(field) <= names.length ? Number(field) - 1 : -1;
}

export function unknownField(file: string, field: string, names: string[], flag = '--field'): UsageError {
  return new UsageError(`${file}: ${flag} ${quote(field)} is not one of its fields, which are ${listNames(names)}`);
}

export function ambiguousField(file: string, contents: 'boards' | 'moves', names: string[], how: string): UsageError {
  const cause = `several fields hold ${contents} (${listNames(names)}); choose one with ${how}`;
  return new UsageError(`${file}: ${cause}`, 'ambiguous-input');
}
