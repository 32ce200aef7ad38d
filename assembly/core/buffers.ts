import { Tally, Warning } from '../abi';
import { PADDING } from './bytes';

/** A padded region that only grows. Nothing is freed, but pages that are never touched cost nothing. */
@unmanaged
@final
export class Buffer {
  start: usize;
  capacity: usize;
  /** The first unused byte. */
  next: usize;

  /** Makes room for `bytes` more. What is in use moves along, so pointers into it go stale. */
  reserve(bytes: usize): void {
    const used = this.next - this.start;
    if (this.start && used + bytes <= this.capacity) return;
    this.capacity = max(used + bytes, this.capacity + (this.capacity >> 1));
    const moved = heap.alloc(this.capacity + 2 * PADDING) + PADDING;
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
/** Unescaped text, tidied boards and ChessCover maps of the current block. Sized for the whole input. */
export const scratch = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** The `Field`s of the current block. */
export const fieldStore = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

export const TALLY = memory.data(Tally.End * 4, 4);


@inline
export function addToTally(slot: i32, amount: u32): void {
  store<u32>(TALLY + slot * 4, load<u32>(TALLY + slot * 4) + amount);
}


@inline
export function warn(warning: Warning): void {
  store<u32>(TALLY + Tally.Warnings * 4, load<u32>(TALLY + Tally.Warnings * 4) | warning);
}
