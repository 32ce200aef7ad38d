// Turns the options of `queue submit` into a manifest, refusing now what every worker would refuse later.

import { basename, dirname, relative, resolve, sep } from 'node:path';
import { VERSION } from '../../engine/binary.js';
import { UsageError } from '../../errors.js';
import { WHOLE } from '../../input/dataset.js';
import type { InputFile } from '../../input/input-file.js';
import { namingInput, STANDARD_INPUT } from '../../input/names.js';
import { InputOpener } from '../../input/opener.js';
import { isDevice, statIfPresent } from '../../io/stat.js';
import { type RunOptions, SIDE_FILES } from '../../options/table.js';
import { wholeNumber } from '../../options/types.js';
import { OutputPlan } from '../../plan/output-plan.js';
import { refuseDividing, resolveSettings, type Settings } from '../../plan/settings.js';
import { findInputs, refuseOverwriting } from '../../plan/targets.js';
import { logEarlyFailure } from '../../run/run-files.js';
import { MANIFEST_FORMAT, MAX_SHARDS, type Manifest } from './formats.js';
import { serializeInput, totalBytesOf } from './inputs.js';
import { isReservedName } from './job-folder.js';
import { carriedOptions } from './options.js';
import { resolveLinks } from './root.js';

const SHARD_BYTES = 256 << 20;

export interface SubmitOptions extends Omit<RunOptions, 'output'> {
  output?: string;
  shards?: number;
}

export interface PlannedJob {
  folder: string;
  manifest: Manifest;
}

function settingsOf({ output, ...options }: SubmitOptions): Settings {
  if (options.shard !== undefined) throw new UsageError('--shard does not apply to a queue; give --shards N');
  if (options.resume === false)
    throw new UsageError('--no-resume does not apply to a queue, whose shards always resume');
  const settings = resolveSettings({ ...options, resume: undefined, output: output ?? '-' });
  if (settings.destination.kind !== 'folder')
    throw new UsageError('queue submit needs -o DIR/, a folder for the parts');
  refuseDividing(settings, 'a queue');
  if (settings.inputs.includes(STANDARD_INPUT))
    throw new UsageError('queue submit needs files, since workers cannot read standard input');
  return settings;
}

function isReserved(folder: string, path: string, { labels }: Settings): boolean {
  const isUnder = (base: string, file: string): boolean =>
    isReservedName(relative(base, file).split(sep)[0] ?? '', [labels]);
  return isUnder(folder, resolve(path)) || isUnder(resolveLinks(folder), resolveLinks(resolve(path)));
}

function checkInputs(folder: string, inputs: InputFile[], settings: Settings): void {
  for (const { path, size } of inputs) {
    if (size === null) throw new UsageError(`queue submit needs files, and ${path} is not one`);
    if (isReserved(folder, path, settings))
      throw new UsageError(`${path}: it is both an input and an output; write to another folder`);
  }
}

function checkSideFiles(folder: string, settings: Settings): void {
  for (const flag of SIDE_FILES) {
    const path = settings[flag];
    if (path === undefined) continue;
    if (isDevice(path) || statIfPresent(path)?.isDirectory())
      throw new UsageError(`--${flag} needs a file that workers can write, and ${path} is not one`);
    if (isReserved(folder, path, settings))
      throw new UsageError(`--${flag} cannot be ${basename(path)}, which the queue writes itself`);
    const parent = dirname(resolve(path));
    if (parent !== folder && !statIfPresent(parent)?.isDirectory())
      throw new UsageError(`--${flag} ${path}: its folder does not exist`);
  }
}

/** Whether options such as `--columns` and `--field` fit shows only once an input is open. */
async function checkOptionsOnInput(
  settings: Settings,
  inputs: InputFile[],
  signal = new AbortController().signal,
): Promise<void> {
  refuseOverwriting(inputs, [], settings);
  const shares = inputs.map((input) => ({ input, range: WHOLE }));
  const opener = new InputOpener(shares, { hints: settings.hints, signal }, settings.onError !== 'fail');
  try {
    const lead = await opener.openLead();
    if (!lead) throw opener.skipped.get(0);
    await OutputPlan.create(lead, { settings, warn: () => {} }).catch((error) => {
      throw namingInput(lead.name, error);
    });
  } finally {
    opener.closeAll();
  }
}

export async function planJob({ shards: givenShards, ...options }: SubmitOptions): Promise<PlannedJob> {
  const settings = settingsOf(options);
  const shards = wholeNumber('--shards', givenShards, 1, MAX_SHARDS);
  const folder = resolve(options.output as string);
  checkSideFiles(folder, settings);
  const { inputs: found, leftOut } = await findInputs(settings, options.onWarning);
  checkInputs(folder, found, settings);
  await checkOptionsOnInput(settings, found, options.signal);

  const inputs = found.map(serializeInput);
  const sideFiles = SIDE_FILES.flatMap((flag) => (settings[flag] ? [[flag, resolve(settings[flag])]] : []));
  const manifest: Manifest = {
    format: MANIFEST_FORMAT,
    version: VERSION,
    shards: shards ?? Math.min(Math.ceil(totalBytesOf(inputs) / SHARD_BYTES) || 1, MAX_SHARDS),
    inputs,
    options: carriedOptions(options, settings),
    sideFiles: Object.fromEntries(sideFiles),
    // The list is a part of the job's id, so it is kept only for the log that needs it.
    ...(settings.log && leftOut.length
      ? { leftOut: leftOut.map((file) => ({ ...file, file: resolve(file.file) })) }
      : {}),
  };
  return { folder, manifest };
}

/** Writes `--log` for a job that never reached the queue, and rethrows. A usage error may be about `--log` itself. */
export async function logSubmitFailure({ shards: _, ...options }: SubmitOptions, error: unknown): Promise<never> {
  if (error instanceof UsageError && error.code === 'usage') throw error;
  return logEarlyFailure(settingsOf(options), error);
}
