// The files that each job writes, and the formats that their names tell.

import { OUTPUT_FORMATS, parseDestination } from '#platform';
import { UsageError } from '../errors.js';
import type { OutputFormat } from '../formats/format.js';
import { ARCHIVE_EXTENSION, FOLDER_MARK } from '../input/names.js';
import type { RunOptions } from '../options/table.js';
import type { Destination } from '../output/destination.js';
import { COMPRESSIONS, type Compression } from '../schema/formats.js';
import { isIn, isOneOf, namesIn } from '../schema/names.js';
import { listChoices } from '../text.js';

/** One of the files that a job writes. All of them have the same rows, and they appear together. */
export interface OutputFile {
  /** The format's name, as `--to` takes it. */
  name: string;
  format: OutputFormat;
  compression: Compression | null;
  /** Set for each file but the first, which the destination names. Under `-o DIR/` it is only a file's name. */
  path?: string;
}

export type OutputFiles = [OutputFile, ...OutputFile[]];

const OTHER_ARCHIVES = /\.(?:xz|bz2|zip|7z|lz4|br)$/i;

/** The formats that pass a test, with their names. */
export function formatsWhere(test: (format: OutputFormat) => unknown): [string, OutputFormat][] {
  return Object.entries(OUTPUT_FORMATS).filter(([, format]) => test(format));
}

function listExtensions(test: (format: OutputFormat) => unknown): string {
  return listChoices(formatsWhere(test).map(([, { extensions }]) => `.${extensions[0]}`));
}

/** How a file is to be compressed, going by its name. */
export function compressionOf(path: string): Compression | null {
  if (OTHER_ARCHIVES.test(path))
    throw new UsageError(`${path}: output can be compressed only as gzip or zstd; end its name with .gz or .zst`);
  const extension = ARCHIVE_EXTENSION.exec(path)?.[0].slice(1).toLowerCase();
  return namesIn(COMPRESSIONS).find((name) => isOneOf(COMPRESSIONS[name], extension)) ?? null;
}

function formatExtensionOf(path: string): string {
  return (/[^/.]\.([^/.]+)$/.exec(path.replace(ARCHIVE_EXTENSION, ''))?.[1] ?? '').toLowerCase();
}

function formatNameOf(path: string): string | undefined {
  const extension = formatExtensionOf(path) || 'csv';
  return formatsWhere(({ needsFlag, extensions }) => !needsFlag && extensions.includes(extension))[0]?.[0];
}

export function chooseFormat(destination: Destination, to: string | undefined, wantsPlanes = false): OutputFile {
  const path = destination.kind === 'file' ? destination.path : '';
  const compression = compressionOf(path);
  const name = to ?? formatNameOf(path);
  if (!isIn(OUTPUT_FORMATS, name)) {
    const known = listExtensions(({ needsFlag }) => !needsFlag);
    throw new UsageError(`${path}: cannot tell a format from .${formatExtensionOf(path)}; use ${known}, or give --to`);
  }
  const format = OUTPUT_FORMATS[name] as OutputFormat;
  const { unlessPlainFile, ifCompressed } = format.refusals ?? {};
  const isPlainFile = !compression && (destination.kind === 'file' || destination.kind === 'folder');
  if (unlessPlainFile && !isPlainFile) throw new UsageError(unlessPlainFile);
  if (ifCompressed && compression) throw new UsageError(`${path}: ${ifCompressed}`);
  const isStream = destination.kind === 'stream' || destination.kind === 'device';
  const variant = format.variant?.({ extension: formatExtensionOf(path), isStream, wantsPlanes });
  return { name, format: variant ?? format, compression };
}

function labelsFile(path: string, destination: Destination): OutputFile {
  if (destination.kind === 'folder' && /[/\\]/.test(path))
    throw new UsageError(
      'with -o DIR/ each output has its labels beside it, so give --labels a name such as labels.csv',
    );
  if (path === '-' || (destination.kind !== 'folder' && parseDestination(path).kind !== 'file'))
    throw new UsageError(`--labels takes a file, and ${path} is not one`);
  const isTable = ({ columns }: OutputFormat): boolean => columns !== 'none';
  const name = formatNameOf(path);
  if (!formatsWhere(isTable).some(([table]) => table === name))
    throw new UsageError(`--labels ${path} is not a table; use ${listExtensions(isTable)}`);
  return { ...chooseFormat({ kind: 'file', path }, name), path };
}

export function outputFilesOf(destination: Destination, { to, planes, labels }: Partial<RunOptions>): OutputFiles {
  const first = chooseFormat(destination, to, planes !== undefined);
  if (labels === undefined) return [first];
  const takesLabels = ({ hasPlanes, columns }: OutputFormat): boolean => Boolean(hasPlanes) && columns === 'none';
  if (!takesLabels(first.format))
    throw new UsageError(
      `--labels applies only to ${listChoices(formatsWhere(takesLabels).map(([name]) => name))} output`,
    );
  return [first, labelsFile(labels, destination)];
}

/** The file that takes the columns, if any does. */
export function tableOf({ outputs }: { outputs: OutputFiles }): OutputFile {
  return outputs.find(({ format }) => format.columns !== 'none') ?? outputs[0];
}

/** Under `-o DIR/`, the file called `labels.csv` goes with `a.npy` as `a.labels.csv`. */
export function pathBeside(firstPath: string, name: string): string {
  return firstPath.replace(/[^.]+$/, () => name);
}

/** Checks the path of a file such as `--summary`, and returns where it is written. */
export function parseSideFile(flag: string, path: string, isStandardOutputTaken: boolean): string {
  if (path === '-' && isStandardOutputTaken)
    throw new UsageError(`${flag} - needs standard output, which has the rows; give -o FILE`);
  if (FOLDER_MARK.test(path)) throw new UsageError(`${flag} takes a file, and ${path} names a folder`);
  if (ARCHIVE_EXTENSION.test(path) || OTHER_ARCHIVES.test(path))
    throw new UsageError(`${flag} is not compressed; drop the last extension of ${path}`);
  return path === '-' ? '/dev/stdout' : path;
}
