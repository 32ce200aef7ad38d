// The options of `run`. Their flags, help, types and checks, what `--resume` compares and what a queue carries all
// follow from this table.

import { OUTPUT_FORMATS } from '#platform';
import type { OutputFormatName } from '../formats/index.js';
import { ALL_RULES } from '../rules/index.js';
import { INPUT_FORMATS } from '../schema/formats.js';
import { namesIn } from '../schema/names.js';
import { MAX_HISTORY, type Plane } from '../schema/planes.js';
import type { Boards, Data } from '../schema/sources.js';
import {
  parseDelimiter,
  parseEncoding,
  parseField,
  parseFieldTypes,
  parseLetters,
  parsePlies,
  parseSampleShare,
  parseShard,
  parseSignal,
} from './syntax.js';
import {
  anyOf,
  BOOLEAN,
  choice,
  integer,
  NAMES,
  NUMBER,
  type OptionType,
  refine,
  TEXT,
  TEXT_OR_NUMBER,
  TEXTS,
} from './types.js';

export interface OptionRow {
  type: OptionType<never, unknown>;
  default?: unknown;
  /** An option without help has no flag. */
  help?: string;
  /** The heading under which the help lists the flag. */
  group?: string;
  alias?: string;
  /**
   * What the option decides. Those for `rows` must be the same for a run to resume. Those for `rows` or the `job` travel
   * to a queue's workers. A `sideFile` is a path beside the output. The rest concern only this `process`.
   */
  scope: 'rows' | 'job' | 'sideFile' | 'process';
  /** Whether detection takes the option as a hint. */
  isHint?: true;
  /** Whether it describes a text's layout, and so does not apply to `boards`. */
  describesText?: true;
  /** Whether it describes an output file, and so does not apply to the function `rows`. */
  describesOutput?: true;
  /** Whether it manages the job rather than shaping the work, and so is not one of the flags of `bench`. */
  managesJob?: true;
}

export interface Progress {
  /** Records read well so far. */
  boards: number;
  /** The bytes read of the inputs as they are stored. `totalBytes` is null when an input is a pipe. */
  bytes: number;
  totalBytes: number | null;
  seconds: number;
}

// biome-ignore lint/suspicious/noTsIgnore: The error is in other projects. Only a comment of this form reaches the .d.ts.
/** @ts-ignore A browser's project lacks Node's types, and has no use for this one. */
type Writable = import('node:stream').Writable;
/** The .d.ts would spell an unnamed union with an import of its own, which the comment above does not cover. */
type Destination = string | Writable;

export const MAX_THREADS = 1024;
const ERROR_POLICIES = ['fail', 'skip', 'keep'] as const;
const POINTS_OF_VIEW = ['white', 'mover'] as const;
const PLANE_LIST: OptionType<string | readonly (Plane | (string & {}))[], string[]> = NAMES;
const NONE: string[] = [];

const LIBRARY = { scope: 'process' } as const;
export const INPUT = { group: 'Input (detected unless given):', scope: 'rows', isHint: true } as const;
const LAYOUT = { ...INPUT, describesText: true } as const;
const OUTPUT = { group: 'Output:', scope: 'rows' } as const;
const TRAINING = { group: 'Training sets:', scope: 'rows' } as const;
const BAD_RECORDS = { group: 'Bad records:', scope: 'rows' } as const;
const JOB = { group: 'Job:', scope: 'process', managesJob: true } as const;

