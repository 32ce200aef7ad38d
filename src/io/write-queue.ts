import { writev } from 'node:fs';
import { promisify } from 'node:util';
import { sliceParts } from './body.js';
import { wrapIoError } from './errors.js';

interface Block {
  bytes: Uint8Array;
  position: number | null;
}

/** Writes to a file in order on libuv's thread pool, so that the caller does not wait for the kernel. */
export class WriteQueue {
  readonly #name: string;
  readonly #fd: number;
  readonly #waiting: Block[] = [];
  /** Settles when all blocks so far have been written. After a failure, every later block fails too. */
  written: Promise<void> = Promise.resolve();

  constructor(name: string, fd: number) {
    this.#name = name;
    this.#fd = fd;
  }

  /** `position` must be the end of the previous block, or null to use the descriptor's own offset. */
  add(bytes: Uint8Array, position: number | null): Promise<void> {
    const block = { bytes, position };
    this.#waiting.push(block);
    this.written = this.written.then(() => (this.#waiting[0] === block ? this.#writeBatch(position) : undefined));
    return this.written;
  }

  /**
   * Writes half of the waiting blocks at once, since a write can start only when the busy main thread yields. Taking
   * them all would make a slow disk and the solvers wait for each other in turn.
   */
  async #writeBatch(position: number | null): Promise<void> {
    const blocks = this.#waiting.splice(0, 1 + (this.#waiting.length >> 1)).map(({ bytes }) => bytes);
    const length = blocks.reduce((sum, block) => sum + block.length, 0);
    try {
      for (let done = 0; done < length; ) {
        const at = position === null ? undefined : position + done;
        done += (await promisify(writev)(this.#fd, sliceParts(blocks, done, length).parts, at)).bytesWritten;
      }
    } catch (error) {
      throw wrapIoError(error, this.#name, 'write');
    }
  }
}
