// The thread that decompresses one zstd stream at a time. Each request gets one reply.

import { type MessagePort, parentPort } from 'node:worker_threads';
import { type PlainError, toPlainError } from '../errors.js';
import { ZstdDecoder, type ZstdStep } from './zstd-decoder.js';
import { fillPages, type ZstdRequest } from './zstd-pages.js';

export type ZstdReply = ZstdStep | { failure: PlainError };

const port = parentPort as MessagePort;
const decoder = new ZstdDecoder();

port.on('message', (request: ZstdRequest) => {
  try {
    port.postMessage(fillPages(decoder, request));
  } catch (error) {
    port.postMessage({ failure: toPlainError(error) } satisfies ZstdReply);
  }
});
