import { fstatSync, writeSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { ioFailure } from './failure.js';
import { WriteQueue } from './write-queue.js';

export interface Sink {
  /**
   * The bytes may be reused once this has returned and any promise it gave has settled. Writes `inBackground` may
   * follow one another without that wait; any other must not overlap them.
   */
  write(bytes: Uint8Array, inBackground?: boolean): void | Promise<void>;
}

/** A file to write once, from front to back: staged, or straight to a device. */
export interface WholeFile extends Sink {
  /** A place for other files that `release` is to remove. A device has none. */
  folder?: string;
  /** Does all that can fail for want of space, so that `publish` has only the name left to give. */
  sync?(): Promise<void>;
  publish(): Promise<void>;
  release(): void;
}

export function writeFully(name: string, fd: number, bytes: Uint8Array, position: number | null): void {
  try {
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(fd, bytes, done, bytes.length - done, position === null ? null : position + done);
    }
  } catch (error) {
    throw ioFailure(error, name, 'write');
  }
}

export function isStandardOutput(stream: Writable): boolean {
  return (stream as Partial<typeof process.stdout>).fd === 1;
}

/** Writes to a stream, and leaves it open. */
export class StreamSink implements Sink {
  readonly #stream: Writable;
  readonly #signal: AbortSignal;
  readonly #name: string;
  /** Node's own stream over a redirected standard output overlooks a short write. */
  readonly #file: WriteQueue | undefined;
  /** How to fail each write that is under way. */
  readonly #pending = new Set<(error: unknown) => void>();
  readonly #onError = (error: unknown): void => this.#fail(ioFailure(error, this.#name, 'write'));
  readonly #onClose = (): void => this.#onError(new Error('it was closed'));
  readonly #onAbort = (): void => this.#fail(this.#signal.reason);

  constructor(stream: Writable, signal: AbortSignal, name?: string) {
    // Node pipes each worker's output to the process's, and past ten listeners it would print a warning.
    const maxListeners = stream.getMaxListeners?.();
    stream.setMaxListeners?.(0);
    this.#stream = stream.on('error', this.#onError).on('close', this.#onClose);
    stream.setMaxListeners?.(maxListeners);
    this.#signal = signal;
    this.#name = name ?? (isStandardOutput(stream) ? 'standard output' : 'the output stream');
    this.#file = isStandardOutput(stream) && fstatSync(1).isFile() ? new WriteQueue(this.#name, 1) : undefined;
    signal.addEventListener('abort', this.#onAbort);
  }

  #fail(error: unknown): void {
    for (const reject of this.#pending) reject(error);
  }

  write(bytes: Uint8Array, inBackground = false): void | Promise<void> {
    this.#signal.throwIfAborted();
    if (this.#file) return inBackground ? this.#file.add(bytes, null) : writeFully(this.#name, 1, bytes, null);
    // Other streams may keep what they are given.
    const block = isStandardOutput(this.#stream) ? bytes : Buffer.from(bytes);
    return new Promise((resolve, reject) => {
      this.#pending.add(reject);
      try {
        this.#stream.write(block, (error) => {
          if (error) return this.#onError(error);
          this.#pending.delete(reject);
          resolve();
        });
      } catch (error) {
        this.#onError(error);
      }
    });
  }

  release(): void {
    this.#signal.removeEventListener('abort', this.#onAbort);
    // A stream reports a failed write twice: to the writer, and a moment later as an event.
    setImmediate(() => this.#stream.off('error', this.#onError).off('close', this.#onClose));
  }
}
