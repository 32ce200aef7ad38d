// What a piscina worker runs.

import { workerData } from 'node:worker_threads';
import { Core } from '../engine/core.js';
import { type PlainError, toPlainError } from '../errors.js';
import { runTask, type Task, type TaskResult } from './task.js';

export type WorkerReply = TaskResult | { failure: PlainError };

const core = new Core(workerData as WebAssembly.Module);

async function work(task: Task): Promise<WorkerReply> {
  try {
    return await runTask(core, task);
  } catch (error) {
    return { failure: toPlainError(error) };
  }
}

let previous: Promise<unknown> = Promise.resolve();

/** One task at a time, so that the oldest, which the output is waiting for, is done first. */
export default function workInTurn(task: Task): Promise<WorkerReply> {
  const reply = previous.then(() => work(task));
  previous = reply;
  return reply;
}
