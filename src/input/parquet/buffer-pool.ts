// Buffers for pages and their cells, used again and again: fresh memory costs page faults and collections.

/** Smaller buffers are cheap to make. */
const MIN_POOLED_BYTES = 64 << 10;
const MAX_IDLE_BYTES = 48 << 20;

/** The longest idle first. */
const idle: Buffer[] = [];
let idleBytes = 0;

/** Buffers that are needed for the same time. If they are never given back, they are just collected. */
export class BufferPool {
  readonly #acquired: Buffer[] = [];

  acquire(length: number): Buffer {
    if (length < MIN_POOLED_BYTES || length > MAX_IDLE_BYTES) return Buffer.allocUnsafe(length);
    const index = idle.findLastIndex((buffer) => buffer.length >= length && buffer.length <= 1.5 * length);
    const [found] = index < 0 ? [] : idle.splice(index, 1);
    idleBytes -= found?.length ?? 0;
    // The column's next page is likely to be about as large.
    const buffer = found ?? Buffer.allocUnsafeSlow(length + (length >> 4));
    this.#acquired.push(buffer);
    return buffer.subarray(0, length);
  }

  /** Not cleared. */
  acquireInt32(count: number): Int32Array {
    const { buffer, byteOffset } = this.acquire(4 * count);
    return new Int32Array(buffer, byteOffset, count);
  }

  /** Nothing may look at them after this. */
  releaseAll(): void {
    for (const buffer of this.#acquired.splice(0)) {
      idle.push(buffer);
      idleBytes += buffer.length;
    }
    while (idleBytes > MAX_IDLE_BYTES) idleBytes -= (idle.shift() as Buffer).length;
  }
}
