import { type Input, Moves, Option } from '../../assembly/abi.js';
import type { Notation, PlyRange } from '../engine/plan.js';
import { toUtf8 } from '../engine/utf8.js';
import type { RuleSet } from '../rules/index.js';
import type { InputFormat } from '../schema/formats.js';
import type { NumberType } from '../schema/number-types.js';

export interface Field {
  name: string;
  /** The name as the input spells it, which need not be UTF-8. */
  bytes: Uint8Array;
  /** Set when the field is written only if `--columns` names it. Such fields come after the others. */
  isOnRequest?: true;
  /** Set for a field of moves, which is not written by default because each position would repeat it. */
  isLeftOut?: true;
  /** The warning is given when the field is not written, unless `text` is a part of the output's path. */
  ifUnwritten?: { warning: string; text: string };
  /** The type of all the field's values in the sample. It is set only for `hints.wantsTypes`, and for PGN's ratings. */
  numberType?: NumberType;
}

/** What detection found out about an input. */
export interface Layout extends Notation {
  format: InputFormat;
  reader: Input;
  /** Null when the input holds no records and no flag names the rules. */
  rules: RuleSet | null;
  hasRecords: boolean;
  /** Whether the sample holds a well-formed board. */
  hasBoard: boolean;
  fields: Field[];
  /** Whether records past the sample may have fields that `fields` lacks. */
  mayHaveMoreFields: boolean;
  delimiter: number;
  boardField: number;
  boardPath: string[];
  moves: Moves;
  /** For `Moves.AfterFen`: whether a line of the sample does go on with moves. */
  hasMovesAfterFen?: boolean;
  /** The field of moves, for `Moves.InField`. */
  movesField?: number;
  /** The fields that may name a game's variant, and those that may hold its first position. */
  variantFields?: number[];
  startFields?: number[];
  /** The positions that give rows; by default each record's last. */
  plies?: PlyRange;
  /** About how many times more output the input gives than plain boards of the same size. */
  expansion?: number;
  /** Who moves where a FEN does not say, or the number of the field that tells. */
  side?: 'w' | 'b' | number;
  /** The bits of `Option` that say how the records are written. */
  options: number;
  /** How many JSON objects are open around the array of records. */
  wrapperDepth: number;
  /** Where the first record starts, and how many lines come before that. */
  dataStart: number;
  linesBefore: number;
  warnings: string[];
  /** The encoding that detection guessed. The input is decoded, and then detected again with that as a hint. */
  encoding?: string;
}

/** What the user said about the inputs: the options that are marked `isHint`, and what follows from others. */
export interface Hints extends Notation {
  rules?: RuleSet;
  from?: InputFormat;
  delimiter?: string;
  header?: boolean;
  field?: string;
  /** `--no-field`. */
  hasNoBoard?: true;
  encoding?: string;
  names?: string[];
  side?: string;
  play?: string;
  plies?: PlyRange;
  /** Detection sets this once it has found no boards, to look for a field of moves. */
  seeksMoves?: true;
  /** The names in the options that are not results. Those that are dotted paths or EPD opcodes become fields. */
  askedFields?: string[];
  wantsTypes?: true;
}

/** Whether every record is a game. */
export function holdsGames({ moves }: Layout): boolean {
  return moves > Moves.AfterFen;
}

/** The field that holds nothing but the board, or the moves in its place; else a number that no field has. */
export function fieldOfBoard({ format, options, fields, boardField, boardPath }: Layout): number {
  if (format !== 'json' || options & Option.ArrayRecords) return boardField;
  return fields.findIndex(({ name }) => boardPath.length === 1 && name === boardPath[0]);
}

export function fieldNamed(name: string): Field {
  return { name, bytes: toUtf8(name) };
}

export function fieldOnRequest(name: string): Field {
  return { ...fieldNamed(name), isOnRequest: true };
}

/** The names of the fields of a table without a header. */
export function numberedNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `column${index + 1}`);
}

export function layoutOf(format: InputFormat, reader: Input, found: Partial<Layout>): Layout {
  return {
    format,
    reader,
    rules: null,
    hasRecords: true,
    hasBoard: false,
    fields: [],
    mayHaveMoreFields: false,
    delimiter: 0,
    boardField: 0,
    boardPath: [],
    moves: format === 'fen' ? Moves.AfterFen : Moves.None,
    options: 0,
    wrapperDepth: 0,
    dataStart: 0,
    linesBefore: 0,
    warnings: [],
    // Detection copies a layout at each step, and V8 is slow to add a member to a copy.
    letters: undefined,
    firstRank: undefined,
    plies: undefined,
    side: undefined,
    encoding: undefined,
    ...found,
  };
}
