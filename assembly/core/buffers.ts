import { PADDING } from './bytes';
import { failForMemory } from './host';

const PAGE_BITS: u64 = 16;

let heapEnd: u64 = __heap_base;

export function allocate(bytes: u64): usize {
  const start = (heapEnd + 15) & ~15;
  const pages = <i32>((start + bytes) >> PAGE_BITS) + 1 - memory.size();
  // V8 runs a full collection whenever a large memory grows, so grow by a quarter where possible.
  if (pages > 0 && memory.grow(max(pages, memory.size() >> 2)) < 0 && memory.grow(pages) < 0) failForMemory();
  heapEnd = start + bytes;
  return <usize>start;
}

/** Memory is never reused, so a new object is all zeros. */
export function allocateZeroed<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

/** A padded region that only grows. Nothing is freed, but pages that are never touched cost nothing. */
@unmanaged
export class Buffer {
  start: usize;
  capacity: usize;
  next: usize;

  /** Makes room for `bytes` more. The contents may move, which invalidates pointers into them. */
  reserve(bytes: u64): void {
    const used = this.next - this.start;
    if (this.start && bytes + used <= this.capacity) return;
    const capacity = max<u64>(bytes + used, <u64>this.capacity + (this.capacity >> 1));
    const moved = allocate(capacity + 2 * PADDING) + PADDING;
    this.capacity = <usize>capacity;
    memory.copy(moved, this.start, used);
    this.start = moved;
    this.next = moved + used;
  }


  @inline clear(): void {
    this.next = this.start;
  }


  @inline take(bytes: usize): usize {
    const taken = this.next;
    this.next = taken + bytes;
    return taken;
  }


  @inline get used(): usize {
    return this.next - this.start;
  }
}

export const input = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
export const output = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** The planes of the rows that are in `output`. */
export const planeOutput = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** Unescaped text, normalised boards and indirect masks of the current block. It is sized for the whole chunk. */
export const scratch = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** The `Field`s of the current block. */
export const fieldStore = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
