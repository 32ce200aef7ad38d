import { VERSION } from './engine/binary.js';

// This file is built into dist/src and bundled into dist/bin, so each path must hold from both. In an app's bundle they
// lead nowhere, and in CommonJS it does not even know its own place.
const HERE = import.meta.url ?? 'file:///';

export const WORKER_URL = new URL('../bin/worker.js', HERE);
export const ZSTD_WORKER_URL = new URL('../src/codecs/zstd-worker.js', HERE);
export const COMMAND_URL = new URL('../bin/attackmap.js', HERE);
export const PAGE_URL = new URL('../page/', HERE);

export function programVersion(): string {
  return VERSION;
}
