import type { Server } from '../commands/queue/server.js';
import { UsageError } from '../errors.js';
import { MAX_THREADS } from '../options/table.js';
import { wholeNumber } from '../options/types.js';
import { plural, printable } from '../text.js';
import { type Command, numberFlag, textFlag } from './command.js';
import { RUN_FLAGS, type RunFlags } from './run-flags.js';
import { clearStatusLine, progressPrinter, say, summaryLine, warn } from './terminal.js';

const QUEUE_GROUP = { group: 'Queue:' };

const redis = textFlag('The Redis or Valkey server, as redis://HOST:PORT; default: ATTACKMAP_REDIS_URL', {
  ...QUEUE_GROUP,
  // The usual message for a repeated flag would print the values, which may hold passwords.
  coerce: (value: string | string[]) => {
    if (Array.isArray(value)) throw new UsageError('--redis takes one URL');
    return value;
  },
});

async function withServer(
  url: string | undefined,
  signal: AbortSignal,
  use: (server: Server) => Promise<void>,
): Promise<number> {
  const { parseAddress, Server } = await import('../commands/queue/server.js');
  const server = await Server.connect(parseAddress(url ?? process.env.ATTACKMAP_REDIS_URL), signal);
  try {
    await use(server);
    return 0;
  } finally {
    server.close();
  }
}

const submitCommand: Command<RunFlags & { redis?: string; shards?: number; wait?: boolean }> = {
  name: 'queue submit',
  operands: 'INPUT...',
  describe: 'Split a job into shards, and put them on the queue',
  flags: {
    redis,
    shards: numberFlag('How many parts; default: one for each 256 MiB of input', QUEUE_GROUP),
    wait: { type: 'boolean', describe: 'Follow the job to its end, and exit as run would', ...QUEUE_GROUP },
    ...RUN_FLAGS,
    output: { ...RUN_FLAGS.output, describe: 'DIR/, for part-NNNNN.EXT and _summary.json' },
    to: { ...RUN_FLAGS.to, describe: 'The format of the parts, as for run; default: csv' },
    threads: { ...RUN_FLAGS.threads, describe: 'For each shard, where the worker does not say' },
    resume: { ...RUN_FLAGS.resume, hidden: true },
    shard: { ...RUN_FLAGS.shard, hidden: true },
  },
  examples: [['queue submit /data/in -o /data/out/ --shards 64 --wait', 'Label a folder on every worker']],
  async handle({ operands, redis: url, wait, ...flags }, signal) {
    const { logSubmitFailure, planJob } = await import('../commands/queue/manifest.js');
    const { submit } = await import('../commands/queue/submit.js');
    const { waitForJob } = await import('../commands/queue/wait.js');
    const listeners = flags.quiet
      ? {}
      : { onWarning: warn, onProgress: process.stderr.isTTY ? progressPrinter() : undefined };
    const options = { ...flags, ...listeners, inputs: operands.length ? operands : undefined, signal };
    let isSubmitted = false;
    try {
      const job = await planJob(options);
      return await withServer(url, signal, async (server) => {
        const submission = await submit(server, job, options);
        isSubmitted = true;
        if (!flags.quiet) say(`${job.folder}: submitted ${plural(job.manifest.shards, 'shard')} to ${server.name}`);
        if (!wait) return;
        const summary = await waitForJob(server, submission, job.manifest, listeners);
        clearStatusLine();
        if (!flags.quiet) say(summaryLine(summary));
      });
    } catch (error) {
      if (isSubmitted) throw error;
      return logSubmitFailure(options, error);
    }
  },
};

const workCommand: Command<{ redis?: string; root: string; threads?: number; quiet?: boolean }> = {
  name: 'queue work',
  describe: 'Do shards from the queue until stopped',
  flags: {
    redis,
    root: textFlag('Touch no path outside this folder', { demandOption: true, ...QUEUE_GROUP }),
    threads: numberFlag('Default: what the job asks for, else the cores that this process may use', QUEUE_GROUP),
    quiet: { type: 'boolean', alias: 'q', describe: 'Print only errors', ...QUEUE_GROUP },
  },
  examples: [['queue work --redis redis://queue.example:6379 --root /data', 'Serve jobs under /data']],
  async handle({ redis: url, quiet, ...flags }, signal) {
    const { Root } = await import('../commands/queue/root.js');
    const { work } = await import('../commands/queue/work.js');
    const root = new Root(flags.root);
    const threads = wholeNumber('--threads', flags.threads, 1, MAX_THREADS);
    const listeners = { onFailure: say, onNotice: quiet ? () => {} : say, onWarning: quiet ? undefined : warn };
    return withServer(url, signal, (server) => work(server, { root, threads, signal, ...listeners }));
  },
};

const statusCommand: Command<{ redis?: string }> = {
  name: 'queue status',
  describe: 'List the jobs of the last week, and how far they are',
  flags: { redis },
  examples: [['queue status --redis redis://queue.example:6379', 'A line for each job']],
  async handle({ redis: url }, signal) {
    const { formatStatus, readStatus } = await import('../commands/queue/status.js');
    return withServer(url, signal, async (server) => {
      process.stdout.write(printable(formatStatus(await readStatus(server))));
    });
  },
};

export const queueCommands: Command[] = [submitCommand, workCommand, statusCommand];
