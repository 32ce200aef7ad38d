// Turns the inputs that the user named into a list of files, in a stable order.

import { type BigIntStats, type Dirent, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asAttackmapError, InputError, UsageError } from '../errors.js';
import { wrapIoError } from '../io/errors.js';
import { bigStatIfPresent, fileIdFromStats, fileIdOf } from '../io/stat.js';
import { INPUT_FORMATS } from '../schema/formats.js';
import type { InputFile } from './input-file.js';
import { type ChoiceOptions, preferBoards } from './left-out.js';
import { ARCHIVE, STANDARD_INPUT, ZIP_EXTENSION } from './names.js';

const EXTENSIONS = Object.values(INPUT_FORMATS).flatMap(({ extensions }) => extensions);
export const KNOWN_EXTENSION = new RegExp(`\\.(?:${EXTENSIONS.join('|')})(?:${ARCHIVE})?$`, 'i');
/** A queued job's summary is left out of folders, so that its parts can be read as inputs. */
export const QUEUE_SUMMARY = '_summary.json';
const GLOB_MARK = /[*?[{]/;
/** The folder in which Spark and Hadoop keep second copies of parts. */
const TEMPORARY = '_temporary';

const HOLDS_NO_INPUT = 'holds no file with a known extension, such as .fen, .csv or .txt';

const isLeftOut = (name: string): boolean => name.startsWith('.') || name === QUEUE_SUMMARY || name === TEMPORARY;
const isKnown = (name: string): boolean => KNOWN_EXTENSION.test(name) || ZIP_EXTENSION.test(name);

export interface DiscoveryOptions extends ChoiceOptions {
  /** The identities of the run's outputs, which folders and globs leave out. */
  outputs?: Set<string>;
  /** Globs of further files that folders and globs leave out. */
  exclude?: readonly string[];
}

type IsExcluded = (path: string, relativePath: string) => boolean;

function inputFile(path: string, relativePath: string, stats: BigIntStats): InputFile {
  return stats.isFile()
    ? { path, relativePath, size: Number(stats.size), identity: fileIdFromStats(stats) }
    : { path, relativePath, size: null, identity: null };
}

function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw wrapIoError(error, folder, 'read');
  }
}

/**
 * A name that is not UTF-8 is listed with U+FFFD in it, and cannot be opened. Its boards must not be lost in silence.
 */
function refuseNonUtf8Name(path: string): void {
  if (basename(path).includes('\ufffd')) throw new UsageError(`${path}: its name is not UTF-8; rename it`, 'no-input');
}

/** `avoided` holds the outputs, and gains each folder as it is entered, so that a link cannot lead round in a circle. */
function walk(
  folder: string,
  prefix: string,
  avoided: Set<string>,
  isExcluded: IsExcluded,
  found: InputFile[],
): InputFile[] {
  for (const entry of listFolder(folder)) {
    const { name } = entry;
    const path = join(folder, name);
    if (isLeftOut(name) || isExcluded(path, prefix + name)) continue;
    const stats = bigStatIfPresent(path);
    if (!stats && (entry.isDirectory() || KNOWN_EXTENSION.test(name))) refuseNonUtf8Name(path);
    if (!stats && KNOWN_EXTENSION.test(name)) throw new UsageError(`${path}: the link leads to no file`, 'no-input');
    if (!stats || avoided.has(fileIdFromStats(stats))) continue;
    if (stats.isDirectory()) walk(path, `${prefix}${name}/`, avoided.add(fileIdFromStats(stats)), isExcluded, found);
    else if (stats.isFile() && isKnown(name)) found.push(inputFile(path, prefix + name, stats));
  }
  return found;
}

/** Links can lead to one folder by several paths. Only the shortest counts, or its files would be read twice. */
function keepShortestPaths(base: string, matches: string[]): string[] {
  const depthOf = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
  const folders = [...new Set(matches.map(dirname))].sort((a, b) => depthOf(b) - depthOf(a) || (a < b ? 1 : -1));
  const shortest = new Set(new Map(folders.map((folder) => [fileIdOf(join(base, folder)), folder])).values());
  return matches.filter((match) => shortest.has(dirname(match)));
}

/** On Windows a backslash in a glob separates folders. Elsewhere it is an escape. */
function withSlashes(glob: string): string {
  return process.platform === 'win32' ? glob.replaceAll('\\', '/') : glob;
}

