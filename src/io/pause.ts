import { nextTurn } from '#platform';

/** A cooperative yield between the steps of long work. It throws if the run has been aborted. */
export type Pause = () => Promise<void>;

const TIME_SLICE_MILLISECONDS = 10;

/** With a signal, a pause yields to the event loop once in each time slice. A worker has none: it is terminated. */
export function pauseFor(signal: AbortSignal | undefined): Pause {
  let sliceStart = performance.now();
  return async () => {
    if (!signal || performance.now() - sliceStart < TIME_SLICE_MILLISECONDS) return;
    await nextTurn();
    signal.throwIfAborted();
    sliceStart = performance.now();
  };
}
