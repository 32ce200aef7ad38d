// `--log` for a whole job, from its shards' entries.

import type { AttackmapError } from '../../errors.js';
import type { LogEntry } from '../../output/log.js';
import type { Manifest, ShardSuccess } from './formats.js';

/** An entry for each input. A job is one output, so its `failure` is that of every input. */
export function mergeLogs(
  { inputs }: Manifest,
  results: ShardSuccess[],
  ticket: string,
  failure?: AttackmapError,
): LogEntry[] {
  const outcome = failure ? 'failed' : 'unchanged';
  const entries = new Map<string, LogEntry>(
    inputs.map(({ path }) => [path, { file: path, outcome, boards: 0, rejected: 0, failure }]),
  );
  for (const result of results) {
    for (const { file, boards, rejected, skipped } of result.log ?? []) {
      const entry = entries.get(file) as LogEntry;
      entry.boards += boards;
      entry.rejected += rejected;
      entry.skipped ??= skipped;
      if (!failure && result.ticket === ticket) entry.outcome = 'done';
    }
  }
  return [...entries.values()];
}
