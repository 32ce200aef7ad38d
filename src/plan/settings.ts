// Checks the options against one another, before any input is opened, and works out what follows from them.

import { parseDestination, usableCores } from '#platform';
import { UsageError } from '../errors.js';
import type { OutputFormat } from '../formats/format.js';
import type { InputFile } from '../input/input-file.js';
import type { Hints } from '../input/layout.js';
import { STANDARD_INPUT } from '../input/names.js';
import { parseOptions } from '../options/parse.js';
import { type OptionName, type OptionValues, optionsWith, type RunOptions, SIDE_FILES } from '../options/table.js';
import type { Destination } from '../output/destination.js';
import type { JobOutput } from '../output/job-output.js';
import { RESERVED_NAMES } from '../schema/columns.js';
import { isPlainFormat } from '../schema/formats.js';
import { isOneOf, pick } from '../schema/names.js';
import type { ListedPlane } from '../schema/planes.js';
import { listChoices } from '../text.js';
import { formatsWhere, type OutputFiles, outputFilesOf, parseSideFile, tableOf } from './outputs.js';
import { addedNamesIn, listPlanes } from './planes.js';
import { namesInExpressions } from './where.js';

/** A destination that hands the rows to the program itself, as objects. */
export interface Receiver {
  kind: 'objects';
  format: OutputFormat;
  /** Aborted when the program wants no more rows. */
  signal: AbortSignal;
  /** Writes that are waiting must fail when `signal` is aborted. */
  open(signal: AbortSignal): JobOutput;
}

/** The library's alternatives to files: `data` or `boards` as the input, and the loop of `rows` as the output. */
export interface Endpoints {
  /** The input that `takeSource` made of the options. */
  source?: InputFile;
  receiver?: Receiver;
}

export interface Settings extends Omit<OptionValues, 'planes'> {
  inputs: string[];
  /** The one input, if it is `data` or `boards`. */
  source: InputFile | undefined;
  hints: Hints;
  destination: Destination | Receiver;
  outputs: OutputFiles;
  /** The planes, if the output format has any. */
  planes: ListedPlane[];
  threads: number;
}

const WRONG_SOURCE = {
  boards: 'boards takes an iterable of strings, such as [fen]; give text or bytes as data',
  data: "data takes text, bytes, a Blob or a stream, such as a response's body; give a list of strings as boards",
};

function refuse(isWrong: unknown, message: string): void {
  if (isWrong) throw new UsageError(message);
}

function checkEndpoints(options: Partial<RunOptions>, { source, receiver }: Endpoints): void {
  const isSet = (name: OptionName): boolean => options[name] !== undefined;
  const ofOutput = receiver && optionsWith({ describesOutput: true }).find(isSet);
  refuse(ofOutput, `rows gives objects, so the option ${ofOutput} does not apply; it is one of run's`);
  const [option, conflicting] = (['boards', 'data', 'inputs'] as const).filter(isSet);
  refuse(conflicting, `give either ${option} or ${conflicting}, not both`);
  if (!option || option === 'inputs') return;
  const inapplicable = ['exclude' as const, ...(option === 'boards' ? optionsWith({ describesText: true }) : [])].find(
    isSet,
  );
  refuse(inapplicable, `the option ${inapplicable} does not apply to ${option}`);
  refuse(!source, WRONG_SOURCE[option]);
}

function checkInputs(inputs: string[]): string[] {
  // A search that found nothing must not leave its caller waiting for standard input.
  if (!inputs.length) throw new UsageError("inputs is empty; for standard input, leave it out or give '-'", 'no-input');
  if (inputs.includes('')) throw new UsageError('an input has an empty name', 'no-input');
  refuse(inputs.filter((input) => input === STANDARD_INPUT).length > 1, 'standard input can be read only once');
  return inputs;
}

