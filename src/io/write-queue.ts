import { writev } from 'node:fs';
import { promisify } from 'node:util';
import { sliceParts } from './body.js';
import { ioFailure } from './failure.js';

/** Writes to a file in order on the system's threads, so that the caller does not wait for the kernel. */
export class WriteQueue {
  readonly #name: string;
  readonly #fd: number;
  /** The blocks that will go out together, once the write under way has ended. */
  #waiting: Uint8Array[] | undefined;
  /** When all blocks so far have been written. After a failure, every later block fails too. */
  written: Promise<void> = Promise.resolve();

  constructor(name: string, fd: number) {
    this.#name = name;
    this.#fd = fd;
  }

  /** `position` is where the block before it ended, or null for the descriptor's own. */
  add(bytes: Uint8Array, position: number | null): Promise<void> {
    if (this.#waiting) {
      this.#waiting.push(bytes);
    } else {
      const blocks = [bytes];
      this.#waiting = blocks;
      this.written = this.written.then(() => this.#write(blocks, position));
    }
    return this.written;
  }

  async #write(blocks: Uint8Array[], position: number | null): Promise<void> {
    this.#waiting = undefined;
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
