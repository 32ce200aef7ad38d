import type { InputShare } from '../input/opener.js';
import { wrapIoError } from '../io/errors.js';
import { StreamSink } from '../io/sink.js';
import { openAtomicFile, StagedFile } from '../io/staged-file.js';
import type { Destination } from './destination.js';
import type { JobOutput } from './job-output.js';

/** `resumeKey` is everything but the inputs that decides the rows. Without one, no checkpoints are kept. */
async function openFiles(
  paths: string[],
  shares: InputShare[],
  resumeKey: unknown,
  signal: AbortSignal,
): Promise<JobOutput> {
  const files: StagedFile[] = [];
  try {
    const identity = resumeKey ? (await import('./checkpoint.js')).identify(resumeKey, shares) : null;
    const { FileOutput } = await import('./file-output.js');
    for (const path of paths) files.push(await StagedFile.lock(path, signal));
    return new FileOutput(files as [StagedFile, ...StagedFile[]], identity);
  } catch (error) {
    for (const file of files) file.release();
    throw wrapIoError(error, paths[0] as string, 'write');
  }
}

export async function openOutput(
  { destination, paths, shares }: { destination: Destination; paths: string[]; shares: InputShare[] },
  resumeKey: unknown,
  signal: AbortSignal,
): Promise<JobOutput> {
  if (destination.kind !== 'stream' && destination.kind !== 'device')
    return openFiles(paths, shares, resumeKey, signal);
  const sink =
    destination.kind === 'stream'
      ? new StreamSink(destination.stream, signal)
      : await openAtomicFile(destination.path, signal);
  return { sinks: [sink], release: () => sink.release() };
}
