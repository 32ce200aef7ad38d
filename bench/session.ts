// What every group of `npm run bench` works with: the options, the inputs, and the harness of `attackmap bench`.
import { TERMINAL } from '../dist/src/cli/terminal.js';
import { type Run, type TimedRun, timeRival, timeRun } from '../dist/src/commands/bench/benchmarks.js';
import { measure, sampleInRounds } from '../dist/src/commands/bench/measure.js';
import type { WorkloadResult } from '../dist/src/commands/bench/result.js';
import { type Estimate, estimate } from '../dist/src/commands/bench/statistics.js';
import { renderWorkload } from '../dist/src/commands/bench/table.js';
import type { Rival, Workload } from '../dist/src/commands/bench/workload.js';
import { withTempFolder } from '../dist/src/commands/solver/temp-files.js';
import type { Datasets } from './datasets.js';

/** Takes one sample of a figure, such as a time or a rate. */
export type Task = () => Promise<number>;

/** A tuple with a `Value` for each item of `List`. */
type Each<List, Value> = { [Index in keyof List]: Value };

/** By default, a run has one thread and discards its standard output. */
export type RunOptions = Pick<Run, 'input'> & Partial<Run>;

export class Session {
  /** Everything that `measure` has found, for `--json`, `--svg` and `--compare`. */
  readonly results: WorkloadResult[] = [];

  constructor(
    readonly count: number,
    readonly samples: number,
    readonly datasets: Datasets,
    readonly signal: AbortSignal,
    /** `--pgn`: a file of real chess games. */
    readonly pgn?: string,
  ) {}

  /** Measures the workloads as `attackmap bench` does, and prints their tables. */
  async measure<List extends Workload[]>(
    workloads: [...List],
    samples = this.samples,
  ): Promise<Each<List, WorkloadResult>> {
    const results = await measure(workloads, { ...TERMINAL, signal: this.signal, samples });
    for (const result of results) TERMINAL.print(`\n${renderWorkload(result)}`);
    this.results.push(...results);
    return results as Each<List, WorkloadResult>;
  }

  /** Samples the tasks in turn. The first round is a warm-up, and does not count. */
  async estimate<List extends Task[]>(
    label: string,
    tasks: [...List],
    samples = this.samples,
  ): Promise<Each<List, Estimate>> {
    const series = tasks.map((task) => {
      const values: number[] = [];
      return { label, values, sample: async () => values.push(await task()) };
    });
    await sampleInRounds(series, (round) => round <= samples + 1, { ...TERMINAL, signal: this.signal });
    return series.map(({ values }) => estimate(values.slice(1))) as Each<List, Estimate>;
  }

  timeRunIn(folder: string, run: RunOptions): Promise<TimedRun> {
    return timeRun({ flags: {}, threads: 1, discardsOutput: true, ...run }, folder, this.signal);
  }

  timeRun(run: RunOptions): Promise<TimedRun> {
    return withTempFolder((folder) => this.timeRunIn(folder, run));
  }

  runTimer(run: RunOptions): Task {
    return async () => (await this.timeRun(run)).seconds;
  }

  rivalTimer(rival: Rival): Task {
    return () => withTempFolder((folder) => timeRival(rival, folder, this.signal));
  }
}
