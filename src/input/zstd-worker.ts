// The thread that decompresses one zstd stream at a time. Each request gets one reply.

import { type MessagePort, parentPort } from 'node:worker_threads';
import { ZstdDecoder, type ZstdStep } from './zstd-decoder.js';

export interface ZstdRequest {
  isNewStream: boolean;
  /** More input, once the last has been used up. */
  input?: Uint8Array;
}

export interface ZstdReply extends Omit<ZstdStep, 'consumed'> {
  needsInput: boolean;
}

// With `fetch` about, zstddec would load a whole HTTP client to read its own embedded module.
Reflect.deleteProperty(globalThis, 'fetch');

const port = parentPort as MessagePort;
const decoder = await ZstdDecoder.create();
let pending: Uint8Array = new Uint8Array();

port.on('message', ({ isNewStream, input }: ZstdRequest) => {
  if (isNewStream) decoder.reset();
  pending = input ?? pending;
  const { consumed, output, isAtFrameEnd, error } = decoder.step(pending);
  pending = pending.subarray(consumed);
  const copy = output.slice();
  const needsInput = !pending.length && (isAtFrameEnd || !output.length);
  port.postMessage({ output: copy, isAtFrameEnd, error, needsInput } satisfies ZstdReply, [copy.buffer]);
});
