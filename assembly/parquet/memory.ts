// The places where the host puts bytes, and finds them.

import { allocate, Buffer } from '../core/buffers';

/** The address of each `Buffer`. */
const hostBuffers = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

/** All zeros. */
export function allocateZeroed<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

export function resetBuffer(buffer: Buffer, length: usize): usize {
  buffer.clear();
  buffer.reserve(length);
  return buffer.start;
}

/** Gives padded room, which is the host's until it asks for the same `shelf` again. They count from 0. */
export function reserve(slot: u32, length: usize): usize {
  while (hostBuffers.used <= 4 * slot) {
    hostBuffers.reserve(4);
    store<Buffer>(hostBuffers.take(4), allocateZeroed<Buffer>());
  }
  return resetBuffer(load<Buffer>(hostBuffers.start + 4 * slot), length);
}
