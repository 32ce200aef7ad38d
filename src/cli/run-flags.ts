// The flags of `run`, which `queue submit` takes too, and `bench` in part.

import type { Options } from 'yargs';
import { ERROR_POLICIES, type RunOptions } from '../options/table.js';
import { POINTS_OF_VIEW } from '../plan/training.js';
import { ALL_RULES } from '../rules/index.js';
import { INPUT_FORMATS, OUTPUT_FORMATS } from '../schema/formats.js';
import { namesIn } from '../schema/names.js';
import { PLANES } from '../schema/planes.js';
import { numberFlag, textFlag } from './command.js';

export type RunFlags = Omit<RunOptions, 'inputs' | 'output' | 'signal' | 'onProgress' | 'onWarning'> & {
  output?: string;
};

const INPUT = { group: 'Input (detected unless given):' };
const OUTPUT = { group: 'Output:' };
const TRAINING = { group: 'Training sets:' };
const BAD_RECORDS = { group: 'Bad records:' };
const JOB = { group: 'Job:' };

export const INPUT_FLAGS: Record<string, Options> = {
  rules: textFlag(ALL_RULES.join(', '), INPUT),
  from: textFlag(namesIn(INPUT_FORMATS).join(', '), INPUT),
  delimiter: textFlag('The separator of a table: a character, or tab', INPUT),
  header: { type: 'boolean', describe: 'Whether a table has a header; --no-header if not', ...INPUT },
  play: textFlag('Where the moves to play are, named as for --field', INPUT),
  field: textFlag('Where the board is: a name, a number from 1, or a dotted path', INPUT),
  names: textFlag('Names for the fields of a table without a header; shorter rows are padded', INPUT),
  side: textFlag('Who moves where a FEN does not say: w, b, or the field that tells', INPUT),
  encoding: textFlag('Of text that is not UTF-8, such as gbk, big5 or latin1', INPUT),
};

export const RUN_FLAGS: Record<string, Options> = {
  ...INPUT_FLAGS,
  exclude: textFlag('A glob of files to leave out of folders and globs', { repeats: true, ...INPUT }),
  output: textFlag('A file, or DIR/ for an output for each input; default: standard output', { alias: 'o', ...OUTPUT }),
  to: textFlag(`${namesIn(OUTPUT_FORMATS).join(', ')}; default: by the extension, else csv`, OUTPUT),
  plies: textFlag('The positions of a game that give rows: all, last, N, A-B or A-', OUTPUT),
  columns: textFlag('The fields and results to write, such as board,safe,status', OUTPUT),
  types: textFlag('Write fields as numbers: auto, or such as Rating:int,eval:float', OUTPUT),
  where: textFlag('Keep the rows that pass, such as "Rating > 1800 and count(hanging) > 1"; repeats', {
    repeats: true,
    ...OUTPUT,
  }),
  add: textFlag('NAME=EXPR: make a column, such as "threats=count(hanging)"; repeats', { repeats: true, ...OUTPUT }),
  'escape-formulas': {
    type: 'boolean',
    describe: "--no-escape-formulas: write cells like =SUM(A1) without a leading '",
    ...OUTPUT,
  },
  summary: textFlag('Write the counts and timings to this JSON file', OUTPUT),
  report: textFlag('Write an HTML page about the dataset to this file', OUTPUT),
  planes: textFlag(`For npy: ${namesIn(PLANES).join(', ')}, or any mask; default: counts`, TRAINING),
  labels: textFlag('With npy: write --columns of the same rows to this table', TRAINING),
  pov: textFlag(`${POINTS_OF_VIEW.join(' or ')}, which turns the board when Black is to move`, TRAINING),
  sample: numberFlag('Keep about this share of the rows, such as 0.05', TRAINING),
  seed: numberFlag('Chooses the sample; default: 0', TRAINING),
  unique: { type: 'boolean', describe: 'Keep the first row of each position', ...TRAINING },
  limit: numberFlag('Stop after this many rows', TRAINING),
  'on-error': textFlag(`${ERROR_POLICIES.join(', ')}; default: fail`, BAD_RECORDS),
  'reject-if': textFlag('Make a bad record of each row that passes this test; repeats', {
    repeats: true,
    ...BAD_RECORDS,
  }),
  rejects: textFlag('List the bad records in this JSON Lines file', BAD_RECORDS),
  'max-errors': numberFlag('With skip or keep, fail after more than this many', BAD_RECORDS),
  threads: numberFlag('Default: the cores that this process may use', JOB),
  log: textFlag('Write what became of each input to this JSON Lines file', JOB),
  resume: { type: 'boolean', describe: 'Keep a checkpoint, and carry on from the last one', ...JOB },
  shard: textFlag('I/N: do part I, from 0, of N', JOB),
  quiet: { type: 'boolean', alias: 'q', describe: 'Print only errors on standard error', ...JOB },
};

const { summary, rejects, threads, log, resume, shard, quiet, ...workFlags } = RUN_FLAGS;
/** Those that decide what is read and written, without the ones that manage a job. */
export const WORK_FLAGS = workFlags;
