// Writes a result's `--json` and `--svg` files, and checks it against `--compare`.

import { UsageError } from '../../errors.js';
import { openAtomicFile, writeFileAtomically } from '../../io/staged-file.js';
import type { Terminal } from '../terminal.js';
import { renderChart } from './chart.js';
import { compareResults, MIN_SAMPLES } from './compare.js';
import { type BenchResult, readResult } from './result.js';

export interface ReporterOptions {
  json?: string;
  svg?: string;
  compare?: string;
  maxSlowdown?: number;
  samples?: number;
}

/** Resolves to whether the result passed. `charted` is the part of the result to draw. */
type Reporter = (result: BenchResult, charted?: BenchResult) => Promise<boolean>;

const DEFAULT_MAX_SLOWDOWN = 10;

function checkCompareOptions({ compare, maxSlowdown, samples = MIN_SAMPLES }: ReporterOptions): void {
  if (maxSlowdown !== undefined && compare === undefined) throw new UsageError('--max-slowdown needs --compare');
  if (maxSlowdown !== undefined && !(maxSlowdown >= 0))
    throw new UsageError('--max-slowdown takes a percentage from 0, such as 10');
  if (compare !== undefined && samples < MIN_SAMPLES)
    throw new UsageError(`--compare needs at least ${MIN_SAMPLES} samples, to tell a slowdown from noise`);
}

/** Checks the options and the files now, so that a mistake shows before the work and not after it. */
export async function createReporter(
  options: ReporterOptions,
  { print, say }: Terminal,
  signal: AbortSignal,
): Promise<Reporter> {
  const { json, svg, compare, maxSlowdown = DEFAULT_MAX_SLOWDOWN } = options;
  checkCompareOptions(options);
  const earlier = compare === undefined ? undefined : readResult(compare);
  if (json && json === svg) throw new UsageError('--json and --svg name the same file');
  for (const path of [json, svg]) if (path) (await openAtomicFile(path, signal)).release();

  return async (result, charted = result) => {
    if (json) await writeFileAtomically(json, `${JSON.stringify(result, null, 2)}\n`, signal);
    if (svg) await writeFileAtomically(svg, renderChart(charted), signal);
    const failures = result.workloads.flatMap(({ name, timings }) =>
      timings.flatMap(({ difference }) => (difference ? [`${name}: ${difference}`] : [])),
    );
    if (earlier) {
      const comparison = compareResults(earlier, result, maxSlowdown);
      if (comparison.lines.length) print([`\nCompared with ${compare}`, ...comparison.lines].join('\n  '));
      for (const warning of comparison.warnings) say(`warning: ${warning}`);
      failures.push(...comparison.failures);
    }
    for (const failure of failures) say(failure);
    return !failures.length;
  };
}
