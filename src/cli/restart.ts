import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { IoError } from '../errors.js';

/** A path that names a file descriptor, as a shell's `<(…)` does. The child must inherit that descriptor. */
const DESCRIPTOR_PATH = /\/(?:dev|proc\/self)\/fd\/(\d{1,3})$/;

/** The signals that end Node when it cannot reserve addresses for itself. */
const CRASH_SIGNALS = ['SIGABRT', 'SIGTRAP'];

function isOpen(fd: number): boolean {
  return existsSync(`/dev/fd/${fd}`);
}

/** Ends a restarted command when the process that restarted it is killed, since that cannot pass SIGKILL on. */
export function endWithParent(): void {
  const end = (): never => process.exit(128 + constants.signals.SIGKILL);
  if (process.connected === false) end();
  process.on('disconnect', end).channel?.unref();
}

/** Runs this command again in a Node that has `flags`, and resolves to its exit code. */
export async function restartWith(flags: string[], signals: readonly NodeJS.Signals[]): Promise<number> {
  const inherited = process.argv.map((argument) => Number(DESCRIPTOR_PATH.exec(argument)?.[1] ?? 0)).filter(isOpen);
  const stdio = Array.from({ length: Math.max(2, ...inherited) + 1 }, (_, fd) =>
    fd <= 2 || inherited.includes(fd) ? fd : 'ignore',
  );
  const child = spawn(process.execPath, [...flags, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: [...stdio, 'ipc'],
  });
  for (const signal of signals) process.removeAllListeners(signal).on(signal, () => child.kill(signal));
  const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  if (CRASH_SIGNALS.includes(signal))
    throw new IoError('out-of-memory', `Node ended with ${signal}, most likely for lack of memory`);
  return status ?? 128 + constants.signals[signal];
}
