// The thread that decompresses one zstd stream at a time. Each request gets one reply.

import { type MessagePort, parentPort } from 'node:worker_threads';
import { type PlainError, toPlainError } from '../errors.js';
import { loadZstd } from './zstd-decoder.js';
import { fillPages, type ZstdProgress, type ZstdRequest } from './zstd-pages.js';

export type ZstdReply = ZstdProgress | { failure: PlainError };

// With `fetch` about, zstddec would load a whole HTTP client to read its own embedded module.
Reflect.deleteProperty(globalThis, 'fetch');

const port = parentPort as MessagePort;
const decoder = (await loadZstd())();

port.on('message', (request: ZstdRequest) => {
  try {
    port.postMessage(fillPages(decoder, request));
  } catch (error) {
    port.postMessage({ failure: toPlainError(error) } satisfies ZstdReply);
  }
});