// biome-ignore format: a row a line
export const OPTIONS = {
  /** Files, folders, globs or `-`. Standard input when there are none. */
  inputs: { ...LIBRARY, type: TEXTS },
  /** In place of `inputs`: what a file would hold. A stream is closed, however the run ends. */
  data: { ...LIBRARY, type: anyOf<Data>('string', 'object') },
  /** In place of `inputs`: a board or a game in each element. */
  boards: { ...LIBRARY, type: anyOf<Boards>('string', 'object') },
  signal: { ...LIBRARY, type: refine(anyOf<AbortSignal>('object'), parseSignal) },
  /** Called a few times a second, and once at the end. */
  onProgress: { ...LIBRARY, type: anyOf<(progress: Progress) => void>('function') },
  /** Called with each warning, and with each notice about resuming, unless `quiet` is set. */
  onWarning: { ...LIBRARY, type: anyOf<(message: string) => void>('function') },

  rules: { ...INPUT, type: choice(ALL_RULES), help: ALL_RULES.join(', ') },
  from: { ...LAYOUT, type: choice(namesIn(INPUT_FORMATS)), help: namesIn(INPUT_FORMATS).join(', ') },
  delimiter: { ...LAYOUT, type: refine(TEXT, parseDelimiter), help: 'The separator of a table: a character, or tab' },
  header: { ...LAYOUT, type: BOOLEAN, help: 'Whether a table has a header; --no-header if not' },
  play: { ...LAYOUT, type: TEXT_OR_NUMBER, help: 'The field that holds moves to play' },
  field: { ...LAYOUT, type: refine(anyOf<string | number | false>('string', 'number', 'boolean'), parseField), help: 'The field that holds the board; --no-field if none' },
  letters: { ...INPUT, type: refine(NAMES, parseLetters), help: 'Chess: the letters of the pieces, such as K,D,T,L,S' },
  firstRank: { ...INPUT, type: integer(0, 1), help: "Xiangqi: the number of Red's back rank, 0 or 1" },
  names: { ...LAYOUT, type: NAMES, help: 'Names for the fields of a table without a header' },
  side: { ...INPUT, type: TEXT, help: 'Who moves if a FEN does not say: w, b, or a field' },
  encoding: { ...LAYOUT, type: refine(TEXT, parseEncoding), help: 'Of text that is not UTF-8, such as gbk or latin1' },
  exclude: { group: INPUT.group, scope: 'process', type: TEXTS, help: 'A glob of files to leave out of folders and globs' },

  output: { ...OUTPUT, scope: 'process', describesOutput: true, type: anyOf<Destination>('string', 'object'), alias: 'o', help: 'A file, or DIR/ for a file for each input' },
  to: { ...OUTPUT, describesOutput: true, type: choice(namesIn(OUTPUT_FORMATS) as OutputFormatName[]), help: namesIn(OUTPUT_FORMATS).join(', ') },
  plies: { ...OUTPUT, isHint: true, type: refine(TEXT_OR_NUMBER, parsePlies), help: 'Which positions of a game: all, last, N, A-B or A-' },
  columns: { ...OUTPUT, type: NAMES, help: 'What to write, such as board,safe,status' },
  types: { ...OUTPUT, describesText: true, type: refine(NAMES, parseFieldTypes), help: 'Write fields as numbers: auto, or such as Rating:int' },
  where: { ...OUTPUT, type: TEXTS, default: NONE, help: 'Keep the rows that pass this test; repeats' },
  add: { ...OUTPUT, type: TEXTS, default: NONE, help: 'Make a column from NAME=EXPRESSION; repeats' },
  mark: { ...OUTPUT, describesOutput: true, type: TEXT, help: 'With pgn: put this comment at each match' },
  escapeFormulas: { ...OUTPUT, describesOutput: true, type: BOOLEAN, default: true, help: '--no-escape-formulas leaves cells like =A1 as they are' },
  summary: { ...OUTPUT, scope: 'sideFile', managesJob: true, type: TEXT, help: 'Write the counts and timings to this JSON file' },
  report: { ...OUTPUT, scope: 'sideFile', type: TEXT, help: 'Write an HTML page about the dataset to this file' },

  planes: { ...TRAINING, describesOutput: true, type: PLANE_LIST, help: 'For npy or arrow, such as pieces,counts,legal,halfmove' },
  history: { ...TRAINING, describesOutput: true, type: integer(0, MAX_HISTORY), help: `Add the pieces of up to ${MAX_HISTORY} earlier positions` },
  labels: { ...TRAINING, describesOutput: true, type: TEXT, help: 'With npy: write --columns of the rows to this table' },
  pov: { ...TRAINING, type: choice(POINTS_OF_VIEW), default: 'white', help: `${POINTS_OF_VIEW.join(' or ')}, which turns the board for Black` },
  sample: { ...TRAINING, type: refine(NUMBER, parseSampleShare), help: 'Keep about this share of the rows, such as 0.05' },
  seed: { ...TRAINING, type: integer(0, 2 ** 32 - 1), default: 0, help: 'Chooses the sample; default: 0' },
  unique: { ...TRAINING, type: BOOLEAN, default: false, help: 'Keep the first row of each position' },
  limit: { ...TRAINING, type: integer(0), help: 'Stop after this many rows, or games of pgn output' },

  onError: { ...BAD_RECORDS, type: choice(ERROR_POLICIES), default: 'fail', help: `${ERROR_POLICIES.join(', ')}; default: fail` },
  rejectIf: { ...BAD_RECORDS, type: TEXTS, default: NONE, help: 'Make a bad record of each row that passes; repeats' },
  rejects: { ...BAD_RECORDS, scope: 'sideFile', managesJob: true, type: TEXT, help: 'List the bad records in this JSON Lines file' },
  maxErrors: { ...BAD_RECORDS, scope: 'job', type: integer(0), default: Number.POSITIVE_INFINITY, help: 'With skip or keep, fail after more than this many' },

  threads: { ...JOB, type: integer(1, MAX_THREADS), help: 'Default: the cores that this process may use' },
  log: { ...JOB, scope: 'sideFile', type: TEXT, help: 'Write what became of each input to this file' },
  resume: { ...JOB, describesOutput: true, type: BOOLEAN, default: false, help: 'Keep a checkpoint, and carry on from the last one' },
  shard: { ...JOB, type: refine(TEXT, parseShard), help: 'I/N: do part I, from 0, of N' },
  quiet: { ...JOB, type: BOOLEAN, alias: 'q', help: 'Print only errors on standard error' },
} as const satisfies Record<string, OptionRow>;

type Rows = typeof OPTIONS;
export type OptionName = keyof Rows;
export type OptionNameWith<Traits> = { [Name in OptionName]: Rows[Name] extends Traits ? Name : never }[OptionName];

type GivenOptions = { -readonly [Name in keyof Rows]?: Parameters<Rows[Name]['type']['parse']>[0] };

/** The flags of `attackmap run`, in camelCase. A list may also be one string with commas. */
export interface RunOptions extends GivenOptions {
  /** A file, a folder ending in `/`, or a stream, which is left open. */
  output: Destination;
}

/** The options once they are checked and parsed, with their defaults. */
export type OptionValues = {
  -readonly [Name in keyof Rows]:
    | ReturnType<Rows[Name]['type']['parse']>
    | (Rows[Name] extends { default: unknown } ? never : undefined);
};

/** The names of the options whose rows have all these traits. */
export function optionsWith<const Traits extends Partial<OptionRow>>(traits: Traits): OptionNameWith<Traits>[] {
  const matches = (row: OptionRow): boolean =>
    namesIn<Partial<OptionRow>>(traits).every((key) => row[key] === traits[key]);
  return namesIn(OPTIONS).filter((name) => matches(OPTIONS[name])) as OptionNameWith<Traits>[];
}

export const SIDE_FILES = optionsWith({ scope: 'sideFile' });
