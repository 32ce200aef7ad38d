// Stands in for io/system.ts.

import type * as System from './node.js';

export { needsNode as readSync } from '../browser/absent.js';

/** A timer would wait 4 ms, or a second in a tab that is not shown. */
export const nextTurn: typeof System.nextTurn = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

export const allowManyListeners: typeof System.allowManyListeners = () => {};

export const describeErrno: typeof System.describeErrno = () => undefined;

/** There is only one thread, and most pages may not have a `SharedArrayBuffer`. */
export const sharedBytes: typeof System.sharedBytes = (length) => new Uint8Array(length);

export const copyBytes: typeof System.copyBytes = (bytes, target, at) => target.set(bytes, at);

export const spareMemory: typeof System.spareMemory = () => Number.POSITIVE_INFINITY;
