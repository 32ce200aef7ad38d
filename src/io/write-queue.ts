import { writev } from 'node:fs';
import { promisify } from 'node:util';
import { sliceParts } from './body.js';
import { ioFailure } from './failure.js';

interface Block {
  bytes: Uint8Array;
  position: number | null;
}

/** Writes to a file in order on the system's threads, so that the caller does not wait for the kernel. */
export class WriteQueue {
  readonly #name: string;
  readonly #fd: number;
  readonly #waiting: Block[] = [];
  /** When all blocks so far have been written. After a failure, every later block fails too. */
  written: Promise<void> = Promise.resolve();

  constructor(name: string, fd: number) {
    this.#name = name;
    this.#fd = fd;
  }

  /** `position` is where the block before it ended, or null for the descriptor's own. */
  add(bytes: Uint8Array, position: number | null): Promise<void> {
    const block = { bytes, position };
    this.#waiting.push(block);
    this.written = this.written.then(() => (this.#waiting[0] === block ? this.#writeBatch(position) : undefined));
    return this.written;
  }

  /**
   * A write can start only when the busy main thread has a turn, so it takes several blocks. If it took them all, a
   * slow disk and the solvers would take turns to wait for each other.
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
      throw ioFailure(error, this.#name, 'write');
    }
  }
}
