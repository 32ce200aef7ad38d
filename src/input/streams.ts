// The sources of inputs that can only be read from their start.

import { decode } from '../codecs/decode.js';
import { wrapIoError } from '../io/errors.js';
import type { Hints } from './layout.js';
import type { Source } from './sources.js';
import { StreamSource } from './stream-source.js';

export const STREAM_BLOCK_BYTES = 1 << 20;

/** A Node stream, or anything made to look like one. */
export interface ByteStream extends AsyncIterable<Uint8Array> {
  /** Releases the input, and ends a read that is waiting. */
  destroy(reason?: Error): unknown;
  on?(event: 'error', listener: () => void): unknown;
}

interface StreamOptions {
  hints: Hints;
  signal: AbortSignal;
}

export function streamSource(name: string, stream: ByteStream, { signal, hints }: StreamOptions): Source {
  let storedBytes = 0;
  const abort = (): void => void stream.destroy(signal.reason);
  async function* blocks(): AsyncIterable<Uint8Array> {
    try {
      signal.throwIfAborted();
      for await (const block of stream) {
        storedBytes += block.length;
        yield block;
      }
    } catch (error) {
      throw signal.aborted ? signal.reason : wrapIoError(error, name, 'read');
    }
  }
  // An error reaches the reader through `blocks`.
  stream.on?.('error', () => {});
  signal.addEventListener('abort', abort);
  const stop = (): void => {
    signal.removeEventListener('abort', abort);
    stream.destroy();
  };
  return new StreamSource({ blocks: decode(name, blocks(), hints.encoding), storedBytes: () => storedBytes, stop });
}
