// Does one shard of a queued job as a worker would, with no server, and stops at a chosen step.

import { Root } from '../../dist/src/commands/queue/root.js';
import { runShard } from '../../dist/src/commands/queue/shard.js';
import { stopAtStep } from './stop-at-step.mjs';

const { job, root, tuning, ...stop } = JSON.parse(process.argv[2]);
stopAtStep(stop);
await runShard(job, { root: new Root(root), threads: 1, tuning, signal: new AbortController().signal }).catch((error) =>
  console.log(error.code),
);
