// `--log`: what became of each input. docs/reference/stored-formats.md describes the format.

import type { AttackmapError, PlainError } from '../errors.js';
import type { LeftOutFile } from '../input/left-out.js';

export interface InputTally {
  boards: number;
  rejected: number;
  /** Why the input was skipped, if it was. */
  skipped?: Pick<PlainError | LeftOutFile, 'code' | 'message'>;
}

export interface LogEntry extends InputTally {
  file: string;
  /** What became of the input's output. */
  outcome: 'done' | 'unchanged' | 'failed';
  failure?: AttackmapError;
}

export function formatLog(entries: LogEntry[], leftOut: LeftOutFile[] = []): string {
  const unread = leftOut.map(
    ({ file, ...skipped }): LogEntry => ({ file, outcome: 'done', boards: 0, rejected: 0, skipped }),
  );
  const lines = [...entries, ...unread].map(({ file, outcome, boards, rejected, skipped, failure }) => {
    const { code = null, message = null } = skipped ?? failure ?? {};
    return { schema: 1, file, outcome: skipped ? 'skipped' : outcome, boards, rejected, error: message, code };
  });
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
