import { allowManyListeners } from '#platform';
import { AbortError, messageOf } from '../errors.js';

/** Stops a run at its first failure, or when the caller says so. */
export class Cancellation {
  readonly #controller = new AbortController();
  /** The signal's reason is the failure. */
  readonly signal = this.#controller.signal;
  readonly #callerSignal: AbortSignal;
  readonly #onAbort = (): void => this.fail(new AbortError(this.#callerSignal.reason));
  readonly fail = (error: unknown): void => this.#controller.abort(error);

  constructor(callerSignals: (AbortSignal | undefined)[]) {
    allowManyListeners(this.signal);
    // Node prints a warning when more than ten runs listen to one signal, but not when they depend on it.
    this.#callerSignal = AbortSignal.any(callerSignals.filter((signal) => signal !== undefined));
    if (this.#callerSignal.aborted) this.#onAbort();
    this.#callerSignal.addEventListener('abort', this.#onAbort);
  }

  /** Wraps a caller's callback, so that a throw or a rejection stops the run as a signal does: between two chunks. */
  guard<Value>(name: string, callback?: (value: Value) => unknown): ((value: Value) => void) | undefined {
    const fail = (thrown: unknown): void => this.fail(new AbortError(thrown, `${name} threw: ${messageOf(thrown)}`));
    if (!callback) return undefined;
    return (value) => {
      try {
        Promise.resolve(callback(value)).catch(fail);
      } catch (thrown) {
        fail(thrown);
      }
    };
  }

  release(): void {
    this.#callerSignal.removeEventListener('abort', this.#onAbort);
  }
}
