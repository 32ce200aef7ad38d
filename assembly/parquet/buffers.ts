// The places where the host puts bytes, and finds them.

import { allocate, Buffer } from '../core/buffers';

/** The address of each `Buffer`. */
const shelves = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

/** All zeros. */
export function create<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

export function emptied(buffer: Buffer, length: usize): usize {
  buffer.clear();
  buffer.reserve(length);
  return buffer.start;
}

/** Gives padded room, which is the host's until it asks for the same `shelf` again. They count from 0. */
export function reserve(shelf: u32, length: usize): usize {
  while (shelves.used <= 4 * shelf) {
    shelves.reserve(4);
    store<Buffer>(shelves.take(4), create<Buffer>());
  }
  return emptied(load<Buffer>(shelves.start + 4 * shelf), length);
}
