// The worker threads that this process can have.

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Piscina } from 'piscina';
import { coreModule } from '../engine/module.js';
import { WORKER_URL } from '../paths.js';
import { threadsWithinAddressSpace } from './address-space.js';

/** With the main thread, which is the only one in an app that was bundled without the workers' files. */
export function mostThreads(): number {
  return existsSync(WORKER_URL) ? threadsWithinAddressSpace() : 1;
}

export function startWorkers(count: number): Piscina {
  // piscina finds its own worker by `__dirname` and has native addons, so it is hidden from an app's bundler.
  const Pool: typeof Piscina = createRequire(WORKER_URL)('piscina');
  return new Pool({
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
