// Checks the options, before any input is opened.

import type { Sample } from '../engine/plan.js';
import { UsageError } from '../errors.js';
import type { InputFile } from '../input/discover.js';
import type { Hints } from '../input/layout.js';
import { STANDARD_INPUT } from '../input/names.js';
import { ERROR_POLICIES, type ErrorPolicy, type RunOptions } from '../options/table.js';
import { checkTypes, namesOf, oneOf, stringsOf, wholeNumber } from '../options/types.js';
import { usableCores } from '../platform/cores.js';
import { resultNamed } from '../schema/columns.js';
import { hasColumns, OUTPUT_FORMATS } from '../schema/formats.js';
import { isIn, namesIn } from '../schema/names.js';
import { type AddedPlane, PLANE_NAMES, PLANES, type Plane } from '../schema/planes.js';
import { quote } from '../text.js';
import {
  chooseFormat,
  type Destination,
  type FileFormat,
  type Labels,
  parseDestination,
  parseLabels,
  parseSideFile,
} from './destination.js';
import { checkEnds, type Ends } from './given.js';
import { parseHints } from './hints.js';
import { POINTS_OF_VIEW, refuseDividing } from './training.js';
import { parseTypes, type Types } from './types.js';
import { ADDITION, namesInQuestions } from './where.js';

export interface Shard {
  index: number;
  count: number;
}

/** Everything that decides which bytes an input gives. */
export interface RowSettings extends FileFormat {
  hints: Hints;
  columns: string[] | null;
  types: Types | undefined;
  /** As they were given. What they mean depends on the input's fields. */
  where: string[];
  add: string[];
  rejectIf: string[];
  /** None unless the output is `npy`. */
  planes: (Plane | AddedPlane)[];
  labels: Labels | undefined;
  pov: (typeof POINTS_OF_VIEW)[number];
  sample: Sample | undefined;
  unique: boolean;
  limit: number | undefined;
  onError: ErrorPolicy;
  escapeFormulas: boolean;
  shard: Shard | null;
  /** Set for `rows`, whose objects have the columns of `jsonl`. */
  isForObjects?: true;
}

export interface Settings extends RowSettings {
  inputs: string[];
  /** The one input, if it is `data` or `boards`. */
  source: InputFile | undefined;
  exclude: string[];
  destination: Destination;
  threads: number;
  maxErrors: number;
  resume: boolean;
  rejects: string | undefined;
  summary: string | undefined;
  report: string | undefined;
  log: string | undefined;
}

/** The settings with the format of the file that takes the columns: the labels, if there are any. */
export function tableSettings(settings: RowSettings): RowSettings {
  const { to, compression } = settings.labels ?? settings;
  return { ...settings, to, compression };
}

export const MAX_THREADS = 1024;

const AS_OBJECTS = { to: 'jsonl', compression: null, isForObjects: true } as const;

function parseShard(text: string | undefined): Shard | null {
  if (text === undefined) return null;
  const [, index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).map(Number);
  if (index === undefined || count === undefined || index >= count) {
    throw new UsageError(`--shard ${quote(text)} is not I/N with I from 0 to N-1, such as 0/4`);
  }
  return { index, count };
}

function parseInputs(given: RunOptions['inputs']): string[] {
  const inputs = stringsOf('inputs', given ?? STANDARD_INPUT);
  // A search that found nothing must not leave its caller waiting for standard input.
  if (!inputs.length) throw new UsageError("inputs is empty; for standard input, leave it out or give '-'", 'no-input');
  if (inputs.includes('')) throw new UsageError('an input has an empty name', 'no-input');
  return inputs;
}

function parseSample({ sample: share, seed }: Partial<RunOptions>): Sample | undefined {
  if (share === undefined && seed !== undefined) throw new UsageError('--seed needs --sample');
  if (share === undefined) return undefined;
  if (!(share > 0 && share <= 1)) throw new UsageError('--sample takes a share above 0 and up to 1, such as 0.05');
  return { share, seed: wholeNumber('--seed', seed, 0, 2 ** 32 - 1) ?? 0 };
}

