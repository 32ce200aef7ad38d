// The small things that the pipeline takes from Node. browser/system.ts has the same for a browser.

import { setMaxListeners } from 'node:events';
import { freemem, totalmem } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { getSystemErrorMap } from 'node:util';

export { readSync } from 'node:fs';

/** Lets the event loop turn once. */
export function nextTurn(): Promise<void> {
  return setImmediate();
}

/** Node prints a warning past ten. */
export function allowManyListeners(signal: AbortSignal): void {
  setMaxListeners(0, signal);
}

export function describeErrno(errno: number): string | undefined {
  return getSystemErrorMap().get(errno)?.[1];
}

/** Memory that every thread can read. */
export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}

/** To or from shared memory, `set` goes a word or even a byte at a time. Filling with a pattern as long is a plain copy. */
export function copyBytes(bytes: Uint8Array, target: Uint8Array, at = 0): void {
  if (bytes.length) Buffer.from(target.buffer, target.byteOffset + at, bytes.length).fill(bytes);
}

/** What can be taken before the system would end the process. */
export function spareMemory(): number {
  const used = process.memoryUsage.rss();
  // Only Linux counts its file cache as free, and `process.availableMemory` counts a container's as used.
  const ofMachine = process.platform === 'linux' ? freemem() : totalmem() - used;
  return Math.min(ofMachine, (process.constrainedMemory() || Number.POSITIVE_INFINITY) - used);
}
