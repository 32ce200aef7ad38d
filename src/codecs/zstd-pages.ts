// One step of decompressing a zstd stream, straight into the shared pages of io/shared-pages.ts.

import { copyBody, sliceBody, type TextBody } from '../io/body.js';
import { PAGE_BYTES } from '../io/shared-pages.js';
import type { ZstdDecoder, ZstdStep } from './zstd-decoder.js';

export interface ZstdRequest {
  isNewStream: boolean;
  /** The compressed bytes that have not been consumed yet. */
  input: TextBody;
  /** The output pages, which are filled in order. */
  pages: Uint8Array[];
}

const inputBuffer = new Uint8Array(128 << 10);

export function fillPages(decoder: ZstdDecoder, { isNewStream, input, pages }: ZstdRequest): ZstdStep {
  if (isNewStream) decoder.reset();
  const total: ZstdStep = { consumed: 0, produced: 0, isAtFrameEnd: true, frameEnd: undefined, error: undefined };
  let bytes = inputBuffer.subarray(0, 0);
  for (let page = pages[0]; page && !total.error; page = pages[Math.floor(total.produced / PAGE_BYTES)]) {
    if (!bytes.length) {
      bytes = inputBuffer.subarray(0, input.length - total.consumed);
      copyBody(sliceBody(input, total.consumed, total.consumed + bytes.length), bytes);
    }
    const used = total.produced % PAGE_BYTES;
    const { consumed, produced, isAtFrameEnd, frameEnd, error } = decoder.step(bytes, page.subarray(used));
    bytes = bytes.subarray(consumed);
    if (frameEnd)
      total.frameEnd = { consumed: total.consumed + frameEnd.consumed, produced: total.produced + frameEnd.produced };
    total.consumed += consumed;
    total.produced += produced;
    total.isAtFrameEnd = isAtFrameEnd;
    total.error = error;
    if (total.consumed === input.length && used + produced < PAGE_BYTES) break;
  }
  return total;
}
