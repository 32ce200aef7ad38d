// Loaded into a run with --require. It writes the processor seconds of each of its threads to descriptor 3. Linux only.
const { readdirSync, readFileSync, writeSync } = require('node:fs');
const { isMainThread, Worker } = require('node:worker_threads');

const seconds = new Map();

function look() {
  for (const thread of readdirSync('/proc/self/task')) {
    try {
      seconds.set(thread, Number.parseInt(readFileSync(`/proc/self/task/${thread}/schedstat`, 'utf8'), 10) / 1e9);
    } catch {
      // It has just ended, and was looked at before that.
    }
  }
}

if (isMainThread) {
  // A thread's time goes with it.
  const { terminate } = Worker.prototype;
  let lookedAt = Number.NEGATIVE_INFINITY;
  Worker.prototype.terminate = function () {
    if (performance.now() - lookedAt > 50) {
      look();
      lookedAt = performance.now();
    }
    return terminate.call(this);
  };
  process.on('exit', () => {
    look();
    writeSync(3, JSON.stringify([...seconds.values()]));
  });
}
