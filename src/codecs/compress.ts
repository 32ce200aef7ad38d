import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Compression } from '../schema/formats.js';

/** Makes a whole gzip member or zstd frame, so threads compress side by side and a run can resume between them. */
export type Compress = (bytes: Uint8Array) => Uint8Array;

const LEVEL = 3;

let zstd: Promise<Compress> | undefined;

/**
 * Left to itself, the package prints a failure to make its instance, as for lack of memory, and its `init` never
 * settles. So we make the instance, through Emscripten's hook, which the package does not export.
 */
function hookInstantiation(library: unknown, onFailure: (error: unknown) => void): void {
  const entry = Object.values(createRequire(process.execPath).cache).find((loaded) => loaded?.exports === library);
  if (!entry) return;
  const binary = readFileSync(join(entry.path, 'zstd.wasm'));
  entry.require('./module.js').Module.instantiateWasm = (
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ) => WebAssembly.instantiate(binary, imports).then(({ instance }) => receive(instance), onFailure);
}

async function loadZstd(): Promise<Compress> {
  const { default: library, init, compress } = await import('@bokuweb/zstd-wasm');
  await new Promise((resolve, reject) => {
    hookInstantiation(library, reject);
    init().then(resolve, reject);
  });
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
