// Puts a job's shards on the queue.

import { randomBytes } from 'node:crypto';
import { FORMAT, idOf, type Submission, TICKET_DIGITS } from './formats.js';
import { JobFolder } from './job-folder.js';
import type { PlannedJob } from './manifest.js';
import type { Server } from './server.js';

const KEPT_FOR_A_WEEK = { age: 7 * 24 * 3600 };
const JOB_OPTIONS = {
  attempts: 5,
  backoff: { type: 'exponential', delay: 1000 },
  removeOnComplete: KEPT_FOR_A_WEEK,
  removeOnFail: KEPT_FOR_A_WEEK,
};

export async function submit(
  server: Server,
  { folder, manifest }: PlannedJob,
  threads: number | undefined,
  signal: AbortSignal,
): Promise<Submission> {
  const id = idOf(manifest);
  const ticket = randomBytes(TICKET_DIGITS / 2).toString('hex');
  const submission: Submission = { format: FORMAT, folder, id, ticket, submittedAt: Date.now(), threads };
  // An older result stays until the server has shown that it can be used.
  await server.ask(server.queue.getJobCounts('waiting'));
  await new JobFolder(folder, id).install(manifest, signal);
  const jobs = Array.from({ length: manifest.shards }, (_, shard) => ({
    name: 'shard',
    data: { ...submission, shard },
    opts: { ...JOB_OPTIONS, jobId: `${ticket}-${shard}` },
  }));
  await server.ask(server.queue.addBulk(jobs));
  return submission;
}
