// Opens an input that has a path: a file, an entry of a ZIP file, or a pipe.

import { closeSync, constants, createReadStream, fstatSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { decode, encodingOf, hasUtf8Mark, MAGIC_BYTES } from '../codecs/decode.js';
import type { ZipEntry } from '../codecs/zip.js';
import type { ParallelZstdOptions } from '../codecs/zstd-parallel.js';
import { IoError, UsageError } from '../errors.js';
import { type FileBody, readBody, readFully } from '../io/body.js';
import { bigStatIfPresent, fileIdFromStats } from '../io/stat.js';
import type { ChunkBody } from './chunk-body.js';
import type { Dataset } from './dataset.js';
import { decodedSource } from './decoded-source.js';
import { detectFromHead } from './detect/detect.js';
import { Sample } from './detect/sample.js';
import { FileSource } from './file-source.js';
import { type InputFile, storedPathOf } from './input-file.js';
import type { Hints } from './layout.js';
import { STANDARD_INPUT } from './names.js';
import { type OpenOptions, PARQUET_NAME, textDataset } from './open-text.js';
import type { Source } from './sources.js';
import { StreamSource } from './stream-source.js';
import { STREAM_BLOCK_BYTES, streamSource } from './streams.js';
import { type StoredText, TextDataset } from './text-dataset.js';

/** How much of a file is read on opening it, unless it is so small that it is read whole. */
const HEAD_BYTES = 1024;
const SMALL_FILE_BYTES = 16 << 10;

const SEQUENTIAL: ParallelZstdOptions = { maxConcurrency: () => 1, minSegmentBytes: 1 };

function fileStream(fd: number, size = STREAM_BLOCK_BYTES): Readable {
  return createReadStream('', { fd, autoClose: fd !== 0, highWaterMark: Math.min(size + 1, STREAM_BLOCK_BYTES) });
}

async function entrySource(path: string, entry: ZipEntry, { hints }: OpenOptions): Promise<Source> {
  const { readZipEntry } = await import('../codecs/zip.js');
  let storedBytes = 0;
  const blocks = readZipEntry(entry, path, (bytes) => {
    storedBytes = bytes;
  });
  return new StreamSource({ blocks: decode(path, blocks, hints.encoding), storedBytes: () => storedBytes });
}

/** A pipe is read without blocking, so that no thread is stuck on it when the run is interrupted. */
async function deviceStream(path: string): Promise<Readable> {
  if (path === STANDARD_INPUT) return fstatSync(0).isFile() ? fileStream(0) : process.stdin;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return fstatSync(fd).isFIFO() ? new (await import('node:net')).Socket({ fd, writable: false }) : fileStream(fd);
}

/** Returns null if the frames' content needs more decoding, since such a file can only be read from its start. */
async function openFrames(file: FileBody, options: OpenOptions): Promise<StoredText | null> {
  const { ZstdFile } = await import('./zstd-file.js');
  const frames = new ZstdFile(file, options.zstd ?? SEQUENTIAL, options.signal);
  let text: StoredText | null = null;
  try {
    const source = frames.read();
    if (!needsDecoding(readBody(source.body(0, await source.reach(MAGIC_BYTES))), options.hints))
      text = { source, size: file.length, frames, isUnsplittable: options.keepsArchivesWhole };
    return text;
  } finally {
    if (!text) frames.close();
  }
}

function needsDecoding(head: Uint8Array, { encoding = 'utf-8' }: Hints): boolean {
  return encodingOf(head) !== null || encoding !== 'utf-8';
}

function isParquet(name: string, head: Buffer, { from }: Hints): boolean {
  const magic = head.toString('latin1', 0, 4);
  // An encrypted file's magic number is too like the start of a header to count by itself.
  if (magic === 'PARE') return from === 'parquet' || (!from && PARQUET_NAME.test(name));
  if (magic === 'PAR1' && from && from !== 'parquet')
    throw new UsageError(`${name}: it is Parquet, not ${from}; drop or change --from`);
  return magic === 'PAR1';
}

async function openFile({ path, size: listedSize }: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const fd = openSync(path, 'r');
  let head: Buffer;
  let size: number;
  let parquet: typeof import('./parquet/dataset.js') | undefined;
  try {
    size = fstatSync(fd).size;
    if (options.mustKeepSize && size !== listedSize)
      throw new IoError('input-changed', `${path}: it changed during the run`);
    head = Buffer.allocUnsafe(size <= SMALL_FILE_BYTES ? size : HEAD_BYTES);
    readFully(path, fd, head, 0);
    if (isParquet(path, head, options.hints)) parquet = await import('./parquet/dataset.js');
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  if (parquet) return parquet.openParquet(path, fd, size, options);
  if (encodingOf(head) === 'zstd') {
    const text = await openFrames({ kind: 'file', name: path, fd, start: 0, length: size }, options);
    return textDataset(
      path,
      text ?? { source: streamSource(path, fileStream(openSync(path, 'r'), size), options), size },
      options,
    );
  }
  if (needsDecoding(head, options.hints)) {
    const isDecodedAtOnce = head.length === size && !encodingOf(head) && !hasUtf8Mark(head);
    if (isDecodedAtOnce) closeSync(fd);
    const source = isDecodedAtOnce
      ? decodedSource(head, options.hints.encoding as string, size)
      : streamSource(path, fileStream(fd, size), options);
    return textDataset(path, { source, size }, options);
  }
  const source = new FileSource(path, fd, size, head);
  const layout = detectFromHead(new Sample(path, head.subarray(0, HEAD_BYTES), false), options.hints);
  return layout
    ? new TextDataset(path, layout, { source, size }, options)
    : textDataset(path, { source, size }, options);
}

export async function openPath(input: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const { path, size, entry } = input;
  if (entry) return textDataset(path, { source: await entrySource(path, entry, options), size }, options);
  if (size !== null) return openFile(input, options);
  return textDataset(path, { source: streamSource(path, await deviceStream(path), options), size }, options);
}

/**
 * Returns a test of whether the file has been written to since. A file that was replaced or removed is still read as it
 * was.
 */
export function watchForChange(input: InputFile): () => boolean {
  const target = input.path === STANDARD_INPUT ? 0 : storedPathOf(input);
  const before = bigStatIfPresent(target);
  return () => {
    const now = bigStatIfPresent(target);
    if (!before || !now || fileIdFromStats(before) !== fileIdFromStats(now)) return false;
    return before.size !== now.size || before.mtimeNs !== now.mtimeNs;
  };
}
