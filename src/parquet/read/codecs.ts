import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { CompressionCodec } from 'hyparquet';
import type { ZstdDecoder } from '../../codecs/zstd-decoder.js';
import type { RowGroup } from '../plan.js';
import { check, Unsupported } from './failure.js';
import { unsnappy } from './snappy.js';

let zstd: ZstdDecoder | undefined;

/** Call it before reading any of the group's pages. */
export async function loadCodecs({ columns }: RowGroup): Promise<void> {
  if (zstd || !columns.some(({ codec }) => codec === 'ZSTD')) return;
  zstd = await (await import('../../codecs/zstd-decoder.js')).ZstdDecoder.create();
}

function unzstd(decoder: ZstdDecoder, input: Buffer, length: number): Buffer {
  const page = Buffer.allocUnsafeSlow(length);
  decoder.reset();
  for (let at = 0, out = 0; ; ) {
    const { consumed, output, isAtFrameEnd, error } = decoder.step(input.subarray(at));
    check(!error && out + output.length <= length, 'a zstd page is damaged');
    page.set(output, out);
    at += consumed;
    out += output.length;
    if (at === input.length && isAtFrameEnd) return page.subarray(0, out);
    check(consumed || output.length, 'a zstd page ends too soon');
  }
}

function decode(codec: CompressionCodec, input: Buffer, length: number): Buffer {
  const limits = { maxOutputLength: length, chunkSize: Math.min(length + 64, 1 << 24) };
  switch (codec) {
    case 'UNCOMPRESSED':
      return input;
    case 'SNAPPY':
      return unsnappy(input, length);
    case 'ZSTD':
      return unzstd(zstd as ZstdDecoder, input, length);
    case 'GZIP':
      return gunzipSync(input, limits);
    case 'BROTLI':
      return brotliDecompressSync(input, limits);
    default:
      throw new Unsupported(
        `it is compressed with ${codec}, which cannot be read; write it with snappy, zstd, gzip, brotli or none`,
      );
  }
}

export function decompress(codec: CompressionCodec, input: Buffer, length: number): Buffer {
  const page = length ? decode(codec, input, length) : Buffer.alloc(0);
  check(page.length === length, 'a page is not of its stated size');
  return page;
}
