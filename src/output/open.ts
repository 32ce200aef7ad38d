import { ioFailure } from '../io/failure.js';
import { StreamSink } from '../io/sink.js';
import { openWholeFile, StagedFile } from '../io/staged-file.js';
import type { RowSettings } from '../plan/settings.js';
import type { Target } from '../plan/targets.js';
import type { RunContext } from '../run/context.js';
import type { Identity } from './checkpoint.js';
import type { JobOutput } from './job-output.js';

async function identityOfJob({ shares }: Target, { settings, tuning }: RunContext): Promise<Identity> {
  // Whatever is not named here has a say in the rows.
  const { inputs, source, exclude, destination, threads, maxErrors, resume, rejects, summary, report, log, ...rest } =
    settings;
  const rowSettings: RowSettings = rest;
  // Rejects and the report's sums are gathered only when asked for.
  const extras = [Boolean(rejects), Boolean(report), tuning.chunkBytes];
  const { identify } = await import('./checkpoint.js');
  return identify(
    [rowSettings, extras],
    shares.map(({ input, range }) => ({ input, range })),
  );
}

export async function openOutput(target: Target, context: RunContext): Promise<JobOutput> {
  const { destination } = target;
  if (destination.kind === 'objects') return destination.open(context.signal);
  const { settings, signal } = context;
  if (destination.kind === 'stream') return new StreamSink(destination.stream, signal);
  if (destination.kind === 'device') return openWholeFile(destination.path, signal);
  let staged: StagedFile | undefined;
  let labels: StagedFile | undefined;
  try {
    const identity = settings.resume ? await identityOfJob(target, context) : null;
    const { FileOutput } = await import('./file-output.js');
    staged = await StagedFile.lock(destination.path, signal);
    if (target.labels) labels = await StagedFile.lock(target.labels, signal);
    return new FileOutput(staged, labels, identity);
  } catch (error) {
    staged?.release();
    labels?.release();
    throw ioFailure(error, destination.path, 'write');
  }
}
