// The caller's callbacks and signal, made safe to use from the middle of a run.

import { AbortError, messageOf } from '../errors.js';
import type { RunOptions } from '../options/table.js';
import type { Tuning } from './tuning.js';

export type Listeners = Pick<RunOptions, 'signal' | 'quiet' | 'onProgress' | 'onWarning'>;

/** A callback that throws or rejects stops the run as a signal does: between two chunks, and resumable. */
export function guardCallbacks(options: Listeners, { receiver }: Tuning, stop: (error: AbortError) => void): Listeners {
  const guard = <Value>(name: string, callback?: (value: Value) => unknown): ((value: Value) => void) | undefined => {
    const fail = (thrown: unknown): void => stop(new AbortError(thrown, `${name} threw: ${messageOf(thrown)}`));
    if (!callback) return undefined;
    return (value) => {
      try {
        Promise.resolve(callback(value)).catch(fail);
      } catch (thrown) {
        fail(thrown);
      }
    };
  };
  const signals = [options.signal, receiver?.signal].filter((signal) => signal !== undefined);
  return {
    ...options,
    // Node prints a warning when more than ten runs listen to one signal, but not when they depend on it.
    signal: signals[0] && AbortSignal.any(signals),
    onProgress: guard('onProgress', options.onProgress),
    onWarning: guard('onWarning', options.onWarning),
  };
}
