import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError, IoError, messageOf } from '../errors.js';
import { ZSTD_WORKER_URL } from '../paths.js';
import { corruptArchive } from './decode.js';
import type { ZstdReply, ZstdRequest } from './zstd-worker.js';

/** libzstd's number for a window over its default limit of 128 MiB. */
const WINDOW_TOO_LARGE = 16;
const IDLE_MILLISECONDS = 1000;

/** Threads wait here a moment between streams, so that a folder of small archives does not start one for each. */
const idle = new Map<Worker, NodeJS.Timeout>();

function borrowThread(): Worker {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  // A failure reaches whoever is waiting for a reply; between requests, the next one finds the thread gone.
  return new Worker(ZSTD_WORKER_URL, { execArgv: [] }).on('error', () => {});
}

function returnThread(worker: Worker): void {
  const retire = (): void => {
    idle.delete(worker);
    void worker.terminate();
  };
  worker.unref();
  idle.set(worker, setTimeout(retire, IDLE_MILLISECONDS).unref());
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

export async function* unzstd(name: string, blocks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const worker = borrowThread();
  let reply: ZstdReply | undefined;
  try {
    for await (const block of blocks) {
      let input: Uint8Array | undefined = block;
      do {
        reply = await ask(worker, { isNewStream: !reply, input });
        input = undefined;
        if (reply.error) throw failure(name, reply.error);
        if (reply.output.length) yield reply.output;
      } while (!reply.needsInput);
    }
    if (!reply?.isAtFrameEnd) throw corruptArchive(name, 'zstd', 'cut off');
  } finally {
    returnThread(worker);
  }
}
