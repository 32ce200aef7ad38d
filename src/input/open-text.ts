// Detects the layout of a text, wherever it comes from.

import type { ParallelZstdOptions } from '../codecs/zstd-parallel.js';
import { InputError } from '../errors.js';
import { copyBody } from '../io/body.js';
import type { ChunkBody } from './chunk-body.js';
import { MAX_CHUNK_BYTES } from './chunker.js';
import type { Dataset } from './dataset.js';
import { detect, showsFewRecords } from './detect/detect.js';
import { detectPastGaps } from './detect/gaps.js';
import { isBinary, refuseKnownSignature, refuseUnknown } from './detect/refusals.js';
import { FIRST_SAMPLE_BYTES, Sample } from './detect/sample.js';
import { decodeGuessed } from './guessed-encoding.js';
import type { Hints, Layout } from './layout.js';
import type { Source } from './sources.js';
import { type StoredText, TextDataset } from './text-dataset.js';

/** Detection takes the first of these sample sizes that holds a board. */
const SAMPLE_SIZES = [FIRST_SAMPLE_BYTES, 2 << 20, MAX_CHUNK_BYTES] as const;
export const PARQUET_NAME = /\.parquet$/i;

/** A `Sample` copies its bytes, so one buffer serves them all. */
let sampleSpace: Uint8Array | undefined;

export interface OpenOptions {
  hints: Hints;
  signal: AbortSignal;
  /** Whether other runs count on the size that the input had when it was listed. */
  mustKeepSize?: boolean;
  /** By default, a zstd file is decompressed by one thread. */
  zstd?: ParallelZstdOptions;
  /** Whether a zstd file goes whole to one shard, as a job that 1.0 queued expects. */
  keepsArchivesWhole?: boolean;
}

/** The error for an input that is said to be Parquet, but does not start as Parquet does. */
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
    sampleSpace ??= new Uint8Array(SAMPLE_SIZES[0]);
    const bytes =
      body.length <= sampleSpace.length ? sampleSpace.subarray(0, body.length) : new Uint8Array(body.length);
    copyBody(body, bytes);
    sample = new Sample(name, bytes, reached <= size);
    const isNamedParquet = !hints.from && PARQUET_NAME.test(name);
    if ((hints.from === 'parquet' && bytes.length) || (isNamedParquet && isBinary(sample)))
      throw refuseAsParquet(sample);
    const layout = detect(sample, hints);
    if (layout) return layout;
    if (isNamedParquet) throw refuseAsParquet(sample);
    // Any amount of text may come before the first game.
    if (sample.isWhole || !(hints.from === 'pgn' || showsFewRecords(sample))) throw refuseUnknown(sample, hints);
  }
  const layout = await detectPastGaps(name, source, hints);
  if (layout) return layout;
  throw refuseUnknown(sample as Sample, hints);
}

export async function textDataset(
  name: string,
  text: StoredText,
  options: OpenOptions,
  guessedEncoding?: string,
): Promise<Dataset<ChunkBody>> {
  const { source, size, frames } = text;
  try {
    const layout = await detectLayout(name, source, options.hints);
    const { encoding } = layout;
    if (!encoding) return new TextDataset(name, { ...layout, encoding: guessedEncoding }, text, options);
    const decoded = await decodeGuessed(source, encoding, () => frames?.close());
    return await textDataset(
      name,
      { source: decoded, size },
      { ...options, hints: { ...options.hints, encoding } },
      encoding,
    );
  } catch (error) {
    source.close();
    frames?.close();
    throw error;
  }
}
