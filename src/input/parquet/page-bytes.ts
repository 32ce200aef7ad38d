// A page's bytes, unpacked as they are needed: DuckDB makes pages of up to 100 MB.

import { ByteList, viewOf } from '../../parquet/bytes.js';
import type { BufferPool } from './buffer-pool.js';
import { check } from './errors.js';

export const TOO_FEW_VALUES = 'a page has too few values';
const WRONG_SIZE = 'a page is not of its stated size';
const NO_BYTES: Buffer = Buffer.alloc(0);

/** Bytes as they are in the file. */
export interface CompressedBytes {
  length: number;
  /** Gives fewer at the end. */
  read(offset: number, length: number): Buffer;
  /** Where to get a buffer for all that they unpack to, if not afresh. */
  pool?: BufferPool;
}

/** A page of up to this size is read and unpacked in one go. */
export const SMALL_PAGE_BYTES = 12 << 20;
/** A larger one comes in blocks of about this size, where its codec allows. Small blocks are soon collected. */
export const BLOCK_BYTES = 512 << 10;

export function* blocksOf(stored: CompressedBytes): Generator<Buffer, undefined> {
  for (let at = 0; at < stored.length; at += BLOCK_BYTES) yield stored.read(at, BLOCK_BYTES);
}

export class PageBytes {
  /** What has been unpacked. The bytes before `offset` are used up. */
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

  /** Has `length` bytes past `offset` at hand, or all that are left. */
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
    const joined = new ByteList();
    try {
      joined.reserve(Math.min(wanted + BLOCK_BYTES, unread.length + first.length + this.#pending));
    } catch (error) {
      // A size that is false is the file's fault, not the memory's.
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

  /** The bytes from `offset`: at least `length` of them. */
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

  /** Gives up on what is left. */
  close(): void {
    this.#blocks.return?.();
  }

  /** Checks what is left unread. */
  drain(): void {
    while (this.#pending) this.#nextBlock();
  }
}
