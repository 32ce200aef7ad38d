// Runs a process, times it from spawn to exit, and kills whatever it leaves running.

import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process that goes past one of these has failed. */
interface Limits {
  seconds: number;
  stdoutBytes: number;
  stderrBytes: number;
}

export interface ProcessSpec {
  /** A program and its arguments, or a line for the shell. */
  command: string[] | string;
  /** A file for standard input. */
  stdin?: string;
  env?: Record<string, string>;
  /** Sends standard output to the null device. */
  discardsOutput?: boolean;
  limits?: Limits;
}

export interface Exit {
  seconds: number;
  status: number | null;
  /** How the process failed, or empty if it succeeded. */
  failure: string;
  isTimedOut: boolean;
  /** Whether the process succeeded but left another running. Checked only under `limits`. */
  hasOrphans: boolean;
  /** The last lines of standard error, after a failure. */
  stderrTail: string;
}

export const IS_WINDOWS = process.platform === 'win32';
/** The files that a process's descriptors 1, 2 and 3 go to. */
export const STDOUT_FILE = 'stdout';
export const STDERR_FILE = 'stderr';
export const FD3_FILE = 'fd3';
const TAIL_LINES = 10;
const TAIL_BYTES = 4096;
const POLL_MILLISECONDS = 10;
/** The end of a pipeline may need a moment after its shell has gone. */
const ORPHAN_GRACE_MILLISECONDS = 250;

function start(command: ProcessSpec['command'], options: SpawnOptions): ChildProcess {
  if (typeof command === 'string') return spawn(command, { ...options, shell: true });
  if (IS_WINDOWS) return spawn(command[0] as string, command.slice(1), options);
  // On Linux a process's peak memory starts at its parent's, so a small shell stands between the two.
  return spawn('/bin/sh', ['-c', '"$@"; exit $?', 'sh', ...command], options);
}

/** Returns whether the group has any process. Signal 0 only tests for that. */
function signalGroup({ pid }: ChildProcess, signal: 'SIGKILL' | 0): boolean {
  try {
    return pid !== undefined && process.kill(IS_WINDOWS ? pid : -pid, signal);
  } catch {
    return false;
  }
}

async function outlivesLeader(child: ChildProcess): Promise<boolean> {
  for (let waited = 0; signalGroup(child, 0); waited += POLL_MILLISECONDS) {
    if (waited >= ORPHAN_GRACE_MILLISECONDS) return true;
    await sleep(POLL_MILLISECONDS);
  }
  return false;
}

function lastLines(fd: number): string {
  const tail = Buffer.alloc(TAIL_BYTES);
  const length = readSync(fd, tail, 0, tail.length, Math.max(fstatSync(fd).size - tail.length, 0));
  return tail.toString('utf8', 0, length).trim().split(/\r?\n/).slice(-TAIL_LINES).join('\n');
}

function outputLimitFailure(limits: Limits, stdout: number | 'ignore', stderr: number): string {
  if (stdout !== 'ignore' && fstatSync(stdout).size > limits.stdoutBytes) return 'flooded its output';
  return fstatSync(stderr).size > limits.stderrBytes ? 'flooded its standard error' : '';
}

/** The process's output goes to fresh files in `folder`. */
export async function timeProcess(spec: ProcessSpec, folder: string, signal: AbortSignal): Promise<Exit> {
  signal.throwIfAborted();
  const { command, stdin, env, discardsOutput, limits } = spec;
  const stdout = discardsOutput ? 'ignore' : openSync(join(folder, STDOUT_FILE), 'w');
  const input = stdin === undefined ? 'ignore' : openSync(stdin, 'r');
  const stderr = openSync(join(folder, STDERR_FILE), 'w+');
  const stdio = [input, stdout, stderr, openSync(join(folder, FD3_FILE), 'w')];
  // A process group of its own lets us kill whatever the process has started.
  const options = { stdio, env: { ...process.env, ...env }, detached: !IS_WINDOWS } as SpawnOptions;
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  const child = start(command, options);
  const kill = (): void => void signalGroup(child, 'SIGKILL');
  let isTimedOut = false;
  const enforce = (limits: Limits): void => {
    isTimedOut = elapsed() > limits.seconds;
    if (isTimedOut || outputLimitFailure(limits, stdout, stderr)) kill();
  };
  const limitTimer = limits && setInterval(enforce, POLL_MILLISECONDS, limits);
  signal.addEventListener('abort', kill);
  process.on('exit', kill);
  try {
    const [status, signalName] = (await once(child, 'exit')) as [number | null, string | null];
    const seconds = elapsed();
    clearInterval(limitTimer);
    signal.throwIfAborted();
    // The child may have succeeded in time while this process was busy.
    isTimedOut &&= status !== 0;
    let failure = limits ? outputLimitFailure(limits, stdout, stderr) : '';
    if (isTimedOut) failure = `did not finish within ${limits?.seconds} s (see --timeout)`;
    if (status !== 0) failure ||= signalName ? `was ended by ${signalName}` : `exited with ${status}`;
    const hasOrphans = limits !== undefined && !failure && (await outlivesLeader(child));
    return { seconds, status, failure, isTimedOut, hasOrphans, stderrTail: failure && lastLines(stderr) };
  } finally {
    kill();
    clearInterval(limitTimer);
    process.off('exit', kill);
    signal.removeEventListener('abort', kill);
    for (const fd of stdio) if (typeof fd === 'number') closeSync(fd);
  }
}

/** A sentence about `name`, a process that failed or left another running. */
export function describeExit(name: string, { failure, stderrTail }: Exit): string {
  return `${name} ${failure || 'left a process running'}${stderrTail && `:\n${stderrTail}`}`;
}
