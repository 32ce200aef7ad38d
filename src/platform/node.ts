// All that the code behind `rows` and `analyze` takes from Node. That code imports it as `#platform`, which
// package.json resolves to browser.ts in a browser. What leads back into higher layers is loaded on demand.

import buffer from 'node:buffer';
import { setMaxListeners } from 'node:events';
import { freemem, totalmem } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { getSystemErrorMap } from 'node:util';
import type { Compression } from '../schema/formats.js';
import { readOrEmpty } from './cores.js';

export { readSync } from 'node:fs';
export { OUTPUT_FORMATS } from '../formats/index.js';
export { parseDestination } from '../output/destination.js';
export { usableCores } from './cores.js';
export { maxThreads, startWorkers } from './workers.js';

/** The import is cached, since each input asks for it and a repeated `import()` takes as long as opening a file. */
let fileSystem: Promise<typeof import('./file-system.js')> | undefined;

export function loadFileSystem(): NonNullable<typeof fileSystem> {
  fileSystem ??= import('./file-system.js');
  return fileSystem;
}

export const loadColumnar = () => import('../run/solve-columnar.js');
export const loadCompressor = () => import('../codecs/compress.js');

export async function* decompress(
  format: Compression,
  name: string,
  blocks: AsyncIterable<Uint8Array>,
): AsyncIterable<Uint8Array> {
  if (format === 'gzip') yield* (await import('../codecs/gzip.js')).gunzip(name, blocks);
  else yield* (await import('../codecs/zstd.js')).decompressZstd(name, blocks);
}

export const isUtf8: (bytes: Uint8Array) => boolean = buffer.isUtf8;

/** Lets the event loop turn once. */
export function nextTurn(): Promise<void> {
  return setImmediate();
}

/** Node prints a warning when a signal has more than ten listeners. */
export function allowManyListeners(signal: AbortSignal): void {
  setMaxListeners(0, signal);
}

export function describeErrno(errno: number): string | undefined {
  return getSystemErrorMap().get(errno)?.[1];
}

/** Allocates memory that every thread can read. */
export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}

/**
 * `set` copies to or from shared memory a word or even a byte at a time, but filling with a pattern of the same length
 * is a plain copy.
 */
export function copyBytes(bytes: Uint8Array, target: Uint8Array, at = 0): void {
  if (bytes.length) Buffer.from(target.buffer, target.byteOffset + at, bytes.length).fill(bytes);
}

/** The memory that can be taken before the system would end the process. */
export function spareMemory(): number {
  const used = process.memoryUsage.rss();
  // Only Linux counts its file cache as free, and `process.availableMemory` counts a container's as used.
  const ofMachine = process.platform === 'linux' ? freemem() : totalmem() - used;
  return Math.min(ofMachine, (process.constrainedMemory() || Number.POSITIVE_INFINITY) - used);
}

/** The most memory that the process has held. On Linux, `maxRSS` starts from the size of the parent process. */
export function peakMemory(): number {
  return (
    1024 * Number(/^VmHWM:\s*(\d+)/m.exec(readOrEmpty('/proc/self/status'))?.[1] ?? process.resourceUsage().maxRSS)
  );
}
