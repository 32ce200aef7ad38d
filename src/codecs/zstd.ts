// Decompresses a zstd stream on a thread of its own, straight into shared pages.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { copyBytes, nextTurn } from '#platform';
import { ZstdError } from '../../assembly/zstd/abi.js';
import { fromPlainError, InputError, workerFailure } from '../errors.js';
import { sliceBody, sliceParts, type TextBody } from '../io/body.js';
import { PAGE_BYTES, releasePage, takePage } from '../io/shared-pages.js';
import { ZSTD_WORKER_URL } from '../paths.js';
import { formatCount } from '../text.js';
import { corruptArchive } from './errors.js';
import { ZstdDecoder, type ZstdStep } from './zstd-decoder.js';
import type { FrameOffsets } from './zstd-frames.js';
import { fillPages, type ZstdRequest } from './zstd-pages.js';
import type { ZstdReply } from './zstd-worker.js';

const IDLE_MILLISECONDS = 1000;
/** The thread runs little JavaScript, and by default it would reserve hundreds of megabytes of addresses for that. */
const resourceLimits = { codeRangeSizeMb: 16 };
/** A step is long enough to keep its thread busy while the main thread solves a chunk. */
export const PAGES_PER_STEP = 4;

/** Threads are kept briefly between streams, so that a folder of small archives does not start one for each. */
const idleThreads = new Map<Worker, NodeJS.Timeout>();

function acquireThread(): Worker {
  for (const [worker, timer] of idleThreads) {
    clearTimeout(timer);
    idleThreads.delete(worker);
    return worker;
  }
  // `sendRequest` reports errors: as they happen, or at the next request if the thread was idle.
  return new Worker(ZSTD_WORKER_URL, { execArgv: [], resourceLimits }).on('error', () => {});
}

function releaseThread(worker: Worker): void {
  const retire = (): void => {
    idleThreads.delete(worker);
    void worker.terminate();
  };
  worker.unref();
  if (worker.threadId >= 0) idleThreads.set(worker, setTimeout(retire, IDLE_MILLISECONDS).unref());
}

async function sendRequest(worker: Worker, request: ZstdRequest): Promise<ZstdStep> {
  const answered = new AbortController();
  const { signal } = answered;
  let reply: ZstdReply;
  try {
    if (worker.threadId < 0) throw new Error('it has ended');
    worker.postMessage(request);
    const ended = once(worker, 'exit', { signal }).then(() => Promise.reject(new Error('it has ended')));
    [reply] = await Promise.race([once(worker, 'message', { signal }), ended]);
  } catch (error) {
    throw workerFailure('the zstd thread', error);
  } finally {
    answered.abort(null);
  }
  if ('failure' in reply) throw fromPlainError(reply.failure);
  return reply;
}

interface Decompressor {
  step(request: ZstdRequest): Promise<ZstdStep>;
  release(): void;
}

/** A decoder's memory is never freed, so decoders are reused. */
const idleDecoders: ZstdDecoder[] = [];

/** Uses a worker thread, or this thread in an app that was bundled without the worker's file. */
function acquireDecompressor(): Decompressor {
  if (existsSync(ZSTD_WORKER_URL)) {
    const worker = acquireThread();
    return { step: (request) => sendRequest(worker, request), release: () => releaseThread(worker) };
  }
  const decoder = idleDecoders.pop() ?? new ZstdDecoder();
  return {
    step: (request) => nextTurn().then(() => fillPages(decoder, request)),
    release: () => void idleDecoders.push(decoder),
  };
}

function toInputError(file: string, error: ZstdError, frameStart: number): InputError {
  if (error === ZstdError.CutOff)
    return corruptArchive(file, 'zstd', `cut off in the frame at byte ${formatCount(frameStart)}`);
  if (error === ZstdError.NeedsDictionary) {
    const cause = `it was packed with a zstd dictionary; pipe it in with \`zstd -dc -D DICTIONARY FILE | attackmap run\``;
    return new InputError('corrupt-archive', cause, { file });
  }
  const reason = `corrupt in the frame at byte ${formatCount(frameStart)} (zstd error ${error})`;
  if (error !== ZstdError.WindowTooLarge) return corruptArchive(file, 'zstd', reason);
  const advice = 'pipe it through `zstd -dc --long=31` first';
  return new InputError('window-too-large', `its zstd window is over the limit of 128 MiB; ${advice}`, { file });
}

export interface DecompressedStep {
  /** Slices of shared pages, which the receiver must release. */
  blocks: Uint8Array[];
  /** The offset in the archive up to which it has been consumed. */
  stored: number;
  /** The last frame boundary that the step passed. Its `text` is relative to the first block. */
  frame: FrameOffsets | undefined;
}

/** `inputs` are the archive's bytes from the offset `stored`, at which a frame must start. */
export async function* decompressFrames(
  name: string,
  inputs: AsyncIterable<TextBody> | TextBody[],
  stored = 0,
): AsyncGenerator<DecompressedStep, void> {
  const decompressor = acquireDecompressor();
  let frameStart = stored;
  let step: ZstdStep | undefined;
  try {
    for await (let input of inputs) {
      do {
        const pages = Array.from({ length: PAGES_PER_STEP }, takePage);
        step = await decompressor.step({ isNewStream: !step, input, pages });
        const { consumed, produced, frameEnd, error } = step;
        const blocks = sliceParts(pages, 0, produced).parts;
        pages.slice(blocks.length).forEach(releasePage);
        const frame = frameEnd && { stored: stored + frameEnd.consumed, text: frameEnd.produced };
        frameStart = frame?.stored ?? frameStart;
        stored += consumed;
        input = sliceBody(input, consumed, input.length);
        yield { blocks, stored, frame };
        if (error) throw toInputError(name, error, frameStart);
      } while (input.length || step.produced === PAGES_PER_STEP * PAGE_BYTES);
    }
    if (step && !step.isAtFrameEnd) throw toInputError(name, ZstdError.CutOff, frameStart);
  } finally {
    decompressor.release();
  }
}

/** Yields each block, and releases its page when the next is asked for or the iteration ends. */
export function* yieldAndRelease(blocks: Uint8Array[]): Iterable<Uint8Array> {
  try {
    for (let block = blocks[0]; block; block = blocks[0]) {
      yield block;
      releasePage(blocks.shift() as Uint8Array);
    }
  } finally {
    blocks.forEach(releasePage);
  }
}

async function* copyToPages(blocks: AsyncIterable<Uint8Array>): AsyncIterable<TextBody> {
  const page = takePage();
  try {
    for await (const block of blocks) {
      for (let taken = 0; taken < block.length; taken += PAGE_BYTES) {
        const bytes = block.subarray(taken, taken + PAGE_BYTES);
        copyBytes(bytes, page);
        yield sliceParts([page], 0, bytes.length);
      }
    }
  } finally {
    releasePage(page);
  }
}

/** Each block is valid until the next is asked for. */
export async function* decompressZstd(name: string, compressed: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  for await (const { blocks } of decompressFrames(name, copyToPages(compressed))) yield* yieldAndRelease(blocks);
}
