// The sources of inputs that can only be read from their start.

import { constants, createReadStream, fstatSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { decode, decodeAs } from '../codecs/decode.js';
import type { ZipEntry } from '../codecs/zip.js';
import { readBody } from '../io/body.js';
import { ioFailure } from '../io/failure.js';
import { STANDARD_INPUT } from './discover.js';
import type { Hints } from './layout.js';
import type { Source } from './sources.js';
import { StreamSource } from './stream-source.js';

const STREAM_BLOCK_BYTES = 1 << 20;

interface StreamOptions {
  hints: Hints;
  signal: AbortSignal;
}

export function streamSource(name: string, stream: Readable, { signal, hints }: StreamOptions): Source {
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
      throw signal.aborted ? signal.reason : ioFailure(error, name, 'read');
    }
  }
  // Whoever is reading hears of an error through `blocks`.
  stream.on('error', () => {});
  signal.addEventListener('abort', abort);
  const stop = (): void => {
    signal.removeEventListener('abort', abort);
    stream.destroy();
  };
  return new StreamSource({ blocks: decode(name, blocks(), hints.encoding), storedBytes: () => storedBytes, stop });
}

/** The text of a source once more, decoded. */
export function decodedSource(source: Source, encoding: string, onClose: () => void): Source {
  let read = 0;
  async function* blocks(): AsyncIterable<Uint8Array> {
    for (;;) {
      const block = readBody(source.body(read, await source.reach(read + STREAM_BLOCK_BYTES)));
      if (!block.length) return;
      read += block.length;
      source.drop(read);
      yield block;
    }
  }
  const stop = (): void => {
    source.close();
    onClose();
  };
  return new StreamSource({
    blocks: decodeAs(blocks(), encoding),
    storedBytes: () => source.storedBytesAt(read),
    stop,
  });
}

export function fileStream(fd: number, size = STREAM_BLOCK_BYTES): Readable {
  return createReadStream('', { fd, autoClose: fd !== 0, highWaterMark: Math.min(size + 1, STREAM_BLOCK_BYTES) });
}

export async function entrySource(path: string, entry: ZipEntry, { hints }: StreamOptions): Promise<Source> {
  const { readZipEntry } = await import('../codecs/zip.js');
  let storedBytes = 0;
  const blocks = readZipEntry(entry, path, (bytes) => {
    storedBytes = bytes;
  });
  return new StreamSource({ blocks: decode(path, blocks, hints.encoding), storedBytes: () => storedBytes });
}

/** A pipe is read without blocking, so that no thread is stuck on it when the run is interrupted. */
export async function deviceStream(path: string): Promise<Readable> {
  if (path === STANDARD_INPUT) return fstatSync(0).isFile() ? fileStream(0) : process.stdin;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return fstatSync(fd).isFIFO() ? new (await import('node:net')).Socket({ fd, writable: false }) : fileStream(fd);
}
