// Reference-counted pages of shared memory for decoded text, which any thread reads in place. They are pooled, since
// fresh memory costs more than a copy, and shared memory is slow to be freed.

import { sharedBytes } from '#platform';

export const PAGE_BYTES = 1 << 20;
const IDLE_MILLISECONDS = 1000;

const free: Uint8Array[] = [];
const refCounts = new WeakMap<ArrayBufferLike, number>();
let idleTimer: NodeJS.Timeout | undefined;

export function takePage(): Uint8Array {
  const page = free.pop() ?? sharedBytes(PAGE_BYTES);
  refCounts.set(page.buffer, 1);
  return page;
}

/** Adds a reference to the page that holds the bytes. Returns false if they are not part of a page. */
export function retainPage({ buffer }: Uint8Array): boolean {
  const count = refCounts.get(buffer);
  if (count) refCounts.set(buffer, count + 1);
  return Boolean(count);
}

export function releasePage({ buffer }: Uint8Array): void {
  const count = (refCounts.get(buffer) as number) - 1;
  refCounts.set(buffer, count);
  if (count) return;
  free.push(new Uint8Array(buffer));
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => free.splice(0), IDLE_MILLISECONDS);
  // In a browser a timer is a number.
  idleTimer.unref?.();
}
