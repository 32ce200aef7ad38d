// Stands in for run/run.ts: the same job, without the search for files before it and the side files after it.

import { asAttackmapError, UsageError } from '../errors.js';
import { WHOLE } from '../input/dataset.js';
import type { InputFile } from '../input/discover.js';
import { takeSource } from '../input/memory-source.js';
import type { RunOptions } from '../options/table.js';
import { resolveSettings } from '../plan/settings.js';
import { guardCallbacks } from '../run/callbacks.js';
import { RunContext } from '../run/context.js';
import { Job } from '../run/job.js';
import { judge, warnAtEnd, writeJobs } from '../run/jobs.js';
import type { Tuning } from '../run/tuning.js';
import { checkBadRecords } from '../run/verdict.js';
import { needsNode } from './absent.js';

export async function runTuned(options: Partial<RunOptions>, tuning: Tuning): Promise<void> {
  let source: InputFile | undefined;
  let context: RunContext | undefined;
  let job: Job | undefined;
  try {
    source = takeSource(options);
    const settings = resolveSettings(options, { source, receiver: tuning.receiver });
    if (settings.shard) throw new UsageError('--shard needs files, which need Node');
    const input = source ?? needsNode();
    const target = { destination: settings.destination, shares: [{ input, range: WHOLE }] };
    const guarded = guardCallbacks(options, tuning, (error) => context?.fail(error));
    context = new RunContext(settings, [target], { inputs: [input] }, guarded, tuning, performance.now());
    job = new Job(target, context);
    await writeJobs([job], context, undefined);
    judge([job], context);
    checkBadRecords(job.totals, settings.maxErrors);
    context.reportProgress(true);
    warnAtEnd([job], job.totals, context);
    context.signal.throwIfAborted();
  } catch (error) {
    throw asAttackmapError(error);
  } finally {
    job?.release();
    source?.given?.stop();
    await context?.close();
  }
}

export async function run(): Promise<never> {
  return needsNode();
}
