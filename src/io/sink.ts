import { fstatSync, writeSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { wrapIoError } from './errors.js';
import { WriteQueue } from './write-queue.js';

export interface Sink {
  /**
   * The caller may reuse the bytes once the call has returned and its promise, if any, has settled. Writes
   * `inBackground` may be queued without that wait, but no other write may overlap them.
   */
  write(bytes: Uint8Array, inBackground?: boolean): void | Promise<void>;
}

/** An output that is written once, sequentially: a staged file or a device. */
export interface AtomicFile extends Sink {
  /** A folder for temporary files, which `release` removes. A device has none. */
  folder?: string;
  /** Does all that can fail for lack of space, so that `publish` has only to rename the file. */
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
    throw wrapIoError(error, name, 'write');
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
  /** Set for standard output that is redirected to a file, where Node's own stream ignores short writes. */
  readonly #file: WriteQueue | undefined;
  /** The `reject` function of each write in progress. */
  readonly #pending = new Set<(error: unknown) => void>();
  readonly #onError = (error: unknown): void => this.#fail(wrapIoError(error, this.#name, 'write'));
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
    // A stream other than standard output may keep its chunks, so it gets a copy.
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
