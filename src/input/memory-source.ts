// Inputs that a program gives in place of a path.

import type { Readable } from 'node:stream';
import { toUtf8 } from '../engine/utf8.js';
import { UsageError } from '../errors.js';
import type { Boards, Data, WebStream } from '../schema/sources.js';
import type { InputFile } from './input-file.js';
import { MEMORY_INPUT_NAMES } from './names.js';
import type { IteratorStep, MemorySource } from './sources.js';
import { type ByteStream, STREAM_BLOCK_BYTES } from './streams.js';

type Whole = string | ArrayBufferView | ArrayBufferLike;

const hasMethod = (value: unknown, name: PropertyKey): boolean =>
  typeof (value as Record<PropertyKey, unknown> | undefined)?.[name] === 'function';

function isAsync(value: unknown): value is AsyncIterable<unknown> {
  return hasMethod(value, Symbol.asyncIterator);
}

function isBoards(value: unknown): value is Boards {
  return typeof value === 'object' && !isWhole(value) && (hasMethod(value, Symbol.iterator) || isAsync(value));
}

/** `instanceof` would fail for a buffer that another frame or a test runner's sandbox made. */
const isBuffer = (value: unknown): value is ArrayBufferLike =>
  /^\[object (?:Shared)?ArrayBuffer\]$/.test(Object.prototype.toString.call(value));

function isWhole(value: unknown): value is Whole {
  return typeof value === 'string' || ArrayBuffer.isView(value) || isBuffer(value);
}

const isWebStream = (value: unknown): value is WebStream => hasMethod(value, 'getReader');

function isData(value: unknown): value is Data {
  return isWhole(value) || isAsync(value) || isWebStream(value) || hasMethod(value, 'stream');
}

/** The members that a Node stream has and other iterables may lack. A server's request also has a `method`. */
type Extras = Partial<Pick<Readable, 'destroy' | 'iterator' | 'on' | 'resume'>> & { method?: unknown };

function readerOf(source: Boards | Exclude<Data, Whole> | Whole[]): Omit<MemorySource, 'option'> {
  if (isWebStream(source)) {
    if (source.locked) throw new UsageError('the stream is locked: something else is reading it, or has read it');
    const reader = source.getReader();
    return { isAsync: true, next: () => reader.read(), stop: () => reader.cancel() };
  }
  if (!isAsync(source) && !(Symbol.iterator in source)) return readerOf(source.stream());
  const extras = source as Extras;
  // An error reaches the reader through the iterator.
  extras.on?.('error', () => {});
  // Destroying a request would cut off its reply, so the rest of it is read and dropped.
  const ofRequest = extras.method ? extras.iterator?.({ destroyOnReturn: false }) : undefined;
  const iterator =
    ofRequest ?? (isAsync(source) ? source[Symbol.asyncIterator]() : (source as Iterable<unknown>)[Symbol.iterator]());
  const stop = async (): Promise<void> => {
    if (extras.destroy && !ofRequest) extras.destroy();
    else await iterator.return?.();
    if (ofRequest) extras.resume?.();
  };
  return { isAsync: isAsync(source), next: () => iterator.next(), stop };
}

/**
 * Takes hold of the source at once, since `readline` drops earlier lines and a stream's error would end the process.
 */
export function memoryInput(source: { data: Data } | { boards: Boards }): InputFile {
  const option = 'boards' in source ? 'boards' : 'data';
  const reader = readerOf('boards' in source ? source.boards : isWhole(source.data) ? [source.data] : source.data);
  let isStopped = false;
  const stop = (): void => {
    if (!isStopped) Promise.resolve(reader.stop()).catch(() => {});
    isStopped = true;
  };
  const memorySource: MemorySource = { ...reader, option, stop };
  return { path: MEMORY_INPUT_NAMES[option], relativePath: option, size: null, identity: null, memorySource };
}

/** Takes the source from options that are not yet checked, so that the caller can stop it even if they are refused. */
export function takeSource(options: { boards?: unknown; data?: unknown } | undefined): InputFile | undefined {
  const { boards, data } = options ?? {};
  return isBoards(boards) ? memoryInput({ boards }) : isData(data) ? memoryInput({ data }) : undefined;
}

function bytesOf(piece: unknown): Uint8Array {
  if (ArrayBuffer.isView(piece)) return new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength);
  if (isBuffer(piece)) return new Uint8Array(piece);
  throw new UsageError('the stream in data must give text or bytes, and it gave something else');
}

export function streamOf(pieces: MemorySource, encoding = 'utf-8'): ByteStream {
  let endRead: ((reason: unknown) => void) | undefined;
  let isStopped = false;
  const read = (): Promise<IteratorStep> =>
    new Promise((resolve, reject) => {
      endRead = reject;
      if (isStopped) reject(new Error('it was closed'));
      else Promise.resolve(pieces.next()).then(resolve, reject);
    });
  return {
    async *[Symbol.asyncIterator]() {
      // A piece of text may end in the first half of a surrogate pair.
      let half = '';
      for (let step = await read(); !step.done; step = await read()) {
        const piece = typeof step.value === 'string' ? step.value : bytesOf(step.value);
        if (typeof piece === 'string' && encoding !== 'utf-8')
          throw new UsageError('the option encoding applies to bytes, and data is text already');
        for (let at = 0; at < piece.length; at += STREAM_BLOCK_BYTES) {
          if (typeof piece === 'string') {
            const text = half + piece.slice(at, at + STREAM_BLOCK_BYTES);
            half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
            yield toUtf8(half ? text.slice(0, -1) : text);
          } else yield piece.subarray(at, at + STREAM_BLOCK_BYTES);
        }
      }
      yield toUtf8(half);
    },
    destroy(reason) {
      endRead?.(reason);
      pieces.stop();
      isStopped = true;
    },
  };
}
