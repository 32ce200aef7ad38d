// Buffers for pages and their cells, used again and again: fresh memory costs page faults and collections.

/** Smaller buffers are cheap to make. */
const LEAST_LENT_BYTES = 64 << 10;
const MOST_IDLE_BYTES = 48 << 20;

/** The longest idle first. */
const idle: Buffer[] = [];
let idleBytes = 0;

/** Buffers that are needed for the same time. If they are never given back, they are just collected. */
export class Loans {
  readonly #lent: Buffer[] = [];

  borrow(length: number): Buffer {
    if (length < LEAST_LENT_BYTES || length > MOST_IDLE_BYTES) return Buffer.allocUnsafe(length);
    const fitting = idle.findLastIndex((buffer) => buffer.length >= length && buffer.length <= 1.5 * length);
    const [found] = fitting < 0 ? [] : idle.splice(fitting, 1);
    idleBytes -= found?.length ?? 0;
    // The column's next page is likely to be about as large.
    const buffer = found ?? Buffer.allocUnsafeSlow(length + (length >> 4));
    this.#lent.push(buffer);
    return buffer.subarray(0, length);
  }

  /** Not cleared. */
  integers(count: number): Int32Array {
    const { buffer, byteOffset } = this.borrow(4 * count);
    return new Int32Array(buffer, byteOffset, count);
  }

  /** Nothing may look at them after this. */
  giveBack(): void {
    for (const buffer of this.#lent.splice(0)) {
      idle.push(buffer);
      idleBytes += buffer.length;
    }
    while (idleBytes > MOST_IDLE_BYTES) idleBytes -= (idle.shift() as Buffer).length;
  }
}