async function expandGlob(pattern: string, outputs: Set<string>, isExcluded: IsExcluded): Promise<InputFile[]> {
  const { glob } = await import('../vendor/tinyglobby.js');
  const base = pattern.slice(0, pattern.lastIndexOf('/', pattern.search(GLOB_MARK)) + 1) || '.';
  const matches = await glob(base === '.' ? pattern : pattern.slice(base.length), {
    cwd: base,
    expandDirectories: false,
  });
  const isOutput = (match: string): boolean =>
    match !== '.' && (outputs.has(fileIdOf(join(base, match)) ?? '') || isOutput(dirname(match)));
  return keepShortestPaths(base, matches.sort()).flatMap((match) => {
    const path = join(base, match);
    if (match.split('/').includes(TEMPORARY) || isExcluded(path, match)) return [];
    const stats = bigStatIfPresent(path);
    if (!stats) refuseNonUtf8Name(path);
    // A match above the base must not lead out of a mirroring output folder.
    return stats && !isOutput(match) ? [inputFile(path, match.replace(/^(?:\.\.\/)+/, ''), stats)] : [];
  });
}

/** A glob may match the whole path, the path under the folder or glob, or any one name in that. */
async function excluderOf(globs: readonly string[] = []): Promise<IsExcluded> {
  if (!globs.length) return () => false;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(
    globs.map((glob) => withSlashes(glob).replace(/(?<=.)\/$/, '')),
    { dot: true },
  );
  return (path, relativePath) => [path, relativePath, ...relativePath.split('/')].some((text) => matches(text));
}

/** The entries of a ZIP file that a folder would bring in. Any other input stands for itself. */
async function entriesOf(input: InputFile, search: DiscoveryOptions): Promise<InputFile[]> {
  const { path, relativePath, size, identity } = input;
  if (!ZIP_EXTENSION.test(path) || !size) return [input];
  const isExcluded = await excluderOf(search.exclude);
  const isWanted = (name: string): boolean =>
    KNOWN_EXTENSION.test(name) && !name.split('/').some(isLeftOut) && !isExcluded(`${path}/${name}`, name);
  try {
    const entries = await (await import('../codecs/zip.js')).listZip(path, isWanted);
    if (!entries) return [input];
    if (!entries.length) throw new InputError('not-boards', `the ZIP archive ${HOLDS_NO_INPUT}`, { file: path });
    const files = entries
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((entry) => ({
        path: `${path}/${entry.name}`,
        relativePath: `${relativePath}/${entry.name}`,
        size: entry.storedBytes,
        identity,
        isFound: true,
        entry,
      }));
    return await preferBoards(path, files, search);
  } catch (error) {
    return [{ ...input, failure: asAttackmapError(error) }];
  }
}

async function expand(input: string, search: DiscoveryOptions): Promise<InputFile[]> {
  const { outputs = new Set() } = search;
  if (input === STANDARD_INPUT) return [{ path: input, relativePath: 'stdin', size: null, identity: fileIdOf(0) }];
  const stats = bigStatIfPresent(input);
  if (stats && !stats.isDirectory()) return [inputFile(input, basename(input), stats)];
  if (stats && outputs.has(fileIdFromStats(stats)))
    throw new UsageError(`${input}: it is both an input and the output; write to another folder`);
  const isExcluded = await excluderOf(search.exclude);
  const files = stats
    ? await preferBoards(input, walk(input, '', new Set([...outputs, fileIdFromStats(stats)]), isExcluded, []), search)
    : GLOB_MARK.test(input)
      ? await expandGlob(withSlashes(input), outputs, isExcluded)
      : [];
  if (files.length) return files.map((file) => ({ ...file, isFound: true }));
  const cause = stats ? `the folder ${HOLDS_NO_INPUT}` : 'no such file';
  throw new UsageError(`${input}: ${cause}${search.exclude?.length ? ', or --exclude leaves none' : ''}`, 'no-input');
}

export async function discoverInputs(inputs: readonly string[], search: DiscoveryOptions = {}): Promise<InputFile[]> {
  const lists: InputFile[][] = [];
  for (const input of inputs) for (const file of await expand(input, search)) lists.push(await entriesOf(file, search));
  return lists.flat();
}
