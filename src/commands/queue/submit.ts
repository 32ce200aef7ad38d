// Puts a job's shards on the queue.

import { randomBytes } from 'node:crypto';
import type { Job } from 'bullmq';
import { AbortError } from '../../errors.js';
import type { RunOptions } from '../../options/table.js';
import { FORMAT, idOf, type Submission, TICKET_DIGITS } from './formats.js';
import { JobFolder } from './job-folder.js';
import type { PlannedJob } from './manifest.js';
import type { Server } from './server.js';

const KEPT_FOR_A_WEEK = { age: 7 * 24 * 3600 };
/** Far longer than it takes to make the output folder ready. */
const HELD_MINUTES = 10;
const REMOVAL_MILLISECONDS = 3000;
const JOB_OPTIONS = {
  delay: HELD_MINUTES * 60_000,
  attempts: 5,
  backoff: { type: 'exponential', delay: 1000 },
  removeOnComplete: KEPT_FOR_A_WEEK,
  removeOnFail: KEPT_FOR_A_WEEK,
};

interface SubmitSettings extends Pick<RunOptions, 'threads' | 'onWarning'> {
  signal: AbortSignal;
}

/** The shards are held until the server has taken them all, and only then is an older result removed. */
export async function submit(
  server: Server,
  { folder, manifest }: PlannedJob,
  { threads, signal, onWarning }: SubmitSettings,
): Promise<Submission> {
  const id = idOf(manifest);
  const ticket = randomBytes(TICKET_DIGITS / 2).toString('hex');
  const submission: Submission = { format: FORMAT, folder, id, ticket, submittedAt: Date.now(), threads };
  const jobs = Array.from({ length: manifest.shards }, (_, shard) => ({
    name: 'shard',
    data: { ...submission, shard },
    opts: { ...JOB_OPTIONS, jobId: `${ticket}-${shard}` },
  }));
  let held: Job[];
  try {
    held = await server.ask(server.queue.addBulk(jobs));
    await new JobFolder(folder, id).install(manifest, signal);
  } catch (error) {
    // Any that stay find no manifest, and fail.
    const removals = jobs.map(({ opts }) => server.queue.remove(opts.jobId));
    await server.ask(Promise.all(removals), REMOVAL_MILLISECONDS).catch(() => {});
    throw error;
  }
  await server.ask(Promise.all(held.map((job) => job.promote()))).catch((error) => {
    if (error instanceof AbortError) throw error;
    onWarning?.(`${error.message} (the job is on the queue, and starts within ${HELD_MINUTES} minutes)`);
  });
  return submission;
}
