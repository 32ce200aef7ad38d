#!/usr/bin/env node
// The `attackmap` command: runs what the command line names, and turns its outcome into an exit code.

import { constants } from 'node:os';
import { AbortError, type AttackmapError, asAttackmapError, InputError, UsageError } from '../errors.js';
import { releaseStagedFiles } from '../io/staged-file.js';
import { addressSpaceLimit, isRestarted, requiredNodeFlags } from '../platform/address-space.js';
import { formatCount } from '../text.js';
import { parseCommandLine } from './parse.js';
import { clearStatusLine, say } from './terminal.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long a command has, after a signal, to save its checkpoint and clean up. */
const SHUTDOWN_GRACE_MS = 850;

const interruption = new AbortController();
let signalExitCode: number | undefined;

function onSignal(signal: (typeof SIGNALS)[number]): void {
  if (signalExitCode !== undefined) return;
  signalExitCode = 128 + constants.signals[signal];
  setTimeout(() => process.exit(signalExitCode), SHUTDOWN_GRACE_MS);
  interruption.abort(new AbortError(signal));
}

/** Prints the error, and returns its exit code. */
function reportError(error: AttackmapError): number {
  if (error.code === 'closed-pipe') return 0;
  const startsWithLocation = /^\S*: /.test(error.message) && !error.message.startsWith('--');
  say(startsWithLocation || error instanceof InputError ? error.message : `attackmap: ${error.message}`);
  if (error instanceof InputError) return 1;
  if (error.code === 'out-of-memory' && Number.isFinite(addressSpaceLimit()))
    say(`The address space is limited to ${formatCount(addressSpaceLimit() / 1024)} kB; raise that with ulimit -v.`);
  if (!(error instanceof UsageError)) return 3;
  if (error.code === 'usage') say('See attackmap --help, or attackmap COMMAND --help.');
  return 2;
}

async function main(): Promise<number> {
  try {
    const flags = requiredNodeFlags();
    if (flags.length) return await (await import('./restart.js')).restartWith(flags, SIGNALS);
    if (isRestarted()) (await import('./restart.js')).endWithParent();
    const invocation = await parseCommandLine(process.argv.slice(2));
    return (await invocation?.command.handle(invocation.args, interruption.signal)) ?? 0;
  } catch (error) {
    return reportError(asAttackmapError(error));
  }
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> | undefined {
  return stream.writableLength && signalExitCode === undefined
    ? new Promise((resolve) => stream.write('', resolve))
    : undefined;
}

for (const signal of SIGNALS) process.on(signal, onSignal);
// A failed write is reported to the command that made it, so the stream's own error event is ignored.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
process.on('exit', releaseStagedFiles);
process.on('uncaughtException', (error) => process.exit(reportError(asAttackmapError(error))));
// If the event loop ran empty, Node would end an unfinished command as a success.
process.on('beforeExit', () => process.exit(reportError(asAttackmapError(new Error('the work came to a halt')))));

void main().then(async (exitCode) => {
  clearStatusLine();
  await flush(process.stdout);
  await flush(process.stderr);
  // An input pipe that is still open would keep the process waiting.
  process.exit(signalExitCode ?? exitCode);
});
