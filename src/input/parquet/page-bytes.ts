// A page's bytes, decompressed as they are needed: DuckDB writes pages of up to 100 MB.

import { ByteBuilder, viewOf } from '../../io/byte-builder.js';
import type { BufferPool } from './buffer-pool.js';
import { check } from './errors.js';

export const TOO_FEW_VALUES = 'a page has too few values';
const WRONG_SIZE = 'a page is not of its stated size';
const NO_BYTES: Buffer = Buffer.alloc(0);

/** A page's body as it is in the file. */
export interface CompressedBytes {
  length: number;
  /** Returns fewer bytes at the end of the body. */
  read(offset: number, length: number): Buffer;
  /** If set, supplies the buffer for a page that is decompressed whole. */
  pool?: BufferPool;
}

/** A page of up to this size is read and decompressed whole. */
export const SMALL_PAGE_BYTES = 12 << 20;
/** A larger page comes in blocks of about this size, where its codec allows. Small blocks are soon collected. */
export const BLOCK_BYTES = 512 << 10;

export function* blocksOf(stored: CompressedBytes): Generator<Buffer, undefined> {
  for (let at = 0; at < stored.length; at += BLOCK_BYTES) yield stored.read(at, BLOCK_BYTES);
}

export class PageBytes {
  /** The decompressed bytes at hand. Those before `offset` have been consumed. */
  bytes = NO_BYTES;
  view = viewOf(NO_BYTES);
  offset = 0;
  readonly #blocks: Iterator<Buffer, undefined>;
  #pending: number;

  constructor(blocks: Iterator<Buffer, undefined>, length: number) {
    this.#blocks = blocks;
    this.#pending = length;
  }

  static of(bytes: Buffer): PageBytes {
    return new PageBytes([bytes].values(), bytes.length);
  }

  /** Makes `length` bytes available past `offset`, or all that remain. */
  ensure(length: number): void {
    if (this.offset + length > this.bytes.length && this.#pending) this.#refill(length);
  }

  #refill(length: number): void {
    const unread = this.bytes.subarray(this.offset);
    // Doubling keeps the copying linear.
    const wanted = Math.min(Math.max(length, 2 * unread.length), this.remaining);
    const block = this.#nextBlock();
    this.bytes = unread.length || block.length < wanted ? this.#join(unread, block, wanted) : block;
    this.view = viewOf(this.bytes);
    this.offset = 0;
  }

  /** Each block is copied as it comes, so that a large dictionary is never held twice. */
  #join(unread: Buffer, first: Buffer, wanted: number): Buffer {
    const joined = new ByteBuilder();
    try {
      joined.reserve(Math.min(wanted + BLOCK_BYTES, unread.length + first.length + this.#pending));
    } catch (error) {
      // If the header's size is wrong, draining reports a corrupt page in place of a lack of memory.
      this.drain();
      throw error;
    }
    joined.add(unread);
    joined.add(first);
    while (joined.length < wanted) joined.add(this.#nextBlock());
    return joined.contents;
  }

  #nextBlock(): Buffer {
    const block = this.#blocks.next().value;
    check(block && block.length <= this.#pending, WRONG_SIZE);
    this.#pending -= block.length;
    check(this.#pending || this.#blocks.next().done, WRONG_SIZE);
    return block;
  }

  /** Returns at least `length` bytes from `offset`, without consuming them. */
  peek(length: number): Buffer {
    check(length >= 0 && length <= this.remaining, TOO_FEW_VALUES);
    this.ensure(length);
    return this.bytes.subarray(this.offset);
  }

  take(length: number): Buffer {
    const bytes = this.peek(length).subarray(0, length);
    this.offset += length;
    return bytes;
  }

  get remaining(): number {
    return this.bytes.length - this.offset + this.#pending;
  }

  /** Abandons the rest of the page, and frees its decompressor. */
  close(): void {
    this.#blocks.return?.();
  }

  /** Decompresses the rest of the page, only to validate it. */
  drain(): void {
    while (this.#pending) this.#nextBlock();
  }
}
