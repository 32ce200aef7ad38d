// Takes shards off the queue, one at a time, until it is interrupted.

import { once } from 'node:events';
import type { Job } from 'bullmq';
import * as v from 'valibot';
import { AbortError, asAttackmapError, type ErrorCode } from '../../errors.js';
import type { Progress } from '../../options/table.js';
import { plural } from '../../text.js';
import { checkShardJob, failureRecord, ShardJobSchema, type ShardReply } from './formats.js';
import { QUEUE_NAME, type Server } from './server.js';
import { logShardFailure, runShard, type ShardOptions } from './shard.js';

/** A shard is taken over a few seconds after its worker has failed to renew a lock of this length. */
const LOCK_MILLISECONDS = 10_000;
const STALL_CHECK_MILLISECONDS = 2000;
/** A shard that has lost this many workers is probably what kills them. */
const MAX_STALLS = 10;
const LOCKED_DELAY_MILLISECONDS = 1000;
/** An outage repeats the same few errors, so each is printed at most this often. */
const ERROR_THROTTLE_MILLISECONDS = 60_000;
const TRANSIENT_ERRORS: ErrorCode[] = ['io', 'out-of-memory', 'worker-failed', 'internal'];

export interface WorkOptions extends Omit<ShardOptions, 'onProgress'> {
  onNotice(message: string): void;
  onFailure(message: string): void;
}

async function runAttempt(job: Job<unknown>, options: WorkOptions): Promise<ShardReply> {
  const data = checkShardJob(job.data);
  let isReporting = false;
  const onProgress = async ({ boards, bytes }: Progress): Promise<void> => {
    if (isReporting) return;
    isReporting = true;
    // Progress is only displayed, so a failed update does no harm.
    await job.updateProgress({ boards, bytes }).catch(() => {});
    isReporting = false;
  };
  options.onNotice(`${data.folder}: shard ${data.shard} started`);
  const reply = await runShard(data, { ...options, onProgress });
  options.onNotice(`${data.folder}: shard ${data.shard} done, ${plural(reply.boards, 'board')}`);
  return reply;
}

async function processJob(job: Job<unknown>, { bullmq }: Server, options: WorkOptions): Promise<ShardReply> {
  try {
    return await runAttempt(job, options);
  } catch (thrown) {
    const error = asAttackmapError(thrown);
    // An interruption or a locked output is not the shard's fault, so it uses up no attempt.
    if (options.signal.aborted || error.code === 'output-locked') {
      if (!options.signal.aborted) options.onNotice(error.message);
      await job.moveToDelayed(Date.now() + LOCKED_DELAY_MILLISECONDS, job.token);
      throw new bullmq.DelayedError();
    }
    options.onFailure(`job ${job.id} failed: ${error.message}`);
    const isRetried = TRANSIENT_ERRORS.includes(error.code) && job.attemptsMade + 1 < (job.opts.attempts ?? 1);
    // A failure to write the log must not hide the shard's own.
    if (!isRetried && v.is(ShardJobSchema, job.data)) await logShardFailure(job.data, error, options).catch(() => {});
    const reason = JSON.stringify(failureRecord(error));
    throw isRetried ? new Error(reason) : new bullmq.UnrecoverableError(reason);
  }
}

/** Rejects with an `AbortError` once the current shard has saved its checkpoint and gone back to the queue. */
export async function work(server: Server, options: WorkOptions): Promise<never> {
  const { signal } = options;
  await server.request(server.queue.getJobCounts('waiting'));
  const worker = new server.bullmq.Worker<unknown, ShardReply>(QUEUE_NAME, (job) => processJob(job, server, options), {
    connection: server.connection,
    lockDuration: LOCK_MILLISECONDS,
    lockRenewTime: LOCK_MILLISECONDS / 4,
    stalledInterval: STALL_CHECK_MILLISECONDS,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: STALL_CHECK_MILLISECONDS,
  });
  const quietUntil = new Map<string, number>();
  worker.on('error', (error) => {
    const { message } = server.toIoError(error);
    if (signal.aborted || Date.now() < (quietUntil.get(message) ?? 0)) return;
    quietUntil.set(message, Date.now() + ERROR_THROTTLE_MILLISECONDS);
    options.onFailure(message);
  });
  options.onNotice(`waiting for shards from ${server.name}`);
  if (!signal.aborted) await once(signal, 'abort');
  await worker.close();
  throw new AbortError(signal.reason);
}
