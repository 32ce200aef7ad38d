// `queue status`: the state of recent jobs, as the server has it.

import * as v from 'valibot';
import { parseFailedReason, ShardJobSchema } from './formats.js';
import type { Server } from './server.js';

/** Each column of the status, and the BullMQ states that it counts. */
const STATES = {
  waiting: ['waiting', 'delayed'],
  active: ['active'],
  done: ['completed'],
  failed: ['failed'],
} as const;
const COLUMNS = Object.keys(STATES) as (keyof typeof STATES)[];

export interface JobStatus extends Record<keyof typeof STATES, number> {
  /** Null for jobs that this version cannot read. */
  folder: string | null;
  submittedAt: number;
  error?: string;
}

/** One entry for each submission, oldest first. */
export async function readStatus(server: Server): Promise<JobStatus[]> {
  const statuses = new Map<string | undefined, JobStatus>();
  const counted = new Set<string | undefined>();
  for (const column of COLUMNS) {
    for (const job of await server.request(server.queue.getJobs([...STATES[column]], 0, -1, true))) {
      // A job can move on, or be removed, between two requests.
      if (!job || counted.has(job.id)) continue;
      counted.add(job.id);
      const data = v.is(ShardJobSchema, job.data) ? job.data : undefined;
      const identity = { folder: data?.folder ?? null, submittedAt: data?.submittedAt ?? job.timestamp };
      const status = statuses.get(data?.ticket) ?? { ...identity, waiting: 0, active: 0, done: 0, failed: 0 };
      statuses.set(data?.ticket, status);
      status[column]++;
      if (column === 'failed') status.error ??= parseFailedReason(job.failedReason ?? '').message;
    }
  }
  return [...statuses.values()].sort((a, b) => a.submittedAt - b.submittedAt);
}

export function formatStatus(statuses: JobStatus[]): string {
  const lines = statuses.flatMap((status) => {
    const time = new Date(status.submittedAt).toISOString().replace(/\.\d+/, '');
    const counts = COLUMNS.map((column) => `${status[column]} ${column}`).join(', ');
    return [
      `${time}  ${status.folder ?? '(unreadable jobs)'}  ${counts}`,
      ...(status.error ? [`  ${status.error}`] : []),
    ];
  });
  return `${lines.join('\n') || 'no jobs'}\n`;
}
