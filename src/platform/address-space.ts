// Running under `ulimit -v`. Node reserves 10 GB of addresses around each WebAssembly memory, unless told not to.

import { readOrEmpty } from './cores.js';

const NO_GUARD_PAGES = '--disable-wasm-trap-handler';
/** The cap on a WebAssembly memory, all of which it reserves at once. It holds a record of the largest size. */
const MAX_MEMORY_BYTES = 768 << 20;
const WASM_PAGE_BYTES = 1 << 16;
/** What each thread reserves for its core, its codecs and its heap. */
const BYTES_PER_THREAD = 3.5 * MAX_MEMORY_BYTES;
/** What a process reserves for Node, the cores that detect and scan, and the first decompression threads. */
const SHARED_BYTES = 7 * MAX_MEMORY_BYTES;
/** Under a limit too low for that, the memories share what Node itself leaves. There are this many on one thread. */
const MEMORY_COUNT = 6;
const NODE_BYTES = 1.5 * 2 ** 30;
/** The lowest cap, which holds zstd's largest window. */
const MIN_MEMORY_BYTES = 160 << 20;
/** A limit this high has room for the guard pages of a thousand threads. */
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

/** A memory that only just fits would leave Node nothing for its own heap, and Node would abort. */
function restartFlags(): string[] {
  const share = (addressSpaceLimit() - NODE_BYTES) / MEMORY_COUNT;
  const cap = Math.min(Math.max(share, MIN_MEMORY_BYTES), MAX_MEMORY_BYTES);
  return [NO_GUARD_PAGES, `--wasm-max-mem-pages=${Math.floor(cap / WASM_PAGE_BYTES)}`];
}

/** The flags with which Node must be restarted to fit the limit; empty if it needs no restart. */
export function requiredNodeFlags(): string[] {
  return addressSpaceLimit() >= UNCONSTRAINED_BYTES || process.execArgv.includes(NO_GUARD_PAGES) ? [] : restartFlags();
}

export function isRestarted(): boolean {
  return restartFlags().every((flag) => process.execArgv.includes(flag));
}
