// Makes a failure as small as it can: the fewest cases, and then the smallest form of each.

import { chunkSizes } from '../../rules/problem.js';
import { type Failure, inBatches, type SolverRunner } from './runner.js';

export interface ShrinkResult {
  failure: Failure;
  /** The index, in the original batch, of the case that was shrunk into the failure's last case. */
  origin: number;
  /** Why the failure may not be minimal. */
  caveat?: 'unrepeatable' | 'stopped';
}

const BATCH_CASES = 1000;
/** Shrinking stops after this many seconds, plus the time of this many time-outs. */
const TIME_BUDGET = { seconds: 30, timeouts: 10 };
/** A run is taken to hang once it has had this many times as long as any that passed. */
const HANG_LIMIT = { factor: 5, minSeconds: 0.15 };

class Shrinker {
  readonly #deadline: number;

  constructor(
    readonly runner: SolverRunner,
    readonly runTimeout: number,
  ) {
    this.#deadline = performance.now() + 1000 * (TIME_BUDGET.seconds + TIME_BUDGET.timeouts * runTimeout);
  }

  get #isStopped(): boolean {
    return this.runner.signal.aborted || performance.now() > this.#deadline;
  }

  /** An interruption counts as a pass, so that the smallest failure so far can still be reported. */
  async attempt(cases: string[]): Promise<Failure | undefined> {
    return this.runner.run(cases, this.runTimeout).catch((error) => {
      if (this.runner.signal.aborted) return undefined;
      throw error;
    });
  }

  async #suspectAlone(failure: Failure): Promise<Failure | undefined> {
    const { cases, wrongIndex } = failure;
    if (cases.length === 1) return failure;
    return wrongIndex === undefined ? undefined : this.attempt([cases[wrongIndex] as string]);
  }

  /**
   * Leaves out runs of cases, of half the length each time, and later runs first. For a case that fails alone that
   * is plain halving; for one that fails after another, both stay.
   */
  async #withFewestCases(failure: Failure): Promise<Failure> {
    let smallest = failure;
    for (const size of chunkSizes(failure.cases.length)) {
      for (let end = smallest.cases.length; end > 0 && !this.#isStopped; end -= size) {
        const rest = [...smallest.cases.slice(0, Math.max(end - size, 0)), ...smallest.cases.slice(end)];
        if (rest.length) smallest = (await this.attempt(rest)) ?? smallest;
      }
    }
    return smallest;
  }

  /** Tries many smaller cases in each run. */
  async #smallerByBatch(text: string): Promise<Failure | undefined> {
    const { problem } = this.runner;
    for (const candidates of [problem.reductions(text), problem.variations(text)]) {
      for await (const batch of inBatches(candidates, () => BATCH_CASES)) {
        if (this.#isStopped) return undefined;
        const failure = await this.attempt(batch);
        if (!failure) continue;
        // A solver that is slow, or that carries state from case to case, is left to the search one by one.
        if (failure.exit.isTimedOut) return undefined;
        const smallest = (await this.#suspectAlone(failure)) ?? (await this.#withFewestCases(failure));
        return smallest.cases.length === 1 ? smallest : undefined;
      }
    }
    return undefined;
  }

  async #smallerOneByOne({ cases }: Failure, index: number): Promise<Failure | undefined> {
    for (const smaller of this.runner.problem.reductions(cases[index] as string)) {
      if (this.#isStopped) return undefined;
      const failure = await this.attempt(cases.with(index, smaller));
      if (failure) return failure;
    }
    return undefined;
  }

  async shrink(first: Failure): Promise<ShrinkResult> {
    const alone = first.cases.length > 1 ? await this.#suspectAlone(first) : undefined;
    const suspect = first.wrongIndex ?? first.cases.length - 1;
    if (!alone && !(await this.attempt(first.cases)))
      return { failure: first, origin: suspect, caveat: this.#isStopped ? 'stopped' : 'unrepeatable' };
    let failure = alone ?? (await this.#withFewestCases(first));
    const origin = alone ? suspect : first.cases.indexOf(failure.cases.at(-1) as string);
    const repeat = async (step: () => Promise<Failure | undefined>): Promise<void> => {
      for (let smaller = await step(); smaller; smaller = await step()) failure = smaller;
    };
    if (failure.cases.length === 1 && !failure.exit.isTimedOut)
      await repeat(() => this.#smallerByBatch(failure.cases[0] as string));
    for (const index of failure.cases.keys()) await repeat(() => this.#smallerOneByOne(failure, index));
    return { failure, origin, caveat: this.#isStopped ? 'stopped' : undefined };
  }
}

export async function shrink(runner: SolverRunner, first: Failure): Promise<ShrinkResult> {
  const withFullTimeout = (): Shrinker => new Shrinker(runner, runner.solver.timeout);
  const shortTimeout = Math.max(HANG_LIMIT.factor * runner.seconds.max, HANG_LIMIT.minSeconds);
  if (!first.exit.isTimedOut || shortTimeout >= runner.solver.timeout) return withFullTimeout().shrink(first);

  // To wait out the whole limit at each step would take minutes. So steps get less, and the result is confirmed.
  const quick = await new Shrinker(runner, shortTimeout).shrink(first);
  const failure = quick.failure === first ? first : await withFullTimeout().attempt(quick.failure.cases);
  return failure ? { ...quick, failure } : withFullTimeout().shrink(first);
}
