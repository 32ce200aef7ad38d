// A WebAssembly module that decodes zstd's compressed blocks (RFC 8878). The host reads the frames around them.

import { BLOCK } from './bits';
import { beginChecksum } from './checksum';
import { frame, FRAME, FRAME_BYTES } from './frame';

export { allocate } from '../core/buffers';
export { decodeBlock, setWindow } from './block';
export { addToChecksum, finishChecksum } from './checksum';

export const blockAddress = BLOCK;
export const frameAddress = FRAME;
export const frameBytes = FRAME_BYTES;

export function beginFrame(): void {
  frame.offset1 = 1;
  frame.offset2 = 4;
  frame.offset3 = 8;
  frame.huffmanLog = 0;
  frame.hasSequenceTables = false;
  beginChecksum();
}