function checkCombinations(settings: Settings, options: Partial<RunOptions>): void {
  const { to, inputs, destination } = settings;
  const refuse = (isWrong: boolean, message: string): void => {
    if (isWrong) throw new UsageError(message);
  };
  for (const name of ['planes', 'labels'] as const)
    refuse(options[name] !== undefined && to !== 'npy', `--${name} applies only to npy output`);
  for (const name of ['columns', 'types'] as const)
    refuse(
      options[name] !== undefined && !hasColumns(tableSettings(settings).to),
      `--${name} does not apply to ${to} output${to === 'npy' ? ' without --labels FILE' : ''}`,
    );
  if (settings.shard) refuseDividing(settings, '--shard');
  refuse(options.maxErrors !== undefined && settings.onError === 'fail', '--max-errors needs --on-error skip or keep');
  refuse(
    settings.resume && (destination.kind === 'stream' || destination.kind === 'device'),
    '--resume needs -o FILE or -o DIR/',
  );
  refuse(inputs.filter((input) => input === STANDARD_INPUT).length > 1, 'standard input can be read only once');
}

export function resolveSettings(options: Partial<RunOptions>, ends: Ends = {}): Settings {
  checkTypes(options);
  checkEnds(options, ends);
  const { source, receiver } = ends;
  const destination = receiver ?? parseDestination(options.output);
  const format = receiver ? AS_OBJECTS : chooseFormat(destination, oneOf('--to', namesIn(OUTPUT_FORMATS), options.to));
  const where = stringsOf('--where', options.where);
  const add = stringsOf('--add', options.add);
  const rejectIf = stringsOf('--reject-if', options.rejectIf);
  const addedNames = add.map((text) => ADDITION.exec(text)?.[2]);
  const planes = namesOf('--planes', options.planes ?? 'counts').map((name) =>
    addedNames.includes(name) && !isIn(PLANES, name)
      ? { added: name }
      : (oneOf('--planes', PLANE_NAMES, resultNamed(name) ?? name) as Plane),
  );
  const columns = options.columns === undefined ? null : namesOf('--columns', options.columns);
  const types = options.types === undefined ? undefined : parseTypes(namesOf('--types', options.types));
  const threads = wholeNumber('--threads', options.threads, 1, MAX_THREADS) ?? usableCores();
  const settings: Settings = {
    hints: parseHints(options, [...(columns ?? []), ...namesInQuestions({ where, add, rejectIf })], types),
    ...format,
    columns,
    types,
    where,
    add,
    rejectIf,
    planes: format.to === 'npy' ? planes : [],
    labels: parseLabels(options.labels, destination),
    pov: oneOf('--pov', POINTS_OF_VIEW, options.pov) ?? 'white',
    sample: parseSample(options),
    unique: options.unique ?? false,
    limit: wholeNumber('--limit', options.limit, 0),
    onError: oneOf('--on-error', ERROR_POLICIES, options.onError) ?? 'fail',
    escapeFormulas: options.escapeFormulas ?? true,
    shard: parseShard(options.shard),
    inputs: source ? [source.path] : parseInputs(options.inputs),
    source,
    exclude: stringsOf('--exclude', options.exclude),
    destination,
    // Workers take chunks in batches, so a row would wait for boards that may be long in coming.
    threads: options.boards && source?.given?.isAsync ? 1 : threads,
    maxErrors: wholeNumber('--max-errors', options.maxErrors, 0) ?? Number.POSITIVE_INFINITY,
    resume: options.resume ?? false,
    rejects: parseSideFile('--rejects', options.rejects, destination),
    summary: parseSideFile('--summary', options.summary, destination),
    report: parseSideFile('--report', options.report, destination),
    log: parseSideFile('--log', options.log, destination),
  };
  checkCombinations(settings, options);
  return settings;
}