function hintsOf(values: OptionValues): Hints {
  const { from, field, side, play, columns = [], types } = values;
  for (const name of ['field', 'names'] as const)
    refuse(
      values[name] !== undefined && isPlainFormat(from),
      `--${values[name] === false ? 'no-' : ''}${name} does not apply to ${from} input`,
    );
  const sideField = side === 'w' || side === 'b' ? undefined : side;
  const asked = [
    ...columns,
    ...namesInExpressions(values),
    ...addedNamesIn(listPlanes(values)),
    sideField,
    play,
    ...(types?.named ?? []).map(([key]) => key),
  ];
  const askedFields = asked.filter((name) => name !== undefined).filter((name) => !isOneOf(RESERVED_NAMES, name));
  return {
    ...pick(values, optionsWith({ isHint: true })),
    field: field === false ? undefined : field,
    hasNoBoard: field === false || undefined,
    askedFields: askedFields.length ? askedFields : undefined,
    wantsTypes: types?.isAuto || undefined,
  };
}

/** Refuses the options that need all the rows in one place. `divider` names what splits the job, for the message. */
export function refuseDividing({ unique, limit }: Settings, divider: string): void {
  const cause = `does not work with ${divider}, as no shard sees all rows`;
  refuse(unique, `--unique ${cause}; write the column key, and drop the repeats afterwards`);
  refuse(limit !== undefined, `--limit ${cause}; --sample keeps a share of the rows`);
}

function checkGameOutput({ mark, onError, add, where, rejectIf }: Settings, to: string): void {
  refuse(mark?.trim() === '', '--mark is empty');
  refuse(
    onError === 'keep',
    `--on-error keep does not apply to ${to} output, as a bad record is no game; use skip, and --rejects FILE for their text`,
  );
  refuse(
    add.length && !where.length && !rejectIf.length,
    `--add makes no column in ${to} output; there it only names a value for --where or --reject-if`,
  );
}

function checkCombinations(settings: Settings, options: Partial<RunOptions>): void {
  const { name: to, format } = settings.outputs[0];
  const withPlanes = listChoices(formatsWhere(({ hasPlanes }) => hasPlanes).map(([name]) => name));
  refuse(options.planes !== undefined && !format.hasPlanes, `--planes applies only to ${withPlanes} output`);
  refuse(
    settings.history !== undefined && !settings.planes.length,
    '--history applies only to output with planes: give -o FILE.npy, or --to arrow and --planes',
  );
  for (const name of ['columns', 'types'] as const)
    refuse(
      options[name] !== undefined && tableOf(settings).format.columns === 'none',
      `--${name} does not apply to ${to} output${format.hasPlanes ? ' without --labels FILE' : ''}`,
    );
  if (format.hasGames) checkGameOutput(settings, to);
  else refuse(settings.mark !== undefined, '--mark applies only to pgn output; give --to pgn or -o FILE.pgn');
  if (settings.shard) refuseDividing(settings, '--shard');
  refuse(options.seed !== undefined && options.sample === undefined, '--seed needs --sample');
  refuse(options.maxErrors !== undefined && settings.onError === 'fail', '--max-errors needs --on-error skip or keep');
  const { kind } = settings.destination;
  refuse(settings.resume && (kind === 'stream' || kind === 'device'), '--resume needs -o FILE or -o DIR/');
}

export function resolveSettings(options: Partial<RunOptions>, endpoints: Endpoints = {}): Settings {
  const values = parseOptions(options);
  checkEndpoints(options, endpoints);
  const { source, receiver } = endpoints;
  const destination = receiver ?? parseDestination(values.output);
  const outputs: OutputFiles =
    destination.kind === 'objects'
      ? [{ name: destination.kind, format: destination.format, compression: null }]
      : outputFilesOf(destination, options);
  const planes = listPlanes(values);
  const settings: Settings = {
    ...values,
    inputs: source ? [source.path] : checkInputs(values.inputs ?? [STANDARD_INPUT]),
    source,
    hints: hintsOf(values),
    destination,
    outputs,
    planes: outputs[0].format.hasPlanes ? planes : [],
    // Workers take chunks in batches, so a row would wait for boards that may be long in coming.
    threads: values.boards && source?.memorySource?.isAsync ? 1 : (values.threads ?? usableCores()),
  };
  for (const name of SIDE_FILES)
    settings[name] &&= parseSideFile(
      `--${name}`,
      settings[name],
      'stream' in destination && destination.isStandardOutput,
    );
  checkCombinations(settings, options);
  return settings;
}
