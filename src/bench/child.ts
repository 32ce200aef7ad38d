// Times one process from spawn to exit, the same way for every contender.

import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Launch {
  /** A program and its arguments, or a line for the shell. */
  command: string[] | string;
  /** A file for standard input. */
  stdin?: string;
  env?: Record<string, string>;
  /** Whether standard output goes nowhere. */
  discardsOutput?: boolean;
}

export interface Exit {
  seconds: number;
  status: number | null;
  /** Empty when the process succeeded; else how it ended. */
  failure: string;
  /** The last lines of standard error. */
  complaint: string;
}

export const IS_WINDOWS = process.platform === 'win32';
/** The files that a process's descriptors 1, 2 and 3 go to. */
export const STDOUT_FILE = 'stdout';
const STDERR_FILE = 'stderr';
export const SIDE_FILE = 'side';
const COMPLAINT_LINES = 10;

function start(command: Launch['command'], options: SpawnOptions): ChildProcess {
  if (typeof command === 'string') return spawn(command, { ...options, shell: true });
  if (IS_WINDOWS) return spawn(command[0] as string, command.slice(1), options);
  // On Linux a process's peak memory starts at its parent's, so a small shell stands between the two.
  return spawn('/bin/sh', ['-c', '"$@"; exit $?', 'sh', ...command], options);
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(IS_WINDOWS ? pid : -pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** The process's output goes to fresh files in `folder`. */
export async function timeProcess(launch: Launch, folder: string, signal: AbortSignal): Promise<Exit> {
  signal.throwIfAborted();
  const { command, stdin, env, discardsOutput } = launch;
  const output = discardsOutput ? 'ignore' : openSync(join(folder, STDOUT_FILE), 'w');
  const input = stdin === undefined ? 'ignore' : openSync(stdin, 'r');
  const stdio = [input, output, ...[STDERR_FILE, SIDE_FILE].map((name) => openSync(join(folder, name), 'w'))];
  // A group of its own lets an interruption end whatever the process has started.
  const options = { stdio, env: { ...process.env, ...env }, detached: !IS_WINDOWS } as SpawnOptions;
  const started = performance.now();
  const child = start(command, options);
  const stop = (): void => killGroup(child);
  signal.addEventListener('abort', stop);
  try {
    const [status, signalName] = (await once(child, 'exit')) as [number | null, string | null];
    const seconds = (performance.now() - started) / 1000;
    signal.throwIfAborted();
    if (status === 0) return { seconds, status, failure: '', complaint: '' };
    const lines = readFileSync(join(folder, STDERR_FILE), 'utf8').trim().split('\n');
    const failure = signalName ? `was ended by ${signalName}` : `exited with ${status}`;
    return { seconds, status, failure, complaint: lines.slice(-COMPLAINT_LINES).join('\n') };
  } finally {
    signal.removeEventListener('abort', stop);
    for (const fd of stdio) if (typeof fd === 'number') closeSync(fd);
  }
}
