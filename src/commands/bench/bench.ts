// `attackmap bench`, from its options to its exit code.

import { join } from 'node:path';
import { UsageError } from '../../errors.js';
import { discoverInputs } from '../../input/discover.js';
import { fileIdOf } from '../../io/stat.js';
import { flagOf } from '../../options/parse.js';
import { wholeNumber } from '../../options/types.js';
import { usableCores } from '../../platform/cores.js';
import { generate } from '../generate.js';
import { checkTimeout } from '../solver/solver.js';
import { withTempFolder } from '../solver/temp-files.js';
import type { Terminal } from '../terminal.js';
import { asWorkloadFlags, outputOptions, selectStandardWorkloads, sourcesOfOperands } from './inputs.js';
import { measure } from './measure.js';
import { createReporter, type ReporterOptions } from './reporter.js';
import { BenchFailure, createResult } from './result.js';
import { renderTable } from './table.js';
import { verifySolver } from './verify-solver.js';
import { type Source, settingsOf, type Workload, type WorkloadFlags } from './workload.js';

export interface BenchOptions extends WorkloadFlags, ReporterOptions {
  inputs: string[];
  against?: string;
  timeout?: number;
  count?: number;
  /** Thread counts, joined by commas. */
  threads?: string;
}

const DEFAULT_COUNT = 1_200_000;

/** The options that are passed on to `run`. */
function runFlags(options: BenchOptions): WorkloadFlags {
  const { inputs, against, timeout, count, threads, json, svg, compare, maxSlowdown, samples, ...flags } = options;
  return flags;
}

/** By default: 1, 2, 4 and so on, and all the cores. */
function threadCounts(given: string | undefined): number[] {
  const cores = usableCores();
  const doublings = Array.from({ length: Math.ceil(Math.log2(cores)) }, (_, power) => 2 ** power);
  return [...new Set(given?.split(',').map(Number) ?? [...doublings, cores])].sort((a, b) => a - b);
}

function checkAgainst(options: BenchOptions): void {
  const { against, timeout, to } = options;
  checkTimeout(timeout);
  if (timeout !== undefined && against === undefined) throw new UsageError('--timeout needs --against');
  const allowed = ['plies', ...(to === 'judge' ? ['to'] : [])];
  const misplaced = outputOptions(runFlags(options)).find((option) => !allowed.includes(option));
  if (against && misplaced)
    throw new UsageError(
      `--${flagOf(misplaced)} does not apply with --against, which compares the answers of --to judge`,
    );
}

async function checkOptions(options: BenchOptions): Promise<void> {
  for (const flag of ['json', 'svg', 'compare', 'against'] as const)
    if (options[flag]?.trim() === '') throw new UsageError(`--${flag} is empty`);
  const flags = runFlags(options);
  const inputs = options.inputs.length ? options.inputs : undefined;
  const onError = flags.onError ?? 'skip';
  for (const threads of threadCounts(options.threads)) settingsOf(asWorkloadFlags(flags), { inputs, threads, onError });
  checkAgainst(options);
  wholeNumber('--samples', options.samples, 1);
  wholeNumber('--count', options.count, 1);
  if (options.inputs.length && options.count !== undefined)
    throw new UsageError('--count applies only to generated inputs');
  const written = [options.json, options.svg].flatMap((path) => (path && fileIdOf(path)) ?? []);
  const files = await discoverInputs(options.inputs);
  const overwritten = files.find(({ identity }) => identity && written.includes(identity));
  if (overwritten)
    throw new UsageError(`${overwritten.path}: it is both an input and an output; write to another file`);
}

async function findSources(
  options: BenchOptions,
  folder: string,
  { onStatus }: Terminal,
  signal: AbortSignal,
): Promise<Source[]> {
  const { inputs, against, count = DEFAULT_COUNT } = options;
  if (inputs.length)
    return sourcesOfOperands(inputs, runFlags(options), { fileByFile: Boolean(against), folder, signal });
  const chosen = selectStandardWorkloads(runFlags(options));
  if (against && chosen.length > 1)
    throw new UsageError('--against needs an INPUT, or --rules and --from to choose one generated input');
  const sources: Source[] = [];
  for (const { name, boards, flags } of chosen) {
    onStatus(`Generating the input of ${name}`);
    const input = join(folder, `${boards.rules}.${boards.to}`);
    await generate({ ...boards, count }, input, signal);
    sources.push({ name, input, flags });
  }
  return sources;
}

export async function bench(options: BenchOptions, terminal: Terminal, signal: AbortSignal): Promise<number> {
  const { inputs, against: command, timeout, samples, json, svg } = options;
  await checkOptions(options);
  const report = await createReporter(options, terminal, signal);
  const threads = threadCounts(options.threads);
  try {
    const result = await withTempFolder(async (folder) => {
      const sources = await findSources(options, folder, terminal, signal);
      const against = command && { ...terminal, command, timeout, isGenerated: !inputs.length, signal };
      const workloads: (Workload & { isWrong?: boolean })[] = [];
      for (const source of sources)
        workloads.push({ ...(against ? await verifySolver(source, against) : source), threads });
      // A wrong solver is timed only for `--json` and `--svg`, which record the difference.
      if (!json && !svg && workloads.some(({ isWrong }) => isWrong)) return null;
      return createResult(await measure(workloads, { samples, signal, onStatus: terminal.onStatus }));
    });
    if (!result) return 1;
    terminal.print(renderTable(result));
    return (await report(result)) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof BenchFailure)) throw error;
    terminal.say(error.message);
    return 1;
  }
}
