import { describeErrno } from '#platform';
import { AttackmapError, asAttackmapError, IoError, isOutOfMemory, messageOf } from '../errors.js';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const ADVICE: Record<string, string> = {
  ENOSPC: '; free some space and run again',
  EDQUOT: '; free some space and run again',
  EMFILE: '; raise `ulimit -n`, or give fewer --threads',
  EACCES: '; check its permissions',
  ENOENT: '; check that its folder exists',
};

/** The operating system failed to read an input. */
export class ReadError extends IoError {}

/** Wraps a failed system call in an error that names the file. Our own errors pass through. */
export function wrapIoError(error: unknown, path: string, action: 'read' | 'write'): AttackmapError {
  if (error instanceof AttackmapError || isOutOfMemory(error)) return asAttackmapError(error);
  const code = errorCode(error) ?? '';
  if (code === 'EPIPE') return new IoError('closed-pipe', `${path}: the reader closed the pipe`, { cause: error });
  const reason = describeErrno((error as NodeJS.ErrnoException)?.errno ?? 0) ?? messageOf(error);
  const message = `${path}: cannot ${action} it: ${reason}${ADVICE[code] ?? ''}`;
  return new (action === 'read' ? ReadError : IoError)('io', message, { cause: error });
}

export function ignoreErrors<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
