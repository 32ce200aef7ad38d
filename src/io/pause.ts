import { nextTurn } from '#platform';

/** Called between the steps of long work. It throws if the run is to stop. */
export type Pause = () => Promise<void>;

const TIME_SLICE_MILLISECONDS = 10;

/** With a signal, it lets the event loop turn now and then. A worker has none: it is simply ended. */
export function pauseFor(signal: AbortSignal | undefined): Pause {
  let sliceStart = performance.now();
  return async () => {
    if (!signal || performance.now() - sliceStart < TIME_SLICE_MILLISECONDS) return;
    await nextTurn();
    signal.throwIfAborted();
    sliceStart = performance.now();
  };
}
