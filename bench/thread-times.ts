// Loaded into a run with --require, this writes each thread's processor seconds to standard error. Linux only.
import { readdirSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';

const seconds = new Map<string, number>();

function readTimes(): void {
  for (const thread of readdirSync('/proc/self/task')) {
    try {
      seconds.set(thread, Number.parseInt(readFileSync(`/proc/self/task/${thread}/schedstat`, 'utf8'), 10) / 1e9);
    } catch {
      // The thread has just ended, and its time was read before that.
    }
  }
}

if (isMainThread) {
  // A thread's entry in /proc goes when it ends, so the times are read before workers are terminated.
  const { terminate } = Worker.prototype;
  let readAt = Number.NEGATIVE_INFINITY;
  Worker.prototype.terminate = function () {
    if (performance.now() - readAt > 50) {
      readTimes();
      readAt = performance.now();
    }
    return terminate.call(this);
  };
  process.on('exit', () => {
    readTimes();
    writeSync(2, JSON.stringify([...seconds.values()]));
  });
}
