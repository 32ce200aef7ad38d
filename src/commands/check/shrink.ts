// Makes a failure as small as it can: the fewest cases, and then the smallest form of each.

import { halvings } from './problem.js';
import { type Examiner, type Failure, inBatches } from './runner.js';

export interface Shrunk {
  failure: Failure;
  /** The index, in the original batch, of the case that was shrunk into the failure's last case. */
  origin: number;
  /** Why the failure may not be minimal. */
  hindrance?: 'unrepeatable' | 'stopped';
}

const BATCH_CASES = 1000;
/** Shrinking stops after this many seconds, plus the time of this many time-outs. */
const ALLOWED = { seconds: 30, timeouts: 10 };
/** A run is taken to hang once it has had this many times as long as any that passed. */
const PATIENCE = { factor: 5, leastSeconds: 0.15 };

class Shrinker {
  readonly #deadline: number;

  constructor(
    readonly examiner: Examiner,
    readonly runTimeout: number,
  ) {
    this.#deadline = performance.now() + 1000 * (ALLOWED.seconds + ALLOWED.timeouts * runTimeout);
  }

  get #isStopped(): boolean {
    return this.examiner.signal.aborted || performance.now() > this.#deadline;
  }

  /** An interruption counts as a pass, so that the smallest failure so far can still be reported. */
  async attempt(cases: string[]): Promise<Failure | undefined> {
    return this.examiner.examine(cases, this.runTimeout).catch((error) => {
      if (this.examiner.signal.aborted) return undefined;
      throw error;
    });
  }

  async #suspectAlone(failure: Failure): Promise<Failure | undefined> {
    const { cases, wrongAt } = failure;
    if (cases.length === 1) return failure;
    return wrongAt === undefined ? undefined : this.attempt([cases[wrongAt] as string]);
  }

  /**
   * Leaves out runs of cases, of half the length each time, and later runs first. For a case that fails alone that
   * is plain halving; for one that fails after another, both stay.
   */
  async #withFewestCases(failure: Failure): Promise<Failure> {
    let least = failure;
    for (const size of halvings(failure.cases.length)) {
      for (let end = least.cases.length; end > 0 && !this.#isStopped; end -= size) {
        const rest = [...least.cases.slice(0, Math.max(end - size, 0)), ...least.cases.slice(end)];
        if (rest.length) least = (await this.attempt(rest)) ?? least;
      }
    }
    return least;
  }

  /** Tries many smaller cases in each run. */
  async #smallerByBatch(text: string): Promise<Failure | undefined> {
    const { problem } = this.examiner;
    for (const candidates of [problem.reductions(text), problem.variations(text)]) {
      for await (const batch of inBatches(candidates, () => BATCH_CASES)) {
        if (this.#isStopped) return undefined;
        const failure = await this.attempt(batch);
        if (!failure) continue;
        // A solver that is slow, or that carries state from case to case, is left to the search one by one.
        if (failure.exit.isTimedOut) return undefined;
        const least = (await this.#suspectAlone(failure)) ?? (await this.#withFewestCases(failure));
        return least.cases.length === 1 ? least : undefined;
      }
    }
    return undefined;
  }

  async #smallerOneByOne({ cases }: Failure, index: number): Promise<Failure | undefined> {
    for (const smaller of this.examiner.problem.reductions(cases[index] as string)) {
      if (this.#isStopped) return undefined;
      const failure = await this.attempt(cases.with(index, smaller));
      if (failure) return failure;
    }
    return undefined;
  }

  async shrink(first: Failure): Promise<Shrunk> {
    const alone = first.cases.length > 1 ? await this.#suspectAlone(first) : undefined;
    const suspect = first.wrongAt ?? first.cases.length - 1;
    if (!alone && !(await this.attempt(first.cases)))
      return { failure: first, origin: suspect, hindrance: this.#isStopped ? 'stopped' : 'unrepeatable' };
    let failure = alone ?? (await this.#withFewestCases(first));
    const origin = alone ? suspect : first.cases.indexOf(failure.cases.at(-1) as string);
    const repeat = async (step: () => Promise<Failure | undefined>): Promise<void> => {
      for (let smaller = await step(); smaller; smaller = await step()) failure = smaller;
    };
    if (failure.cases.length === 1 && !failure.exit.isTimedOut)
      await repeat(() => this.#smallerByBatch(failure.cases[0] as string));
    for (const index of failure.cases.keys()) await repeat(() => this.#smallerOneByOne(failure, index));
    return { failure, origin, hindrance: this.#isStopped ? 'stopped' : undefined };
  }
}

export async function shrink(examiner: Examiner, first: Failure): Promise<Shrunk> {
  const patient = (): Shrinker => new Shrinker(examiner, examiner.solver.timeout);
  const patience = Math.max(PATIENCE.factor * examiner.seconds.most, PATIENCE.leastSeconds);
  if (!first.exit.isTimedOut || patience >= examiner.solver.timeout) return patient().shrink(first);

  // To wait out the whole limit at each step would take minutes. So steps get less, and the result is confirmed.
  const hasty = await new Shrinker(examiner, patience).shrink(first);
  const failure = hasty.failure === first ? first : await patient().attempt(hasty.failure.cases);
  return failure ? { ...hasty, failure } : patient().shrink(first);
}
