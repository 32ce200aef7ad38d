// Decides which share of which inputs goes to which output.

import { join, resolve } from 'node:path';
import { UsageError } from '../errors.js';
import { type ByteRange, WHOLE } from '../input/dataset.js';
import { discoverInputs, type InputFile, KNOWN_EXTENSION } from '../input/discover.js';
import { ARCHIVE_EXTENSION } from '../input/names.js';
import { isStandardOutput } from '../io/sink.js';
import { identityOf, isDevice } from '../io/stat.js';
import { OUTPUT_FORMATS, type OutputFormat } from '../schema/formats.js';
import type { Destination } from './destination.js';
import type { Settings, Shard } from './settings.js';
import { labelsBeside } from './training.js';

export interface InputShare {
  input: InputFile;
  /** Null when the input falls to other shards. */
  range: ByteRange | null;
}

/** One output, and every input that has a say in its columns. */
export interface Target {
  destination: Destination;
  /** The path of its labels. */
  labels?: string;
  shares: InputShare[];
}

export function extensionOf(format: OutputFormat): string {
  return OUTPUT_FORMATS[format].extensions[0];
}

export function partName(index: number): string {
  return `part-${String(index).padStart(5, '0')}`;
}

/** Shards split the inputs' bytes, taken end to end, into equal ranges. */
function sharesOf(inputs: InputFile[], shard: Shard | null): InputShare[] {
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

function mirror(folder: string, shares: InputShare[], { to, shard, labels }: Settings): Target[] {
  const sources = new Map<string, string>();
  return shares.flatMap((share) => {
    const source = share.input.path;
    const path = [mirroredStem(folder, share.input), ...(shard ? [partName(shard.index)] : []), extensionOf(to)].join(
      '.',
    );
    const rival = sources.get(path);
    if (rival !== undefined)
      throw new UsageError(`${rival} and ${source} would both be written to ${path}; rename one, or run them apart`);
    sources.set(path, source);
    if (!share.range && shares.length > 1) return [];
    return [
      { destination: { kind: 'file', path }, labels: labels && labelsBeside(path, labels.path), shares: [share] },
    ];
  });
}

function sideFiles({ rejects, summary, report, log }: Settings): string[] {
  return [rejects, summary, report, log].filter((path) => path !== undefined);
}

function refuseOverwriting(inputs: InputFile[], targets: Target[], settings: Settings): void {
  const byIdentity = new Map(inputs.map((input) => [input.identity, input.path]));
  const paths = [
    ...targets.flatMap(({ destination }) => ('path' in destination ? [destination.path] : [])),
    ...targets.flatMap(({ labels }) => labels ?? []),
    ...sideFiles(settings),
  ];
  const seen = new Set<string>();
  for (const path of paths.filter((path) => !isDevice(path))) {
    const identity = identityOf(path);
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

function redirectedOutput(destination: Destination): string | null {
  return destination.kind === 'stream' && isStandardOutput(destination.stream) ? identityOf(1) : null;
}

export async function findInputs(settings: Settings, warn?: (message: string) => void): Promise<InputFile[]> {
  const { destination, source } = settings;
  if (source) return [source];
  const written = [...sideFiles(settings), ...('path' in destination ? [destination.path] : [])];
  if (settings.labels && destination.kind === 'file') written.push(settings.labels.path);
  const outputs = [...written.map(identityOf), redirectedOutput(destination)].filter((identity) => identity !== null);
  return discoverInputs(settings.inputs, {
    outputs: new Set(outputs),
    exclude: settings.exclude,
    from: settings.hints.from,
    warn,
  });
}

export function findTargets(settings: Settings, inputs: InputFile[]): Target[] {
  const { destination, shard, resume } = settings;
  const pipe = inputs.find(({ size }) => size === null);
  if (pipe && (shard || resume))
    throw new UsageError(
      `${shard ? '--shard' : '--resume'} needs files, and ${pipe.path === '-' ? 'standard input' : pipe.path} is not one`,
    );

  const shares = sharesOf(inputs, shard);
  const targets =
    destination.kind === 'folder'
      ? mirror(destination.path, shares, settings)
      : [{ destination, labels: settings.labels?.path, shares }];
  if (settings.limit !== undefined && targets.length > 1)
    throw new UsageError('--limit needs one output, and -o DIR/ makes one for each input; give -o FILE');
  refuseOverwriting(inputs, targets, settings);
  return targets;
}
