import type { FaultCode } from './schema/faults.js';

type UsageCode = 'usage' | 'no-input' | 'ambiguous-input' | 'missing-dependency' | 'bad-job' | 'outside-root';
type InputCode =
  | FaultCode
  | 'not-boards'
  | 'corrupt-archive'
  | 'window-too-large'
  | 'corrupt-parquet'
  | 'unsupported-parquet'
  | 'inputs-differ'
  | 'too-many-errors'
  | 'no-good-records';
type IoCode =
  | 'io'
  | 'closed-pipe'
  | 'output-locked'
  | 'input-changed'
  | 'worker-failed'
  | 'out-of-memory'
  | 'queue-server'
  | 'job-replaced'
  | 'internal';
export type ErrorCode = UsageCode | InputCode | IoCode | 'aborted';

/** Every failure of the library. `code` is stable; the wording of `message` is not. */
export class AttackmapError extends Error {
  // The code is not a type parameter, which `instanceof` would turn into `any`.
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The options are wrong, or do not fit the input. */
export class UsageError extends AttackmapError {
  override readonly name = 'UsageError';
  declare readonly code: UsageCode;

  constructor(message: string, code: UsageCode = 'usage') {
    super(code, message);
  }
}

interface Place {
  file?: string;
  line?: number;
}

/** The input holds something that cannot be read. */
export class InputError extends AttackmapError {
  override readonly name = 'InputError';
  declare readonly code: InputCode;
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(code: InputCode, cause: string, { file, line }: Place = {}) {
    super(code, file === undefined ? cause : `${line === undefined ? file : `${file}:${line}`}: ${cause}`);
    this.file = file;
    this.line = line;
  }
}

/** Reading, writing or a worker failed. */
export class IoError extends AttackmapError {
  override readonly name = 'IoError';
  declare readonly code: IoCode;

  constructor(code: IoCode, message: string, options?: ErrorOptions) {
    super(code, message, options);
  }
}

/** The run's `signal` was aborted, or one of its callbacks threw. */
export class AbortError extends AttackmapError {
  override readonly name = 'AbortError';
  declare readonly code: 'aborted';

  constructor(reason?: unknown, message = 'interrupted') {
    super('aborted', message, { cause: reason });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** V8 and Node have no single class or code for running out of memory. */
export function isOutOfMemory(error: unknown): boolean {
  const code = (error as { code?: unknown } | undefined)?.code;
  if (code === 'ENOMEM' || code === 'ERR_MEMORY_ALLOCATION_FAILED' || code === 'ERR_WORKER_OUT_OF_MEMORY') return true;
  return (
    error instanceof Error && /out of memory|allocation failed|could not allocate|cannot allocate/i.test(error.message)
  );
}

export function asAttackmapError(error: unknown): AttackmapError {
  if (error instanceof AttackmapError) return error;
  if (isOutOfMemory(error)) {
    const advice =
      'allow it more or give fewer --threads; under `ulimit -v`, start Node with --disable-wasm-trap-handler';
    return new IoError('out-of-memory', `there is not enough memory (${messageOf(error)}); ${advice}`, {
      cause: error,
    });
  }
  if (/\bE[MN]FILE\b/.test(messageOf(error)))
    return new IoError('io', 'too many files are open; raise `ulimit -n`, or give fewer --threads', { cause: error });
  return new IoError('internal', `internal failure: ${messageOf(error)}`, { cause: error });
}

export function workerFailure(thread: string, error: unknown): AttackmapError {
  const known = asAttackmapError(error);
  return known.code === 'internal'
    ? new IoError('worker-failed', `${thread} died: ${messageOf(error)}`, { cause: error })
    : known;
}

/** An error as data: thrown errors lose their class and fields between threads and machines. */
export interface PlainError extends Place {
  name: string;
  code: ErrorCode;
  message: string;
}

export function toPlainError(thrown: unknown): PlainError {
  const error = asAttackmapError(thrown);
  const place = error instanceof InputError ? { file: error.file, line: error.line } : {};
  return { name: error.name, code: error.code, message: error.message, ...place };
}

export function fromPlainError({ name, code, message, file, line }: PlainError): AttackmapError {
  if (name === 'UsageError') return new UsageError(message, code as UsageCode);
  if (name === 'AbortError') return new AbortError();
  if (name !== 'InputError') return new IoError(code as IoCode, message);
  return Object.assign(new InputError(code as InputCode, '', { file, line }), { message });
}
