// Decompresses a page with its column chunk's codec.

import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { CompressionCodec } from 'hyparquet';
import { ZstdDecoder } from '../../codecs/zstd-decoder.js';
import type { RowGroup } from '../../parquet/plan.js';
import { check, UnsupportedError } from './errors.js';
import { BLOCK_BYTES, blocksOf, type CompressedBytes, PageBytes, SMALL_PAGE_BYTES } from './page-bytes.js';
import { snappyBlocks } from './snappy.js';

/** In LZ4, one input byte adds at most this much to the length of a match. */
const MAX_LZ4_RATIO = 255;

let lz4: typeof import('hyparquet-compressors') | undefined;
/** A partly read page holds a zstd decoder. If the page is abandoned, the decoder returns when it is collected. */
const idleZstd: ZstdDecoder[] = [];
const busyZstd = new FinalizationRegistry<ZstdDecoder>((decoder) => idleZstd.push(decoder));

/** The row groups whose codecs are loaded, so that a wide one is scanned only once. */
const loadedFor = new WeakSet<RowGroup['columns']>();

/** Must be awaited before any page of the row group is read. */
export async function loadCodecs({ columns }: RowGroup): Promise<void> {
  if (loadedFor.has(columns)) return;
  if (!lz4 && columns.some(({ codec }) => codec.startsWith('LZ4'))) lz4 = await import('hyparquet-compressors');
  loadedFor.add(columns);
}

function* zstdBlocks(stored: CompressedBytes, length: number): Generator<Buffer, undefined> {
  const decoder = idleZstd.pop() ?? new ZstdDecoder();
  busyZstd.register(stored, decoder, stored);
  try {
    decoder.reset();
    for (let at = 0, isDone = false; !isDone; ) {
      // The spare byte reveals a page that is longer than its header says.
      const block = Buffer.allocUnsafeSlow(length > SMALL_PAGE_BYTES ? BLOCK_BYTES : length + 1);
      let filled = 0;
      while (filled < block.length && !isDone) {
        const { consumed, produced, isAtFrameEnd, error } = decoder.step(
          stored.read(at, BLOCK_BYTES),
          block.subarray(filled),
        );
        check(!error, 'a zstd page is damaged');
        filled += produced;
        at += consumed;
        isDone = at === stored.length && isAtFrameEnd;
        check(isDone || consumed || produced, 'a zstd page ends too soon');
      }
      if (filled) yield block.subarray(0, filled);
    }
  } finally {
    busyZstd.unregister(stored);
    idleZstd.push(decoder);
  }
}

function decompressWhole(codec: CompressionCodec, input: Buffer, length: number): Buffer {
  const limits = { maxOutputLength: length, chunkSize: Math.min(length + 64, 1 << 24) };
  if (codec === 'GZIP') return gunzipSync(input, limits);
  if (codec === 'BROTLI') return brotliDecompressSync(input, limits);
  if (codec !== 'LZ4' && codec !== 'LZ4_RAW')
    throw new UnsupportedError(
      `it is compressed with ${codec}, which cannot be read; write it with snappy, zstd, lz4, gzip, brotli or none`,
    );
  check(length <= input.length * MAX_LZ4_RATIO, 'an LZ4 page is damaged');
  const { decompressLz4, decompressLz4Raw } = lz4 as NonNullable<typeof lz4>;
  return Buffer.from((codec === 'LZ4' ? decompressLz4 : decompressLz4Raw)(input, length).buffer);
}

export function decompress(codec: CompressionCodec, stored: CompressedBytes, length: number): PageBytes {
  function* blocks(): Generator<Buffer, undefined> {
    if (codec === 'UNCOMPRESSED') yield* blocksOf(stored);
    else if (codec === 'SNAPPY') yield* snappyBlocks(stored, length);
    else if (codec === 'ZSTD') yield* zstdBlocks(stored, length);
    else yield decompressWhole(codec, stored.read(0, stored.length), length);
  }
  return new PageBytes(blocks(), length);
}
