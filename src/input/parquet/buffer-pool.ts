// Reusable buffers for pages and their cells. Fresh memory costs page faults and garbage collections.

/** Smaller buffers are cheap to allocate. */
const MIN_POOLED_BYTES = 64 << 10;
const MAX_IDLE_BYTES = 48 << 20;

/** The free list that all of a thread's pools share, oldest first. */
const idle: Buffer[] = [];
let idleBytes = 0;

/** Hands out buffers that share a lifetime. Those that are never released are just garbage-collected. */
export class BufferPool {
  readonly #acquired: Buffer[] = [];

  acquire(length: number): Buffer {
    if (length < MIN_POOLED_BYTES || length > MAX_IDLE_BYTES) return Buffer.allocUnsafe(length);
    const index = idle.findLastIndex((buffer) => buffer.length >= length && buffer.length <= 1.5 * length);
    const [found] = index < 0 ? [] : idle.splice(index, 1);
    idleBytes -= found?.length ?? 0;
    // The slack lets the buffer fit the column's next page, which is likely to be about as large.
    const buffer = found ?? Buffer.allocUnsafeSlow(length + (length >> 4));
    this.#acquired.push(buffer);
    return buffer.subarray(0, length);
  }

  /** The array is not zeroed. */
  acquireInt32(count: number): Int32Array {
    const { buffer, byteOffset } = this.acquire(4 * count);
    return new Int32Array(buffer, byteOffset, count);
  }

  /** Invalidates every buffer that was acquired. */
  releaseAll(): void {
    for (const buffer of this.#acquired.splice(0)) {
      idle.push(buffer);
      idleBytes += buffer.length;
    }
    while (idleBytes > MAX_IDLE_BYTES) idleBytes -= (idle.shift() as Buffer).length;
  }
}
