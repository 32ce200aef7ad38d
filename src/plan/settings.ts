// Checks the options, before any input is opened.

import { basename } from 'node:path';
import type { Writable } from 'node:stream';
import type { Sample } from '../engine/plan.js';
import { UsageError } from '../errors.js';
import { ARCHIVE_EXTENSION, STANDARD_INPUT } from '../input/discover.js';
import type { Hints } from '../input/layout.js';
import { usableCores } from '../io/cores.js';
import { isStandardOutput } from '../io/sink.js';
import { isDevice, statIfPresent } from '../io/stat.js';
import { RESERVED_NAMES, resultNamed } from '../schema/columns.js';
import type { Compression } from '../schema/formats.js';
import {
  COMPRESSIONS,
  hasColumns,
  INPUT_FORMATS,
  isPlainFormat,
  OUTPUT_FORMATS,
  type OutputFormat,
} from '../schema/formats.js';
import { isIn, isOneOf, namesIn } from '../schema/names.js';
import type { AddedPlane, Plane } from '../schema/planes.js';
import { PLANE_NAMES, PLANES } from '../schema/planes.js';
import { ALL_RULES } from '../schema/rule-sets.js';
import { quote } from '../text.js';
import type { RunOptions } from './options.js';
import { ERROR_POLICIES, type ErrorPolicy } from './options.js';
import { parsePlies } from './plies.js';
import { POINTS_OF_VIEW, refuseDividing } from './training.js';
import { parseTypes, type Types } from './types.js';
import { ADDITION, namesInQuestions } from './where.js';

export interface Shard {
  index: number;
  count: number;
}

export type Destination = { kind: 'stream'; stream: Writable } | { kind: 'device' | 'file' | 'folder'; path: string };

interface FileFormat {
  to: OutputFormat;
  compression: Compression | null;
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
  /** Under `-o DIR/`, the path is only a name. */
  labels: (FileFormat & { path: string }) | undefined;
  pov: (typeof POINTS_OF_VIEW)[number];
  sample: Sample | undefined;
  unique: boolean;
  limit: number | undefined;
  onError: ErrorPolicy;
  escapeFormulas: boolean;
  shard: Shard | null;
}

export interface Settings extends RowSettings {
  inputs: string[];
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

const OPTION_TYPES: Record<keyof RunOptions, string> = {
  inputs: 'string object',
  exclude: 'string object',
  output: 'string object',
  encoding: 'string',
  rules: 'string',
  from: 'string',
  delimiter: 'string',
  header: 'boolean',
  field: 'string number',
  names: 'string object',
  side: 'string',
  play: 'string number',
  plies: 'string number',
  types: 'string object',
  to: 'string',
  columns: 'string object',
  where: 'string object',
  add: 'string object',
  rejectIf: 'string object',
  planes: 'string object',
  labels: 'string',
  pov: 'string',
  sample: 'number',
  seed: 'number',
  unique: 'boolean',
  limit: 'number',
  threads: 'number',
  onError: 'string',
  rejects: 'string',
  maxErrors: 'number',
  summary: 'string',
  report: 'string',
  log: 'string',
  resume: 'boolean',
  shard: 'string',
  escapeFormulas: 'boolean',
  quiet: 'boolean',
  signal: 'object',
  onProgress: 'function',
  onWarning: 'function',
};

const FOLDER_MARK = /[/\\]$/;
const OTHER_ARCHIVES = /\.(?:xz|bz2|zip|7z|lz4|br)$/i;
const DELIMITER_NAMES: Record<string, string> = { tab: '\t', '\\t': '\t', comma: ',', semicolon: ';', bar: '|' };
export const MAX_THREADS = 1024;

function checkTypes(options: RunOptions): void {
  if (typeof options !== 'object' || options === null) throw new UsageError('run takes an object of options');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(OPTION_TYPES, name)) throw new UsageError(`unknown option ${quote(name)}`);
    if (value === undefined) continue;
    const isRightType = value !== null && OPTION_TYPES[name as keyof RunOptions].includes(typeof value);
    if (!isRightType) throw new UsageError(`the option ${name} has the wrong type`);
    if (value === '' && name !== 'inputs')
      throw new UsageError(`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} is empty`);
  }
  if (options.signal && !(options.signal instanceof AbortSignal))
    throw new UsageError("the option signal takes an AbortSignal, such as a controller's signal");
}

