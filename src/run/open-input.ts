// Opens an input, and detects its layout.

import { closeSync, constants, createReadStream, fstatSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { decode, encodingOf } from '../codecs/decode.js';
import { InputError, IoError, UsageError } from '../errors.js';
import type { Dataset } from '../input/dataset.js';
import { detect, detectAtGlance, showsFewRecords } from '../input/detect/detect.js';
import { isBinary, refuseKnownSignature, refuseUnknown } from '../input/detect/refusals.js';
import { Sample } from '../input/detect/sample.js';
import { type InputFile, STANDARD_INPUT } from '../input/discover.js';
import type { Hints, Layout } from '../input/layout.js';
import { FileSource, type Source } from '../input/sources.js';
import { StreamSource } from '../input/stream-source.js';
import { MAX_CHUNK_BYTES, type Scanner, TextDataset } from '../input/text-dataset.js';
import { copyBody, readFully } from '../io/body.js';
import { ioFailure } from '../io/failure.js';
import type { ChunkBody } from './chunk-task.js';

/** Detection looks at the first of these that holds a board. */
const SAMPLE_SIZES = [256 << 10, 2 << 20, MAX_CHUNK_BYTES] as const;
/** What is read of a file on opening it. */
const HEAD_BYTES = 1024;
const STREAM_BLOCK_BYTES = 1 << 20;
const PARQUET_NAME = /\.parquet$/i;

/** A `Sample` copies its bytes, so one buffer serves them all. */
const sampleSpace = Buffer.allocUnsafeSlow(SAMPLE_SIZES[0]);

export interface OpenOptions extends Scanner {
  hints: Hints;
  /** Whether other runs count on the size that the input had when it was listed. */
  mustKeepSize: boolean;
}

function streamSource(name: string, stream: Readable, signal: AbortSignal): Source {
  let storedBytes = 0;
  const abort = (): void => void stream.destroy(signal.reason);
  async function* blocks(): AsyncIterable<Uint8Array> {
    try {
      signal.throwIfAborted();
      for await (const block of stream) {
        storedBytes += block.length;
        yield block;
      }
    } catch (error) {
      throw signal.aborted ? signal.reason : ioFailure(error, name, 'read');
    }
  }
  // Whoever is reading hears of an error through `blocks`.
  stream.on('error', () => {});
  signal.addEventListener('abort', abort);
  const stop = (): void => {
    signal.removeEventListener('abort', abort);
    stream.destroy();
  };
  return new StreamSource(decode(name, blocks()), () => storedBytes, stop);
}

function fileStream(fd: number, size = STREAM_BLOCK_BYTES): Readable {
  return createReadStream('', { fd, autoClose: fd !== 0, highWaterMark: Math.min(size + 1, STREAM_BLOCK_BYTES) });
}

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
    if (sample.isWhole || !showsFewRecords(sample)) break;
  }
  throw refuseUnknown(sample as Sample);
}

async function textDataset(
  name: string,
  source: Source,
  size: number | null,
  options: OpenOptions,
): Promise<Dataset<ChunkBody>> {
  try {
    return new TextDataset(name, await detectLayout(name, source, options.hints), source, size, options);
  } catch (error) {
    source.close();
    throw error;
  }
}

/** A pipe is read without blocking, so that no thread is stuck on it when the run is interrupted. */
async function openDevice(path: string): Promise<Readable> {
  if (path === STANDARD_INPUT) return fstatSync(0).isFile() ? fileStream(0) : process.stdin;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return fstatSync(fd).isFIFO() ? new (await import('node:net')).Socket({ fd, writable: false }) : fileStream(fd);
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
  if (encodingOf(head))
    return textDataset(path, streamSource(path, fileStream(fd, size), options.signal), size, options);
  const source = new FileSource(path, fd, size, head);
  const layout = detectAtGlance(new Sample(path, head, false), options.hints);
  return layout ? new TextDataset(path, layout, source, size, options) : textDataset(path, source, size, options);
}

export async function openDataset(input: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const { path } = input;
  try {
    if (input.size !== null) return await openFile(input, options);
    return await textDataset(path, streamSource(path, await openDevice(path), options.signal), null, options);
  } catch (error) {
    throw ioFailure(error, path, 'read');
  }
}
