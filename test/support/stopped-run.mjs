// Runs the library with small chunks, and stops at a chosen step.

import { runTuned } from '../../dist/src/run/run.js';
import { stopAtStep } from './stop-at-step.mjs';

const { options, tuning, ...stop } = JSON.parse(process.argv[2]);
stopAtStep(stop);
try {
  await runTuned({ threads: 1, ...options }, tuning);
} catch (error) {
  console.log(error.code);
  process.exitCode = 1;
}
