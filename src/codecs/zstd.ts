import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError, IoError, messageOf } from '../errors.js';
import { ZSTD_STEP_BYTES } from '../limits.js';
import { ZSTD_WORKER_URL } from '../paths.js';
import { corruptArchive } from './corrupt.js';
import type { ZstdBuffers, ZstdReply, ZstdRequest } from './zstd-worker.js';

/** libzstd's number for a window over its default limit of 128 MiB. */
const WINDOW_TOO_LARGE = 16;
const IDLE_MILLISECONDS = 1000;

const INPUT_BYTES = 1 << 20;

interface Thread extends ZstdBuffers {
  worker: Worker;
}

/** Threads wait here a moment between streams, so that a folder of small archives does not start one for each. */
const idle = new Map<Thread, NodeJS.Timeout>();

function borrowThread(): Thread {
  for (const [thread, timer] of idle) {
    clearTimeout(timer);
    idle.delete(thread);
    return thread;
  }
  const [input, output] = [INPUT_BYTES, ZSTD_STEP_BYTES].map((bytes) => new Uint8Array(new SharedArrayBuffer(bytes)));
  const buffers = { input, output } as ZstdBuffers;
  // A failure reaches whoever is waiting for a reply; between requests, the next one finds the thread gone.
  return {
    ...buffers,
    worker: new Worker(ZSTD_WORKER_URL, { execArgv: [], workerData: buffers }).on('error', () => {}),
  };
}

function returnThread(thread: Thread): void {
  const retire = (): void => {
    idle.delete(thread);
    void thread.worker.terminate();
  };
  thread.worker.unref();
  idle.set(thread, setTimeout(retire, IDLE_MILLISECONDS).unref());
}

async function ask(worker: Worker, request: ZstdRequest): Promise<ZstdReply> {
  const answered = new AbortController();
  const { signal } = answered;
  try {
    if (worker.threadId < 0) throw new Error('it has ended');
    worker.postMessage(request);
    const ended = once(worker, 'exit', { signal }).then(() => Promise.reject(new Error('it has ended')));
    return (await Promise.race([once(worker, 'message', { signal }), ended]))[0];
  } catch (error) {
    throw new IoError('worker-failed', `the zstd thread failed: ${messageOf(error)}`, { cause: error });
  } finally {
    answered.abort(null);
  }
}

function failure(file: string, error: number): InputError {
  if (error !== WINDOW_TOO_LARGE) return corruptArchive(file, 'zstd', `corrupt (libzstd error ${error})`);
  const advice = 'pipe it through `zstd -dc --long=31` first';
  return new InputError('window-too-large', `its zstd window is over the limit of 128 MiB; ${advice}`, { file });
}

/** Each block is good until the next is asked for. */
export async function* unzstd(name: string, blocks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const thread = borrowThread();
  let reply: ZstdReply | undefined;
  try {
    for await (const block of blocks) {
      for (let taken = 0; taken < block.length; taken += INPUT_BYTES) {
        const input = block.subarray(taken, taken + INPUT_BYTES);
        thread.input.set(input);
        let start = 0;
        do {
          reply = await ask(thread.worker, { isNewStream: !reply, start, end: input.length });
          start += reply.consumed;
          if (reply.error) throw failure(name, reply.error);
          if (reply.produced) yield thread.output.subarray(0, reply.produced);
        } while (start < input.length || (reply.produced === ZSTD_STEP_BYTES && !reply.isAtFrameEnd));
      }
    }
    if (!reply?.isAtFrameEnd) throw corruptArchive(name, 'zstd', 'cut off');
  } finally {
    returnThread(thread);
  }
}
