// Reads and digests files that may be larger than memory.

import { createHash, type Hash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { wrapIoError } from '../../io/errors.js';

const BLOCK_BYTES = 1 << 20;
const BLOCKS_PER_YIELD = 32;
const DIGEST_DIGITS = 16;

/** Yields to the event loop now and then, so that signals are handled. A block is valid only during `visit`. */
export async function readBlocks(
  paths: readonly string[],
  signal: AbortSignal,
  visit: (block: Buffer) => void,
): Promise<void> {
  const buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  let blocks = 0;
  for (const path of paths) {
    let fd: number | undefined;
    try {
      fd = openSync(path, 'r');
      for (let length = readSync(fd, buffer); length; length = readSync(fd, buffer)) {
        visit(buffer.subarray(0, length));
        if (++blocks % BLOCKS_PER_YIELD === 0) await setImmediate();
        signal.throwIfAborted();
      }
    } catch (error) {
      throw wrapIoError(error, path, 'read');
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }
}

export const startDigest = (): Hash => createHash('sha256');

export const finishDigest = (hash: Hash): string => hash.digest('hex').slice(0, DIGEST_DIGITS);

export async function digestFiles(paths: readonly string[], signal: AbortSignal): Promise<string> {
  const hash = startDigest();
  await readBlocks(paths, signal, (block) => hash.update(block));
  return finishDigest(hash);
}
