// Finds the frames of a zstd file from their headers (RFC 8878), without decompressing them.

import { type FileBody, readFully } from '../io/body.js';
import { type Pause, pauseFor } from '../io/pause.js';

/** The offsets at which a frame starts: in the file, and in the decompressed text. */
export interface FrameOffsets {
  stored: number;
  text: number;
}

const MAGIC = 0xfd2fb528;
/** A skippable frame's magic has any low four bits. pzstd uses this one for the size hint before each frame. */
const SKIPPABLE_MAGIC = 0x184d2a50;
/** Each decompressing thread holds a window, so frames with a larger one are decompressed one at a time. */
const MAX_PARALLEL_WINDOW = 16 << 20;
const MAX_HEADER_BYTES = 32;
const READ_BYTES = 512;

export const MAGIC_BYTES = 4;
export const SKIPPABLE_HEADER_BYTES = 8;
export const BLOCK_HEADER_BYTES = 3;
export const CHECKSUM_BYTES = 4;

/** Whether a frame that starts with these bytes gives the size of the next. */
export function isSizeHint(head: Buffer): boolean {
  return head.readUInt32LE() === SKIPPABLE_MAGIC && head.readUInt32LE(4) === 4;
}

export const isSkippable = (magic: number): boolean => magic >>> 4 === SKIPPABLE_MAGIC >>> 4;

/** Whether the first `length` bytes, up to four, are those of either kind of frame. */
export function startsLikeFrame(head: Buffer, length: number): boolean {
  const mask = 2 ** (8 * length) - 1;
  const magic = head.readUInt32LE();
  return !((magic ^ MAGIC) & mask) || !((magic ^ SKIPPABLE_MAGIC) & mask & ~15);
}

export interface FrameHeader {
  length: number;
  windowSize: number;
  contentSize: number | undefined;
  hasChecksum: boolean;
  hasReservedBit: boolean;
  needsDictionary: boolean;
}

/** The first five bytes are enough to tell the header's length. */
export function parseFrameHeader(bytes: Buffer): FrameHeader {
  const numberIn = (start: number, end: number): number =>
    bytes.subarray(start, end).reduceRight((number, byte) => number * 256 + byte, 0);
  const flags = bytes.readUInt8(4);
  const isSingleSegment = Boolean(flags & 0x20);
  const dictionaryStart = 5 + Number(!isSingleSegment);
  const sizeStart = dictionaryStart + ((1 << (flags & 3)) >> 1);
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
  const size = numberIn(sizeStart, sizeStart + sizeBytes) + (sizeBytes === 2 ? 256 : 0);
  const descriptor = bytes.readUInt8(5);
  return {
    length: sizeStart + sizeBytes,
    windowSize: isSingleSegment ? size : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8),
    contentSize: sizeBytes ? size : undefined,
    hasChecksum: Boolean(flags & 4),
    hasReservedBit: Boolean(flags & 8),
    needsDictionary: numberIn(dictionaryStart, sizeStart) > 0,
  };
}

export enum BlockType {
  Raw,
  Repeated,
  Compressed,
  Reserved,
}

/** A repeated block stores one byte, and its `size` is that of its text. */
export function parseBlockHeader(bytes: Buffer): {
  type: BlockType;
  size: number;
  storedBytes: number;
  isLast: boolean;
} {
  const header = bytes.readUIntLE(0, BLOCK_HEADER_BYTES);
  const [type, size] = [(header >> 1) & 3, header >> 3];
  return { type, size, storedBytes: type === BlockType.Repeated ? 1 : size, isLast: Boolean(header & 1) };
}

export class FrameFinder {
  readonly #file: FileBody;
  readonly #pause: Pause;
  readonly #bytes = Buffer.alloc(READ_BYTES);
  /** The offsets of the frames found so far, and of the one after them. */
  readonly #starts = [0];
  #bytesStart = Number.NEGATIVE_INFINITY;

  /** `file` must span the whole file. */
  constructor(file: FileBody, signal: AbortSignal) {
    this.#file = file;
    this.#pause = pauseFor(signal);
  }

  /** Returns at least `MAX_HEADER_BYTES`, padded with zeros past the end of the file. */
  #bytesAt(position: number): Buffer {
    if (position < this.#bytesStart || position + MAX_HEADER_BYTES > this.#bytesStart + READ_BYTES) {
      const { name, fd, length } = this.#file;
      readFully(name, fd, this.#bytes.fill(0).subarray(0, Math.max(length - position, 0)), position);
      this.#bytesStart = position;
    }
    return this.#bytes.subarray(position - this.#bytesStart);
  }

  /**
   * Measures the frame at `start`, with any skippable frames before it. If its headers are corrupt or go past `limit`,
   * it is taken to end with the file: the decoder reports corruption when it gets there.
   */
  async #frameAt(start: number, limit: number): Promise<{ end: number; windowSize: number }> {
    const size = this.#file.length;
    const rest = { end: size, windowSize: 0 };
    let at = start;
    let sizeHint = 0;
    for (let bytes = this.#bytesAt(at); isSkippable(bytes.readUInt32LE()); bytes = this.#bytesAt(at)) {
      sizeHint = isSizeHint(bytes) ? bytes.readUInt32LE(SKIPPABLE_HEADER_BYTES) : 0;
      at += SKIPPABLE_HEADER_BYTES + bytes.readUInt32LE(4);
      await this.#pause();
    }
    if (this.#bytesAt(at).readUInt32LE() !== MAGIC) return rest;
    const { length, windowSize, hasChecksum } = parseFrameHeader(this.#bytesAt(at));
    if (sizeHint && this.#bytesAt(at + sizeHint).readUInt32LE() === SKIPPABLE_MAGIC)
      return { end: at + sizeHint, windowSize };
    at += length;
    for (let isLast = false; !isLast; await this.#pause()) {
      const block = parseBlockHeader(this.#bytesAt(at));
      if (block.type === BlockType.Reserved || at >= Math.min(limit, size)) return rest;
      isLast = block.isLast;
      at += BLOCK_HEADER_BYTES + block.storedBytes;
    }
    return { end: Math.min(at + (hasChecksum ? CHECKSUM_BYTES : 0), size), windowSize };
  }

  /**
   * Returns the end of a segment: the frames from `start`, of at least `minBytes`, that one thread decompresses.
   * Returns null if they are unfit for parallel work, because they exceed `maxBytes` or have a large window.
   */
  async segmentEnd(start: number, minBytes: number, maxBytes: number): Promise<number | null> {
    let at = start;
    while (at < Math.min(start + minBytes, this.#file.length)) {
      const { end, windowSize } = await this.#frameAt(at, start + maxBytes);
      if (windowSize > MAX_PARALLEL_WINDOW || end > start + maxBytes) return null;
      at = end;
    }
    return at;
  }

  /** Returns the byte range of the frame that contains `position`. */
  async frameContaining(position: number): Promise<[start: number, end: number]> {
    const starts = this.#starts;
    const size = this.#file.length;
    if (position >= size) return [size, size];
    for (let last = starts.at(-1) as number; last <= position; last = starts.at(-1) as number)
      starts.push((await this.#frameAt(last, size)).end);
    const next = starts.findIndex((start) => start > position);
    return [starts[next - 1] as number, starts[next] as number];
  }
}
