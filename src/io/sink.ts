import { fstatSync, writeSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { ioFailure } from '../errors.js';

export interface Sink {
  /** The bytes may be reused once this has returned and any promise it gave has settled. */
  write(bytes: Uint8Array): void | Promise<void>;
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

/** Writes to a stream one block at a time, and leaves it open. */
export class StreamSink implements Sink {
  readonly #stream: Writable;
  readonly #signal: AbortSignal;
  readonly #name: string;
  /** Node's own stream over a redirected standard output overlooks a short write. */
  readonly #isFile: boolean;
  #fail: (error: unknown) => void = () => {};
  readonly #onError = (error: unknown): void => this.#fail(ioFailure(error, this.#name, 'write'));
  readonly #onClose = (): void => this.#onError(new Error('it was closed'));
  readonly #onAbort = (): void => this.#fail(this.#signal.reason);

  constructor(stream: Writable, signal: AbortSignal, name?: string) {
    this.#stream = stream.on('error', this.#onError).on('close', this.#onClose);
    this.#signal = signal;
    this.#name = name ?? (isStandardOutput(stream) ? 'standard output' : 'the output stream');
    this.#isFile = isStandardOutput(stream) && fstatSync(1).isFile();
    signal.addEventListener('abort', this.#onAbort);
  }

  write(bytes: Uint8Array): void | Promise<void> {
    this.#signal.throwIfAborted();
    if (this.#isFile) return writeFully(this.#name, 1, bytes, null);
    // Other streams may keep what they are given.
    const block = isStandardOutput(this.#stream) ? bytes : Buffer.from(bytes);
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      try {
        this.#stream.write(block, (error) => (error ? this.#onError(error) : resolve()));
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
