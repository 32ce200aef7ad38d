import { gzipSync } from 'node:zlib';
import type { Compression } from '../schema/formats.js';

/** Makes a whole gzip member or zstd frame, so threads compress side by side and a run can resume between them. */
export type Compress = (bytes: Uint8Array) => Uint8Array;

const LEVEL = 3;

let zstd: Promise<Compress> | undefined;

async function loadZstd(): Promise<Compress> {
  const { load, compress } = await import('../vendor/zstd-encoder.js');
  await load();
  return (bytes) => compress(bytes, LEVEL);
}

export async function compressorFor(compression: Compression | null | undefined): Promise<Compress> {
  switch (compression) {
    case 'gzip':
      return (bytes) => gzipSync(bytes, { level: LEVEL, chunkSize: 1 << 18 });
    case 'zstd':
      zstd ??= loadZstd();
      return zstd;
    case null:
    case undefined:
      return (bytes) => bytes;
  }
}
