// Copies many texts of like length.

import { copyBytes } from './bytes';

/** Well within the padding of a buffer. */
const MAX_USUAL_BYTES: u64 = 128;

/** A length that few of `count` texts pass, given their sum. */
export function usualLength(bytes: u64, count: u32): usize {
  return <usize>min((bytes + (bytes >> 1)) / max<u32>(count, 1), MAX_USUAL_BYTES);
}

/** `copyBytes`, but it moves at least `usual` bytes, so that the branch at the end of its loop is predictable. */
@inline
export function copyText(out: usize, start: usize, end: usize, usual: usize): usize {
  copyBytes(out, start, max(end, start + usual));
  return out + (end - start);
}
