import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Piscina } from 'piscina';
import { coreModule } from '../engine/module.js';
import { PISCINA_URL, WORKER_URL } from '../paths.js';
import { threadsWithinAddressSpace } from './address-space.js';

/** The limit on threads, counting the main one. It is 1 in an app that was bundled without the workers' files. */
export function maxThreads(): number {
  return existsSync(WORKER_URL) && existsSync(PISCINA_URL) ? threadsWithinAddressSpace() : 1;
}

/**
 * piscina makes a new view of every worker for each task, which with many workers takes a tenth of the main thread. A
 * view has only getters, so the first can serve for good. Its one symbol leads to the worker's record.
 */
function keepView(view: Record<symbol, object>): void {
  for (const key of Object.getOwnPropertySymbols(view)) Object.defineProperty(view[key], 'interface', { value: view });
}

export function startWorkers(count: number): Piscina {
  // piscina finds its own worker by `__dirname` and has native addons, so it is hidden from an app's bundler.
  const Pool: typeof Piscina = createRequire(PISCINA_URL)(fileURLToPath(PISCINA_URL));
  const pool = new Pool({
    filename: fileURLToPath(WORKER_URL),
    workerData: coreModule(),
    minThreads: count,
    maxThreads: count,
    // The caller limits each worker's chunks itself, and does not count prescans.
    concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
    stricterFIFO: true,
    // With atomics, a worker holds back each result until it has done all the tasks that it was given.
    atomics: 'disabled',
    recordTiming: false,
    execArgv: [],
  });
  return pool.on('workerCreate', keepView);
}
