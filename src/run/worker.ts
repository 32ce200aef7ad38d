// The entry point of a piscina worker.

import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Core } from '../engine/core.js';
import { AbortError, type PlainError, toPlainError } from '../errors.js';
import { type Prescan, type PrescanTask, prescan } from '../input/prescan.js';
import { type Batch, type BatchResult, runExclusive, solveBatch } from './solve-chunk.js';

export type WorkerTask = { id: number; batch: Batch } | { prescan: PrescanTask };
export type WorkerReply = { result: BatchResult | Prescan } | { failure: PlainError };

/** Results from the middle of a chunk. The answer on `port` says whether to carry on. */
export interface FlushMessage {
  id: number;
  result: BatchResult;
  port: MessagePort;
}

const core = new Core(workerData as WebAssembly.Module);

async function flush(id: number, result: BatchResult): Promise<void> {
  const { port1, port2: port } = new MessageChannel();
  parentPort?.postMessage({ id, result, port } satisfies FlushMessage, [port]);
  const [continues] = await once(port1, 'message');
  port1.close();
  if (!continues) throw new AbortError();
}

function work(task: WorkerTask): Prescan | Promise<BatchResult> {
  return 'prescan' in task ? prescan(core, task.prescan) : solveBatch(core, task.batch, (part) => flush(task.id, part));
}

export default function runTask(task: WorkerTask): Promise<WorkerReply> {
  return runExclusive<BatchResult | Prescan>(core, () => work(task)).then(
    (result) => ({ result }),
    (error) => ({ failure: toPlainError(error) }),
  );
}
