// Turns the inputs that the user named into a list of files, in a stable order.

import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../errors.js';
import { ioFailure } from '../io/failure.js';
import { identityIn, identityOf, statIfPresent } from '../io/stat.js';
import { COMPRESSIONS, INPUT_FORMATS } from '../schema/formats.js';

export const STANDARD_INPUT = '-';
const ARCHIVE = `\\.(?:${Object.values(COMPRESSIONS).flat().join('|')})`;
const EXTENSIONS = Object.values(INPUT_FORMATS).flatMap(({ extensions }) => extensions);
export const KNOWN_EXTENSION = new RegExp(`\\.(?:${EXTENSIONS.join('|')})(?:${ARCHIVE})?$`, 'i');
/** Left out of folders, so that a queued job's parts can be read again. */
export const QUEUE_SUMMARY = '_summary.json';
export const ARCHIVE_EXTENSION = new RegExp(`${ARCHIVE}$`, 'i');
const GLOB_MARK = /[*?[{]/;

export interface InputFile {
  path: string;
  /** The path under the folder or glob that found it, or its last part. */
  relativePath: string;
  /** Null for a pipe or a device. */
  size: number | null;
  /** The same for every path to one file. Null for a pipe or a device. */
  identity: string | null;
  /** Whether a folder or a glob brought it in, so that the user did not name it. */
  isFound?: boolean;
}

function inputFile(path: string, relativePath: string, stats: Stats): InputFile {
  return stats.isFile()
    ? { path, relativePath, size: stats.size, identity: identityIn(stats) }
    : { path, relativePath, size: null, identity: null };
}

function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw ioFailure(error, folder, 'read');
  }
}

/** A name that is not UTF-8 is listed with U+FFFD in it, and then leads nowhere. Its boards must not go missing unseen. */
function refuseMangled(path: string): void {
  if (basename(path).includes('\ufffd')) throw new UsageError(`${path}: its name is not UTF-8; rename it`, 'no-input');
}

/** `avoided` holds the outputs, and gains each folder as it is entered, so that a link cannot lead round in a circle. */
function walk(folder: string, prefix: string, avoided: Set<string>, found: InputFile[]): InputFile[] {
  for (const entry of listFolder(folder)) {
    const { name } = entry;
    if (name.startsWith('.') || name === QUEUE_SUMMARY) continue;
    const path = join(folder, name);
    const stats = statIfPresent(path);
    if (!stats && (entry.isDirectory() || KNOWN_EXTENSION.test(name))) refuseMangled(path);
    if (!stats && KNOWN_EXTENSION.test(name)) throw new UsageError(`${path}: the link leads to no file`, 'no-input');
    if (!stats || avoided.has(identityIn(stats))) continue;
    if (stats.isDirectory()) walk(path, `${prefix}${name}/`, avoided.add(identityIn(stats)), found);
    else if (stats.isFile() && KNOWN_EXTENSION.test(name)) found.push(inputFile(path, prefix + name, stats));
  }
  return found;
}

/** Links can lead to one folder by several ways. Only the shortest counts, or its files would be read twice. */
function byShortestWays(base: string, matches: string[]): string[] {
  const depthOf = (way: string): number => (way === '.' ? 0 : way.split('/').length);
  const ways = [...new Set(matches.map(dirname))].sort((a, b) => depthOf(b) - depthOf(a) || (a < b ? 1 : -1));
  const shortest = new Set(new Map(ways.map((way) => [identityOf(join(base, way)), way])).values());
  return matches.filter((match) => shortest.has(dirname(match)));
}

async function expandGlob(pattern: string, outputs: Set<string>): Promise<InputFile[]> {
  const { glob } = await import('tinyglobby');
  const base = pattern.slice(0, pattern.lastIndexOf('/', pattern.search(GLOB_MARK)) + 1) || '.';
  const matches = await glob(base === '.' ? pattern : pattern.slice(base.length), {
    cwd: base,
    expandDirectories: false,
  });
  const isOutput = (match: string): boolean =>
    match !== '.' && (outputs.has(identityOf(join(base, match)) ?? '') || isOutput(dirname(match)));
  return byShortestWays(base, matches.sort()).flatMap((match) => {
    const path = join(base, match);
    const stats = statIfPresent(path);
    if (!stats) refuseMangled(path);
    // A match above the base must not lead out of a mirroring output folder.
    return stats && !isOutput(match) ? [inputFile(path, match.replace(/^(?:\.\.\/)+/, ''), stats)] : [];
  });
}

async function expand(input: string, outputs: Set<string>): Promise<InputFile[]> {
  if (input === STANDARD_INPUT) return [{ path: input, relativePath: 'stdin', size: null, identity: identityOf(0) }];
  const stats = statIfPresent(input);
  if (stats && !stats.isDirectory()) return [inputFile(input, basename(input), stats)];
  if (stats && outputs.has(identityIn(stats)))
    throw new UsageError(`${input}: it is both an input and the output; write to another folder`);
  const files = stats
    ? walk(input, '', new Set([...outputs, identityIn(stats)]), [])
    : GLOB_MARK.test(input)
      ? await expandGlob(input, outputs)
      : [];
  if (files.length) return files.map((file) => ({ ...file, isFound: true }));
  const cause = stats ? 'the folder holds no file with a known extension, such as .fen, .csv or .txt' : 'no such file';
  throw new UsageError(`${input}: ${cause}`, 'no-input');
}

/** Folders and globs leave out the `outputs`, which are identities. */
export async function discoverInputs(inputs: readonly string[], outputs = new Set<string>()): Promise<InputFile[]> {
  const lists: InputFile[][] = [];
  for (const input of inputs) lists.push(await expand(input, outputs));
  return lists.flat();
}
