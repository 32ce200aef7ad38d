// Decides which share of which inputs goes to which output.

import { join, resolve } from 'node:path';
import { UsageError } from '../errors.js';
import { WHOLE } from '../input/dataset.js';
import { discoverInputs, KNOWN_EXTENSION } from '../input/discover.js';
import type { InputFile } from '../input/input-file.js';
import { type LeftOut, type LeftOutFile, reportLeftOut } from '../input/left-out.js';
import { ARCHIVE_EXTENSION, describeInput } from '../input/names.js';
import type { InputShare } from '../input/opener.js';
import { fileIdOf, isDevice } from '../io/stat.js';
import type { Shard } from '../options/syntax.js';
import { SIDE_FILES } from '../options/table.js';
import { pathBeside } from './outputs.js';
import type { Settings } from './settings.js';
import type { Target } from './target.js';

export function partName(index: number): string {
  return `part-${String(index).padStart(5, '0')}`;
}

/** Shards split the inputs' bytes, taken end to end, into equal ranges. */
function sharesOf(inputs: InputFile[], shard: Shard | undefined): InputShare[] {
  if (!shard) return inputs.map((input) => ({ input, range: WHOLE }));
  // An empty file counts as a byte, so that one shard has it.
  const weightOf = ({ size }: InputFile): number => Math.max(size ?? 0, 1);
  const total = BigInt(inputs.reduce((sum, input) => sum + weightOf(input), 0));
  const [low = 0, high = 0] = [shard.index, shard.index + 1].map((index) =>
    Number((total * BigInt(index)) / BigInt(shard.count)),
  );
  let end = 0;
  return inputs.map((input) => {
    const start = end;
    end += weightOf(input);
    const isOwned = Math.max(low, start) < Math.min(high, end);
    return {
      input,
      range: isOwned ? { from: Math.max(low - start, 0), to: high < end ? high - start : WHOLE.to } : null,
    };
  });
}

/** The path of an input's output under a folder, without its part's name and its extension. */
export function mirroredStem(folder: string, { relativePath }: InputFile): string {
  return join(
    folder,
    relativePath.replace(KNOWN_EXTENSION.test(relativePath) ? KNOWN_EXTENSION : ARCHIVE_EXTENSION, ''),
  );
}

/** The paths of a job's output files under `-o DIR/`, from that of the first. */
export function mirroredPaths(firstPath: string, { outputs }: Settings): string[] {
  return outputs.map(({ path }) => (path ? pathBeside(firstPath, path) : firstPath));
}

function mirror(folder: string, shares: InputShare[], settings: Settings): Target[] {
  const { shard, outputs } = settings;
  const suffix = [...(shard ? [partName(shard.index)] : []), outputs[0].format.extensions[0]].join('.');
  const sources = new Map<string, string>();
  return shares.flatMap((share) => {
    const source = share.input.path;
    const path = `${mirroredStem(folder, share.input)}.${suffix}`;
    const conflicting = sources.get(path);
    if (conflicting !== undefined)
      throw new UsageError(
        `${conflicting} and ${source} would both be written to ${path}; rename one, or run them apart`,
      );
    sources.set(path, source);
    if (!share.range && shares.length > 1) return [];
    return [{ destination: { kind: 'file', path }, paths: mirroredPaths(path, settings), shares: [share] }];
  });
}

/** The paths that the options give for the rows: a folder, or each output file. */
export function outputPaths({ destination, outputs }: Settings): string[] {
  if (!('path' in destination)) return [];
  return destination.kind === 'folder' ? [destination.path] : outputs.map(({ path }) => path ?? destination.path);
}

function sideFiles(settings: Settings): string[] {
  return SIDE_FILES.flatMap((name) => settings[name] ?? []);
}

export function refuseOverwriting(inputs: InputFile[], targets: Target[], settings: Settings): void {
  const byIdentity = new Map(inputs.map((input) => [input.identity, input.path]));
  const paths = [...targets.flatMap(({ paths }) => paths), ...sideFiles(settings)];
  const seen = new Set<string>();
  for (const path of paths.filter((path) => !isDevice(path))) {
    const identity = fileIdOf(path);
    if (identity && byIdentity.has(identity))
      throw new UsageError(`${path}: it is both an input and an output; write to another file`);
    if (seen.has(identity ?? resolve(path))) throw new UsageError(`${path}: it is named for two outputs`);
    seen.add(identity ?? resolve(path));
  }
  const redirected = redirectedOutput(settings.destination);
  if (redirected && byIdentity.has(redirected)) {
    throw new UsageError(
      `${byIdentity.get(redirected)}: it is both an input and standard output; write to another file`,
    );
  }
}

function redirectedOutput(destination: Settings['destination']): string | null {
  return destination.kind === 'stream' && destination.isStandardOutput ? fileIdOf(1) : null;
}

export interface FoundInputs {
  inputs: InputFile[];
  leftOut: LeftOutFile[];
}

export async function findInputs(settings: Settings, warn?: (message: string) => void): Promise<FoundInputs> {
  const { destination, source, exclude, hints } = settings;
  if (source) return { inputs: [source], leftOut: [] };
  const written = [...sideFiles(settings), ...outputPaths(settings)];
  const outputs = [...written.map(fileIdOf), redirectedOutput(destination)].filter((identity) => identity !== null);
  const groups: LeftOut[] = [];
  const onLeftOut = (group: LeftOut): void => void groups.push(group);
  const inputs = await discoverInputs(settings.inputs, { ...hints, outputs: new Set(outputs), exclude, onLeftOut });
  return { inputs, leftOut: reportLeftOut(groups, inputs, warn) };
}

export function findTargets(settings: Settings, inputs: InputFile[]): Target[] {
  const { destination, shard, resume } = settings;
  const pipe = inputs.find(({ size }) => size === null);
  if (pipe && (shard || resume))
    throw new UsageError(`${shard ? '--shard' : '--resume'} needs files, and ${describeInput(pipe.path)} is not one`);

  const shares = sharesOf(inputs, shard);
  const targets =
    destination.kind === 'folder'
      ? mirror(destination.path, shares, settings)
      : [{ destination, paths: outputPaths(settings), shares }];
  if (settings.limit !== undefined && targets.length > 1)
    throw new UsageError('--limit needs one output, and -o DIR/ makes one for each input; give -o FILE');
  refuseOverwriting(inputs, targets, settings);
  return targets;
}
