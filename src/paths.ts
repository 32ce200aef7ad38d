import { readFileSync } from 'node:fs';

// This file is built into dist/src and bundled into dist/bin, so each path must hold from both.

export const WORKER_URL = new URL('../bin/worker.cjs', import.meta.url);
export const ZSTD_WORKER_URL = new URL('../src/codecs/zstd-worker.js', import.meta.url);
export const COMMAND_URL = new URL('../bin/attackmap.js', import.meta.url);

let version: string | undefined;

export function programVersion(): string {
  version ??= JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version as string;
  return version;
}
