// `#platform` in a browser, which has no files, no archives and one thread. node.ts documents each export.

import { InputError, UsageError } from '../errors.js';
import type { OutputFormat } from '../formats/format.js';
import type { OutputFormatName } from '../formats/index.js';
import type { Compression } from '../schema/formats.js';

function needsNode(): never {
  throw new UsageError('files, shards and run need Node; in a browser, give rows the option data or boards');
}

export const readSync = needsNode;
export const parseDestination = needsNode;
export const startWorkers = needsNode;
export const loadFileSystem = needsNode;
export const loadColumnar = needsNode;
export const loadCompressor = needsNode;
export const OUTPUT_FORMATS = {} as Record<OutputFormatName, OutputFormat>;
export const usableCores = (): number => 1;
export const maxThreads = usableCores;
export const allowManyListeners = (): void => {};
export const describeErrno = (): undefined => undefined;
export const spareMemory = (): number => Number.POSITIVE_INFINITY;
export const peakMemory = (): number => 0;

export function decompress(_: Compression, file: string): never {
  const cause = 'an archive can be read only in Node; unpack it first, as gzip can be with a DecompressionStream';
  throw new InputError('not-boards', cause, { file });
}

/** A timer would wait 4 ms, or a second in a tab that is not shown. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** There is only one thread, and most pages may not have a `SharedArrayBuffer`. */
export const sharedBytes = (length: number): Uint8Array => new Uint8Array(length);

export const copyBytes = (bytes: Uint8Array, target: Uint8Array, at?: number): void => target.set(bytes, at);

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
