// Opens an input, and detects its layout.

import { closeSync, fstatSync, openSync } from 'node:fs';
import { encodingOf, TELLING_BYTES } from '../codecs/decode.js';
import type { LaneOptions } from '../codecs/zstd-lanes.js';
import { InputError, IoError, UsageError } from '../errors.js';
import { MAX_CHUNK_BYTES } from '../input/chunker.js';
import type { Dataset } from '../input/dataset.js';
import { detect, detectAtGlance, showsFewRecords } from '../input/detect/detect.js';
import { detectPastGaps } from '../input/detect/gaps.js';
import { isBinary, refuseKnownSignature, refuseUnknown } from '../input/detect/refusals.js';
import { FIRST_SAMPLE_BYTES, Sample } from '../input/detect/sample.js';
import type { InputFile } from '../input/discover.js';
import type { Hints, Layout } from '../input/layout.js';
import { FileSource, type Source } from '../input/sources.js';
import { decodedSource, deviceStream, entrySource, fileStream, streamSource } from '../input/streams.js';
import type { StoredText } from '../input/text-dataset.js';
import { type Scanner, TextDataset } from '../input/text-dataset.js';
import type { FileBody } from '../io/body.js';
import { copyBody, readBody, readFully } from '../io/body.js';
import { ioFailure } from '../io/failure.js';
import type { ChunkBody } from './chunk-task.js';

/** Detection looks at the first of these that holds a board. */
const SAMPLE_SIZES = [FIRST_SAMPLE_BYTES, 2 << 20, MAX_CHUNK_BYTES] as const;
/** What is read of a file on opening it. */
const HEAD_BYTES = 1024;
const PARQUET_NAME = /\.parquet$/i;

/** A `Sample` copies its bytes, so one buffer serves them all. */
const sampleSpace = Buffer.allocUnsafeSlow(SAMPLE_SIZES[0]);

export interface OpenOptions extends Scanner {
  hints: Hints;
  /** Whether other runs count on the size that the input had when it was listed. */
  mustKeepSize: boolean;
  /** By default, a zstd file is unpacked by one thread. */
  lanes?: LaneOptions;
  keepsArchivesWhole?: boolean;
}

const ONE_LANE: LaneOptions = { mostLanes: () => 1, leastRunBytes: 1 };

/** For a sample that does not start as Parquet does, of an input that is said to be Parquet. */
function refuseAsParquet(sample: Sample): InputError {
  refuseKnownSignature(sample);
  const cause = 'it is not Parquet, or its start is damaged: its first bytes are not PAR1; fetch or write it again';
  return new InputError('corrupt-parquet', cause, { file: sample.name });
}

async function detectLayout(name: string, source: Source, hints: Hints): Promise<Layout> {
  let sample: Sample | undefined;
  for (const size of SAMPLE_SIZES) {
    const reached = await source.reach(size + 1);
    const body = source.body(0, Math.min(reached, size));
    const bytes =
      body.length <= sampleSpace.length ? sampleSpace.subarray(0, body.length) : Buffer.allocUnsafe(body.length);
    copyBody(body, bytes);
    sample = new Sample(name, bytes, reached <= size);
    const isNamedParquet = !hints.from && PARQUET_NAME.test(name);
    if ((hints.from === 'parquet' && bytes.length) || (isNamedParquet && isBinary(sample)))
      throw refuseAsParquet(sample);
    const layout = detect(sample, hints);
    if (layout) return layout;
    if (isNamedParquet) throw refuseAsParquet(sample);
    if (sample.isWhole || !showsFewRecords(sample)) throw refuseUnknown(sample);
  }
  const layout = await detectPastGaps(name, source, hints);
  if (layout) return layout;
  throw refuseUnknown(sample as Sample);
}

async function textDataset(name: string, text: StoredText, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const { source, size, frames } = text;
  try {
    const layout = await detectLayout(name, source, options.hints);
    const { encoding } = layout;
    if (!encoding || options.hints.encoding) return new TextDataset(name, layout, text, options);
    const decoded = decodedSource(source, encoding, () => frames?.close());
    return await textDataset(name, { source: decoded, size }, { ...options, hints: { ...options.hints, encoding } });
  } catch (error) {
    source.close();
    frames?.close();
    throw error;
  }
}

/** Null if the frames hold something that needs more decoding, which can only be read from its start. */
async function openFrames(file: FileBody, options: OpenOptions): Promise<StoredText | null> {
  const { FramedFile } = await import('../input/framed-file.js');
  const frames = new FramedFile(file, options.lanes ?? ONE_LANE, options.signal);
  let text: StoredText | null = null;
  try {
    const source = frames.read();
    if (!needsDecoding(readBody(source.body(0, await source.reach(TELLING_BYTES))), options.hints))
      text = { source, size: file.length, frames, staysWhole: options.keepsArchivesWhole };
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
  // An encrypted file's magic is too like the start of a header to count by itself.
  if (magic === 'PARE') return from === 'parquet' || (!from && PARQUET_NAME.test(name));
  if (magic === 'PAR1' && from && from !== 'parquet')
    throw new UsageError(`${name}: it is Parquet, not ${from}; drop or change --from`);
  return magic === 'PAR1';
}

async function openFile({ path, size: listedSize }: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const fd = openSync(path, 'r');
  let head: Buffer;
  let size: number;
  let parquet: typeof import('../parquet/read/dataset.js') | undefined;
  try {
    size = fstatSync(fd).size;
    if (options.mustKeepSize && size !== listedSize)
      throw new IoError('input-changed', `${path}: it changed during the run`);
    head = Buffer.allocUnsafe(Math.min(size, HEAD_BYTES));
    readFully(path, fd, head, 0);
    if (isParquet(path, head, options.hints)) parquet = await import('../parquet/read/dataset.js');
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
  if (needsDecoding(head, options.hints))
    return textDataset(path, { source: streamSource(path, fileStream(fd, size), options), size }, options);
  const source = new FileSource(path, fd, size, head);
  const layout = detectAtGlance(new Sample(path, head, false), options.hints);
  return layout
    ? new TextDataset(path, layout, { source, size }, options)
    : textDataset(path, { source, size }, options);
}

export async function openDataset(input: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const { path, size, entry, failure } = input;
  try {
    if (failure) throw failure;
    if (entry) return await textDataset(path, { source: await entrySource(path, entry, options), size }, options);
    if (size !== null) return await openFile(input, options);
    return await textDataset(path, { source: streamSource(path, await deviceStream(path), options), size }, options);
  } catch (error) {
    throw ioFailure(error, path, 'read');
  }
}
