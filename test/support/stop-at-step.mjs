// Makes a process signal itself at a chosen change to the disk, so that a test can stop it at an exact point.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/**
 * Steps are writes to files and renames, counted from 1. With `renameTo`, only renames to a path that ends so count.
 * The signal comes before the step, or with `isAfter` just after it.
 */
export function stopAtStep({ step = 1, signal, renameTo, isAfter = false }) {
  const { writeSync } = fs;
  let steps = 0;
  const stop = () => {
    writeSync(1, 'stopping\n');
    process.kill(process.pid, signal);
  };
  const watch = (name, counts) => {
    const original = fs[name];
    fs[name] = (...args) => {
      const isDue = counts(...args) && ++steps === step;
      if (isDue && !isAfter) stop();
      const result = original(...args);
      if (isDue && isAfter) stop();
      return result;
    };
  };
  watch('writeSync', (fd) => !renameTo && fd > 2);
  watch('renameSync', (_, to) => to.endsWith(renameTo ?? ''));
  syncBuiltinESMExports();
}

// As `node --import`, before the command.
if (process.env.STOP_AT_STEP) stopAtStep(JSON.parse(process.env.STOP_AT_STEP));
