// Running under `ulimit -v`. Node reserves 10 GB of addresses around each WebAssembly memory, unless told not to.

import { readOrEmpty } from './cores.js';

const NO_GUARD_PAGES = '--disable-wasm-trap-handler';
/** Enough for a record of the largest size. Each memory reserves its most at once. */
const MAX_MEMORY_BYTES = 768 << 20;
const WASM_PAGE_BYTES = 1 << 16;
/** A thread's core and codecs, and its own heap. */
const BYTES_PER_THREAD = 3.5 * MAX_MEMORY_BYTES;
/** Node's own, the cores that detect and scan, and the first threads that unpack. */
const SHARED_BYTES = 7 * MAX_MEMORY_BYTES;
/** From here on, there is room for the guard pages of a thousand threads. */
const UNCONSTRAINED_BYTES = 2 ** 45;

let limit: number | undefined;

export function addressSpaceLimit(): number {
  limit ??= Number(
    /^Max address space\s+(\d+)/m.exec(readOrEmpty('/proc/self/limits'))?.[1] ?? Number.POSITIVE_INFINITY,
  );
  return limit;
}

export function threadsWithinAddressSpace(): number {
  return Math.max(Math.floor((addressSpaceLimit() - SHARED_BYTES) / BYTES_PER_THREAD), 1);
}

/** The flags with which Node must be started again to fit; none if it need not be. */
export function requiredNodeFlags(): string[] {
  if (addressSpaceLimit() >= UNCONSTRAINED_BYTES || process.execArgv.includes(NO_GUARD_PAGES)) return [];
  return [NO_GUARD_PAGES, `--wasm-max-mem-pages=${MAX_MEMORY_BYTES / WASM_PAGE_BYTES}`];
}