export function oneOf<Name extends string>(flag: string, names: readonly Name[], value: unknown): Name | undefined {
  if (value === undefined || isOneOf(names, value)) return value;
  throw new UsageError(`${flag} ${quote(String(value))} is not one of ${names.join(', ')}`);
}

export function wholeNumber(
  flag: string,
  value: number | undefined,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number | undefined {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return value;
  throw new UsageError(
    `${flag} takes a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ''}`,
  );
}

function stringsOf(flag: string, value: string | readonly string[] | undefined): string[] {
  const list = [value ?? []].flat();
  if (list.some((item) => typeof item !== 'string')) throw new UsageError(`${flag} takes strings`);
  return list;
}

function namesOf(flag: string, value: string | readonly string[]): string[] {
  const names = typeof value === 'string' ? value.split(',').map((name) => name.trim()) : stringsOf(flag, value);
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined) throw new UsageError(`${flag} names ${quote(repeated)} twice`);
  if (!names.length) throw new UsageError(`${flag} is empty`);
  return names;
}

/** The encoding's name as the Encoding Standard spells it. */
function parseEncoding(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    throw new UsageError(
      `--encoding ${quote(String(label))} is not known; give one such as utf-8, gbk, big5 or latin1`,
    );
  }
}

/** `named` are the names in the options that may be those of fields. */
function parseHints(options: RunOptions, named: string[], types: Types | undefined): Hints {
  const given = options.delimiter;
  const delimiter = given !== undefined && Object.hasOwn(DELIMITER_NAMES, given) ? DELIMITER_NAMES[given] : given;
  if (delimiter !== undefined && !/^[\t!#-,.:-@\\^_`|~]$/.test(delimiter)) {
    throw new UsageError('--delimiter takes one punctuation mark, such as , ; or |, or the word tab');
  }
  const from = oneOf('--from', namesIn(INPUT_FORMATS), options.from);
  const field = options.field?.toString();
  const names = options.names === undefined ? undefined : namesOf('--names', options.names);
  for (const [flag, value] of Object.entries({ field, names }))
    if (value !== undefined && isPlainFormat(from)) throw new UsageError(`--${flag} does not apply to ${from} input`);
  const { side } = options;
  const play = options.play?.toString();
  const asked = [...named, ...(side && side !== 'w' && side !== 'b' ? [side] : []), ...(play ? [play] : [])];
  asked.push(...(types?.named ?? []).map(([name]) => name));
  const askedFields = asked.filter((name) => !isOneOf(RESERVED_NAMES, name));
  return {
    rules: oneOf('--rules', ALL_RULES, options.rules),
    from,
    delimiter,
    header: options.header,
    field,
    encoding: parseEncoding(options.encoding),
    names,
    side,
    play,
    plies: parsePlies(options.plies),
    askedFields: askedFields.length ? askedFields : undefined,
    wantsTypes: types?.isAuto || undefined,
  };
}

function parseShard(text: string | undefined): Shard | null {
  if (text === undefined) return null;
  const [, index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).map(Number);
  if (index === undefined || count === undefined || index >= count) {
    throw new UsageError(`--shard ${quote(text)} is not I/N with I from 0 to N-1, such as 0/4`);
  }
  return { index, count };
}

export function parseDestination(output: string | Writable | undefined): Destination {
  if (output === '-') return { kind: 'stream', stream: process.stdout };
  if (typeof output !== 'string') {
    if (typeof output?.write !== 'function' || typeof output.on !== 'function')
      throw new UsageError('output is required: a path or a writable stream');
    return { kind: 'stream', stream: output };
  }
  if (output === '/dev/stdout') return parseDestination('-');
  if (FOLDER_MARK.test(output) || statIfPresent(output)?.isDirectory()) return { kind: 'folder', path: output };
  return { kind: isDevice(output) ? 'device' : 'file', path: output };
}

const lastExtension = (path: string): string => (/[^/.]\.([^/.]+)$/.exec(path)?.[1] ?? '').toLowerCase();

/** How a file is to be compressed, going by its name. */
export function compressionOf(path: string): Compression | null {
  if (OTHER_ARCHIVES.test(path))
    throw new UsageError(`${path}: output can be compressed only as gzip or zstd; end its name with .gz or .zst`);
  const extension = ARCHIVE_EXTENSION.exec(path)?.[0].slice(1).toLowerCase();
  return namesIn(COMPRESSIONS).find((name) => isOneOf(COMPRESSIONS[name], extension)) ?? null;
}

/** A file that is written beside the output. */
function parseSideFile(flag: string, path: string | undefined, destination: Destination): string | undefined {
  if (path === undefined) return undefined;
  if (path === '-') {
    if (destination.kind === 'stream' && isStandardOutput(destination.stream))
      throw new UsageError(`${flag} - needs standard output, which has the rows; give -o FILE`);
    return '/dev/stdout';
  }
  if (FOLDER_MARK.test(path)) throw new UsageError(`${flag} takes a file, and ${path} names a folder`);
  if (ARCHIVE_EXTENSION.test(path) || OTHER_ARCHIVES.test(path))
    throw new UsageError(`${flag} is not compressed; drop the last extension of ${path}`);
  return path;
}

function parseInputs(given: RunOptions['inputs']): string[] {
  const inputs = stringsOf('inputs', given ?? STANDARD_INPUT);
  // A search that found nothing must not leave its caller waiting for standard input.
  if (!inputs.length) throw new UsageError("inputs is empty; for standard input, leave it out or give '-'", 'no-input');
  if (inputs.includes('')) throw new UsageError('an input has an empty name', 'no-input');
  return inputs;
}

function formatOfExtension(extension: string): OutputFormat | undefined {
  const isNamed = (name: OutputFormat): boolean =>
    OUTPUT_FORMATS[name].isToldByName && OUTPUT_FORMATS[name].extensions.includes(extension);
  return extension ? namesIn(OUTPUT_FORMATS).find(isNamed) : 'csv';
}

function chooseFormat(destination: Destination, given: OutputFormat | undefined): FileFormat {
  const path = destination.kind === 'file' ? destination.path : '';
  const compression = compressionOf(path);
  const extension = lastExtension(path.replace(ARCHIVE_EXTENSION, ''));
  const to = given ?? formatOfExtension(extension);
  if (!to) {
    throw new UsageError(
      `${path}: cannot tell a format from .${extension}; use .csv, .tsv, .jsonl, .parquet or .npy, or give --to`,
    );
  }
  const isPlainFile = !compression && (destination.kind === 'file' || destination.kind === 'folder');
  if (to === 'npy' && !isPlainFile) throw new UsageError('npy needs an uncompressed file; give -o FILE.npy');
  if (to === 'parquet' && compression)
    throw new UsageError(`${path}: Parquet is compressed already; drop the last extension`);
  return { to, compression };
}

function parseLabels(path: string | undefined, destination: Destination): RowSettings['labels'] {
  if (path === undefined) return undefined;
  if (destination.kind === 'folder' && basename(path) !== path)
    throw new UsageError(
      'with -o DIR/ each output has its labels beside it, so give --labels a name such as labels.csv',
    );
  if (path === '-' || (destination.kind !== 'folder' && parseDestination(path).kind !== 'file'))
    throw new UsageError(`--labels takes a file, and ${path} is not one`);
  const to = formatOfExtension(lastExtension(path.replace(ARCHIVE_EXTENSION, '')));
  if (!to || !hasColumns(to))
    throw new UsageError(`--labels ${path} is not a table; use .csv, .tsv, .jsonl or .parquet`);
  return { path, ...chooseFormat({ kind: 'file', path }, to) };
}

function parseSample({ sample: share, seed }: RunOptions): Sample | undefined {
  if (share === undefined && seed !== undefined) throw new UsageError('--seed needs --sample');
  if (share === undefined) return undefined;
  if (!(share > 0 && share <= 1)) throw new UsageError('--sample takes a share above 0 and up to 1, such as 0.05');
  return { share, seed: wholeNumber('--seed', seed, 0, 2 ** 32 - 1) ?? 0 };
}

function checkCombinations(settings: Settings, options: RunOptions): void {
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

export function resolveSettings(options: RunOptions): Settings {
  checkTypes(options);
  const destination = parseDestination(options.output);
  const format = chooseFormat(destination, oneOf('--to', namesIn(OUTPUT_FORMATS), options.to));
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
    inputs: parseInputs(options.inputs),
    exclude: stringsOf('--exclude', options.exclude),
    destination,
    threads: wholeNumber('--threads', options.threads, 1, MAX_THREADS) ?? usableCores(),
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
