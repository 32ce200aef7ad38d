// The thread that decompresses one zstd stream at a time. Each request gets one reply. The bytes go through the two
// shared buffers in `workerData`.

import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { ZstdDecoder, type ZstdStep } from './zstd-decoder.js';

export interface ZstdBuffers {
  input: Uint8Array;
  output: Uint8Array;
}

export interface ZstdRequest {
  isNewStream: boolean;
  /** The range of the input that is still to be decoded. */
  start: number;
  end: number;
}

export interface ZstdReply extends Omit<ZstdStep, 'output'> {
  produced: number;
}

// With `fetch` about, zstddec would load a whole HTTP client to read its own embedded module.
Reflect.deleteProperty(globalThis, 'fetch');

const port = parentPort as MessagePort;
const buffers = workerData as ZstdBuffers;
const decoder = await ZstdDecoder.create();

port.on('message', ({ isNewStream, start, end }: ZstdRequest) => {
  if (isNewStream) decoder.reset();
  const { output, ...step } = decoder.step(buffers.input.subarray(start, end));
  buffers.output.set(output);
  port.postMessage({ ...step, produced: output.length } satisfies ZstdReply);
});
