// Finds the frames of a zstd file by hopping over their headers (RFC 8878), without unpacking anything.

import { type FileBody, readFully } from '../io/body.js';
import { type Pause, pauseFor } from '../io/pause.js';

/** Where a frame starts: in the file, and in the text. */
export interface Frame {
  stored: number;
  text: number;
}

const MAGIC = 0xfd2fb528;
/** A skippable frame's magic has any last four bits. pzstd puts one with this before each frame, to give its size. */
const SKIPPABLE = 0x184d2a50;
const RUN_BLOCK = 1;
const RESERVED_BLOCK = 3;
/** Each thread that unpacks holds a window, so frames with larger ones are unpacked one at a time. */
const MOST_SHARED_WINDOW = 16 << 20;
const LONGEST_HEADER = 32;
const READ_BYTES = 512;

const isSkippable = (magic: number): boolean => magic >>> 4 === SKIPPABLE >>> 4;

interface FrameHeader {
  length: number;
  window: number;
  hasChecksum: boolean;
}

function parseFrameHeader(bytes: Buffer): FrameHeader {
  const flags = bytes.readUInt8(4);
  const isSingleSegment = Boolean(flags & 0x20);
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
  const sizeStart = 5 + Number(!isSingleSegment) + ((1 << (flags & 3)) >> 1);
  const descriptor = bytes.readUInt8(5);
  const window = isSingleSegment
    ? bytes.readUIntLE(sizeStart, Math.min(sizeBytes, 6))
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  return { length: sizeStart + sizeBytes, window, hasChecksum: Boolean(flags & 4) };
}

export class FrameFinder {
  readonly #file: FileBody;
  readonly #pause: Pause;
  readonly #bytes = Buffer.alloc(READ_BYTES);
  /** Of the frames so far, and of the next. */
  readonly #starts = [0];
  #bytesStart = Number.NEGATIVE_INFINITY;

  /** `file` is the whole of it. */
  constructor(file: FileBody, signal: AbortSignal) {
    this.#file = file;
    this.#pause = pauseFor(signal);
  }

  /** At least a header's length, with zeros past the file's end. */
  #at(position: number): Buffer {
    if (position < this.#bytesStart || position + LONGEST_HEADER > this.#bytesStart + READ_BYTES) {
      const { name, fd, length } = this.#file;
      readFully(name, fd, this.#bytes.fill(0).subarray(0, Math.max(length - position, 0)), position);
      this.#bytesStart = position;
    }
    return this.#bytes.subarray(position - this.#bytesStart);
  }

  /**
   * The frame at `start`, with any skippable ones before it. Where its headers are damaged, or go on past `limit`,
   * it is taken to run to the file's end: only the decoder tells of damage, in its turn.
   */
  async #frameAt(start: number, limit: number): Promise<{ end: number; window: number }> {
    const size = this.#file.length;
    const rest = { end: size, window: 0 };
    let at = start;
    let toldSize = 0;
    for (let bytes = this.#at(at); isSkippable(bytes.readUInt32LE()); bytes = this.#at(at)) {
      toldSize = bytes.readUInt32LE() === SKIPPABLE && bytes.readUInt32LE(4) === 4 ? bytes.readUInt32LE(8) : 0;
      at += 8 + bytes.readUInt32LE(4);
      await this.#pause();
    }
    if (this.#at(at).readUInt32LE() !== MAGIC) return rest;
    const { length, window, hasChecksum } = parseFrameHeader(this.#at(at));
    if (toldSize && this.#at(at + toldSize).readUInt32LE() === SKIPPABLE) return { end: at + toldSize, window };
    at += length;
    for (let isLast = false; !isLast; await this.#pause()) {
      const header = this.#at(at).readUIntLE(0, 3);
      const type = (header >> 1) & 3;
      if (type === RESERVED_BLOCK || at >= Math.min(limit, size)) return rest;
      isLast = Boolean(header & 1);
      at += 3 + (type === RUN_BLOCK ? 1 : header >> 3);
    }
    return { end: Math.min(at + (hasChecksum ? 4 : 0), size), window };
  }

  /**
   * The end of the frames from `start` that hold at least `leastBytes`, for one thread to unpack; or null if they are
   * not worth unpacking beside others, as their end is not within `mostBytes` or their window is large.
   */
  async runEnd(start: number, leastBytes: number, mostBytes: number): Promise<number | null> {
    let at = start;
    while (at < Math.min(start + leastBytes, this.#file.length)) {
      const { end, window } = await this.#frameAt(at, start + mostBytes);
      if (window > MOST_SHARED_WINDOW || end > start + mostBytes) return null;
      at = end;
    }
    return at;
  }

  /** The start of the frame that holds a place in the file, and its end. */
  async frameHolding(place: number): Promise<[start: number, end: number]> {
    const starts = this.#starts;
    const size = this.#file.length;
    if (place >= size) return [size, size];
    for (let last = starts.at(-1) as number; last <= place; last = starts.at(-1) as number)
      starts.push((await this.#frameAt(last, size)).end);
    const next = starts.findIndex((start) => start > place);
    return [starts[next - 1] as number, starts[next] as number];
  }
}
