// What a piscina worker runs.

import { workerData } from 'node:worker_threads';
import { type PlainError, toPlainError } from '../errors.js';
import { Core } from '../wasm/core.js';
import { runTask, type Task, type TaskResult } from './task.js';

export type WorkerReply = TaskResult | { failure: PlainError };

const core = new Core(workerData as WebAssembly.Module);

export default async function work(task: Task): Promise<WorkerReply> {
  try {
    return await runTask(core, task);
  } catch (error) {
    return { failure: toPlainError(error) };
  }
}
