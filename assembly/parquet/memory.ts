// The reuse of buffers, and the numbered ones through which the host passes bytes in and out.

import { allocateZeroed, Buffer } from '../core/buffers';

/** The address of each slot's `Buffer`. */
const hostBuffers = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

export function resetBuffer(buffer: Buffer, length: usize): usize {
  buffer.clear();
  buffer.reserve(length);
  return buffer.start;
}

/** Returns `length` bytes plus padding, valid until the same `slot` is reserved again. Slots count from 0. */
export function reserve(slot: u32, length: usize): usize {
  while (hostBuffers.used <= 4 * slot) {
    hostBuffers.reserve(4);
    store<Buffer>(hostBuffers.take(4), allocateZeroed<Buffer>());
  }
  return resetBuffer(load<Buffer>(hostBuffers.start + 4 * slot), length);
}
