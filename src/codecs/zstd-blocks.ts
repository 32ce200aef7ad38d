// The host's side of the WebAssembly module in assembly/zstd/, which turns a frame's blocks into text.

import { MAX_BLOCK_BYTES, WINDOW_PADDING, ZstdError } from '../../assembly/zstd/abi.js';
import { BINARY } from './binary.js';
import type { FrameHeader } from './zstd-frames.js';

interface ZstdExports {
  memory: WebAssembly.Memory;
  blockAddress: WebAssembly.Global;
  frameAddress: WebAssembly.Global;
  frameBytes: WebAssembly.Global;
  allocate(bytes: bigint): number;
  beginFrame(): void;
  setWindow(start: number, length: number, wrapLength: number): void;
  decodeBlock(length: number, out: number, maxLength: number): number;
  addToChecksum(start: number, length: number): void;
  finishChecksum(): number;
}

export class DamagedFrame extends Error {
  readonly reason: ZstdError;

  constructor(reason: ZstdError) {
    super(`zstd error ${reason}`);
    this.reason = reason;
  }
}

export function check(isSound: boolean, reason = ZstdError.Corrupt): void {
  if (!isSound) throw new DamagedFrame(reason);
}

/** An instance reserves gigabytes of addresses, so a thread's decoders share one, and take turns to have their frame in it. */
let shared: ZstdExports | undefined;
let currentDecoder: BlockDecoder | undefined;

function instantiate(): ZstdExports {
  const host = {
    fail: (reason: ZstdError) => check(false, reason),
    failForMemory(): never {
      throw new RangeError('zstd is out of memory');
    },
  };
  const module = new WebAssembly.Module(Buffer.from(BINARY, 'base64'));
  return new WebAssembly.Instance(module, { host }).exports as unknown as ZstdExports;
}

/** Each kind of block is added to the window, and stays in `text` until the next is. The window's memory is never freed. */
export class BlockDecoder {
  /** The most bytes that a block of the current frame may have, compressed or not. */
  maxBlockBytes = 0;
  textLength = 0;
  readonly #exports: ZstdExports;
  #savedFrame: Uint8Array | undefined;
  #hasChecksum = false;
  /** The window is a ring, unless it has room for the whole frame. */
  #window = { start: 0, capacity: 0, length: 0, isRing: false };
  #wrapLength = 0;
  #position = 0;

  constructor() {
    shared ??= instantiate();
    this.#exports = shared;
  }

  #view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, address, length);
  }

  /** Returns the module, with this decoder's frame in it. */
  #enter(): ZstdExports {
    const exports = this.#exports;
    if (currentDecoder === this) return exports;
    const frame = this.#view(exports.frameAddress.value, exports.frameBytes.value);
    if (currentDecoder) currentDecoder.#savedFrame = frame.slice();
    if (this.#savedFrame) frame.set(this.#savedFrame);
    currentDecoder = this;
    return exports;
  }

  beginFrame({ windowSize, contentSize = Number.POSITIVE_INFINITY, hasChecksum }: FrameHeader): void {
    this.maxBlockBytes = Math.min(windowSize, MAX_BLOCK_BYTES);
    const length = Math.min(windowSize + 2 * this.maxBlockBytes + WINDOW_PADDING, contentSize);
    let { start, capacity } = this.#window;
    if (length > capacity) {
      capacity = Math.max(length, 2 * capacity);
      start = this.#exports.allocate(BigInt(capacity + WINDOW_PADDING)) >>> 0;
    }
    this.#window = { start, capacity, length, isRing: length < contentSize };
    this.#hasChecksum = hasChecksum;
    this.#position = this.#wrapLength = 0;
    this.#enter().beginFrame();
  }

  /** Adds the text that `write` puts at an address, and whose length it returns. */
  #add(write: (address: number) => number): void {
    const { start, length, isRing } = this.#window;
    if (isRing && this.#position + this.maxBlockBytes > length)
      [this.#wrapLength, this.#position] = [this.#position, 0];
    this.textLength = write(start + this.#position);
    check(this.textLength <= this.maxBlockBytes);
    if (this.#hasChecksum) this.#enter().addToChecksum(start + this.#position, this.textLength);
    this.#position += this.textLength;
  }

  #room(address: number, length: number): Uint8Array {
    check(address + length <= this.#window.start + this.#window.length, ZstdError.TooMuchText);
    return this.#view(address, length);
  }

  addRaw(bytes: Uint8Array): void {
    this.#add((address) => {
      this.#room(address, bytes.length).set(bytes);
      return bytes.length;
    });
  }

  addRepeated(byte: number, length: number): void {
    this.#add((address) => this.#room(address, length).fill(byte).length);
  }

  addCompressed(bytes: Uint8Array): void {
    this.#add((address) => {
      const exports = this.#enter();
      this.#view(exports.blockAddress.value, bytes.length).set(bytes);
      exports.setWindow(this.#window.start, this.#window.length, this.#wrapLength);
      return exports.decodeBlock(bytes.length, address, this.maxBlockBytes);
    });
  }

  /** The last block's text. The view is valid until any decoder begins a frame. */
  get text(): Uint8Array {
    return this.#view(this.#window.start + this.#position - this.textLength, this.textLength);
  }

  get checksum(): number {
    return this.#enter().finishChecksum() >>> 0;
  }
}
