// Makes a failure as small as it can: the fewest cases, and then the least of each.

import { type Examiner, type Failure, inBatches } from './runner.js';
import { halvings } from './problem.js';

export interface Shrunk {
  failure: Failure;
  /** The index of its last case among those first given, before that was made smaller. */
  origin: number;
  /** Why it may not be the smallest. */
  hindrance?: 'unrepeatable' | 'stopped';
}

const BATCH_CASES = 1000;
const ALLOWED = { seconds: 30, timeouts: 10 };
/** A run is taken to hang once it has had this many times as long as any that passed. */
const PATIENCE = { factor: 5, leastSeconds: 0.15 };

class Shrinker {
  readonly #examiner: Examiner;
  readonly #timeout: number;
  readonly #deadline: number;

  /** `timeout` is for each run. */
  constructor(examiner: Examiner, timeout: number) {
    this.#examiner = examiner;
    this.#timeout = timeout;
    this.#deadline = performance.now() + 1000 * (ALLOWED.seconds + ALLOWED.timeouts * timeout);
  }

  get #isStopped(): boolean {
    return this.#examiner.signal.aborted || performance.now() > this.#deadline;
  }

  /** An interruption counts as a pass, so that the smallest failure so far can still be told. */
  async attempt(cases: string[], timeout = this.#timeout): Promise<Failure | undefined> {
    return this.#examiner.examine(cases, timeout).catch((error) => {
      if (this.#examiner.signal.aborted) return undefined;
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
    const { problem } = this.#examiner;
    for (const candidates of [problem.reductions(text), problem.variations(text)]) {
      for await (const batch of inBatches(candidates, () => BATCH_CASES)) {
        if (this.#isStopped) return undefined;
        const failure = await this.attempt(batch);
        if (!failure) continue;
        // A slow solver needs smaller batches, and one that carries state needs none.
        if (failure.exit.isTimedOut) return undefined;
        const least = (await this.#suspectAlone(failure)) ?? (await this.#withFewestCases(failure));
        return least.cases.length === 1 ? least : undefined;
      }
    }
    return undefined;
  }

  async #smallerOneByOne({ cases }: Failure, index: number): Promise<Failure | undefined> {
    for (const smaller of this.#examiner.problem.reductions(cases[index] as string)) {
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

  // To wait out the whole limit at each step would take minutes. So the steps are hasty, and their result is confirmed.
  const hasty = await new Shrinker(examiner, patience).shrink(first);
  const failure = hasty.failure === first ? first : await patient().attempt(hasty.failure.cases);
  return failure ? { ...hasty, failure } : patient().shrink(first);
}
