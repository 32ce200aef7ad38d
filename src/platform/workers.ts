// The worker threads that this process can have.

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Piscina } from 'piscina';
import { coreModule } from '../engine/module.js';
import { PISCINA_URL, WORKER_URL } from '../paths.js';
import { threadsWithinAddressSpace } from './address-space.js';

/** With the main thread, which is the only one in an app that was bundled without the workers' files. */
export function mostThreads(): number {
  return existsSync(WORKER_URL) && existsSync(PISCINA_URL) ? threadsWithinAddressSpace() : 1;
}

export function startWorkers(count: number): Piscina {
  const Workers: typeof Piscina = createRequire(PISCINA_URL)(fileURLToPath(PISCINA_URL));
  return new Workers({
    filename: fileURLToPath(WORKER_URL),
    workerData: coreModule(),
    minThreads: count,
    maxThreads: count,
    // We keep count of the room ourselves, and surveys take none.
    concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
    stricterFIFO: true,
    // With atomics, a worker holds back each result until it has done all the tasks that it was given.
    atomics: 'disabled',
    recordTiming: false,
    execArgv: [],
  });
}
