// The entry point of a piscina worker.

import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Core } from '../engine/core.js';
import { AbortError, type PlainError, toPlainError } from '../errors.js';
import { type Survey, type SurveyTask, survey } from '../input/prescan.js';
import { type Batch, type BatchResult, inTurn, solveBatch } from './solve-chunk.js';

export type WorkerTask = { id: number; batch: Batch } | { survey: SurveyTask };
export type WorkerReply = { result: BatchResult | Survey } | { failure: PlainError };

/** Results from the middle of a chunk. The answer on `port` says whether to carry on. */
export interface HandOverMessage {
  id: number;
  result: BatchResult;
  port: MessagePort;
}

const core = new Core(workerData as WebAssembly.Module);

async function handOver(id: number, result: BatchResult): Promise<void> {
  const { port1, port2: port } = new MessageChannel();
  parentPort?.postMessage({ id, result, port } satisfies HandOverMessage, [port]);
  const [carriesOn] = await once(port1, 'message');
  port1.close();
  if (!carriesOn) throw new AbortError();
}

function work(task: WorkerTask): Survey | Promise<BatchResult> {
  return 'survey' in task ? survey(core, task.survey) : solveBatch(core, task.batch, (part) => handOver(task.id, part));
}

export default function workInTurn(task: WorkerTask): Promise<WorkerReply> {
  return inTurn<BatchResult | Survey>(core, () => work(task)).then(
    (result) => ({ result }),
    (error) => ({ failure: toPlainError(error) }),
  );
}
