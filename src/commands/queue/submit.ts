// Puts a job's shards on the queue.

import { randomBytes } from 'node:crypto';
import type { Job } from 'bullmq';
import { AbortError } from '../../errors.js';
import type { RunOptions } from '../../options/table.js';
import { FORMAT, manifestId, type Submission, TICKET_DIGITS } from './formats.js';
import { JobFolder } from './job-folder.js';
import type { PlannedJob } from './manifest.js';
import type { Server } from './server.js';

const RETENTION = { age: 7 * 24 * 3600 };
/** The delay with which shards are added: far longer than it takes to prepare the output folder. */
const DELAY_MINUTES = 10;
const REMOVAL_MILLISECONDS = 3000;
const JOB_OPTIONS = {
  delay: DELAY_MINUTES * 60_000,
  attempts: 5,
  backoff: { type: 'exponential', delay: 1000 },
  removeOnComplete: RETENTION,
  removeOnFail: RETENTION,
};

interface SubmitSettings extends Pick<RunOptions, 'threads' | 'onWarning'> {
  signal: AbortSignal;
}

/** Shards are added as delayed jobs, so that an older result is removed only once the server has accepted them all. */
export async function submit(
  server: Server,
  { folder, manifest }: PlannedJob,
  { threads, signal, onWarning }: SubmitSettings,
): Promise<Submission> {
  const id = manifestId(manifest);
  const ticket = randomBytes(TICKET_DIGITS / 2).toString('hex');
  const submission: Submission = { format: FORMAT, folder, id, ticket, submittedAt: Date.now(), threads };
  const jobs = Array.from({ length: manifest.shards }, (_, shard) => ({
    name: 'shard',
    data: { ...submission, shard },
    opts: { ...JOB_OPTIONS, jobId: `${ticket}-${shard}` },
  }));
  let delayed: Job[];
  try {
    delayed = await server.request(server.queue.addBulk(jobs));
    await new JobFolder(folder, id).install(manifest, signal);
  } catch (error) {
    // A shard that cannot be removed finds no manifest, and fails.
    const removals = jobs.map(({ opts }) => server.queue.remove(opts.jobId));
    await server.request(Promise.all(removals), REMOVAL_MILLISECONDS).catch(() => {});
    throw error;
  }
  await server.request(Promise.all(delayed.map((job) => job.promote()))).catch((error) => {
    if (error instanceof AbortError) throw error;
    onWarning?.(`${error.message} (the job is on the queue, and starts within ${DELAY_MINUTES} minutes)`);
  });
  return submission;
}
