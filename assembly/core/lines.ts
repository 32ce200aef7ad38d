import { bitsOf, CR, LF, matches } from './bytes';

/** The most bytes that can be counted in one go: a lane's count is a byte, and grows by up to four a step. */
const SPAN_BYTES: usize = 63 * 64;


@inline
function sumBytes(counts: v128): u32 {
  const sums = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(counts));
  return (
    i32x4.extract_lane(sums, 0) +
    i32x4.extract_lane(sums, 1) +
    i32x4.extract_lane(sums, 2) +
    i32x4.extract_lane(sums, 3)
  );
}


@inline
function loneReturnsAt(at: usize): v128 {
  return v128.andnot(matches(v128.load(at), CR), matches(v128.load(at, 1), LF));
}

function countLoneReturns(start: usize): u32 {
  let counts = i8x16.splat(0);
  for (let at = start; at < start + SPAN_BYTES; at += 16) {
    counts = i8x16.sub(counts, loneReturnsAt(at));
  }
  return sumBytes(counts);
}

function countSpan(start: usize): u32 {
  let feeds = i8x16.splat(0);
  let returns = i8x16.splat(0);
  for (let at = start; at < start + SPAN_BYTES; at += 64) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const found = i8x16.add(i8x16.add(matches(a, LF), matches(b, LF)), i8x16.add(matches(c, LF), matches(d, LF)));
    feeds = i8x16.sub(feeds, found);
    returns = v128.or(
      returns,
      v128.or(v128.or(matches(a, CR), matches(b, CR)), v128.or(matches(c, CR), matches(d, CR))),
    );
  }
  return sumBytes(feeds) + (v128.any_true(returns) ? countLoneReturns(start) : 0);
}

/** Counts each LF, and each CR that no LF follows. */
export function countLines(start: usize, end: usize): u32 {
  let lines: u32 = 0;
  for (; start + SPAN_BYTES < end; start += SPAN_BYTES) lines += countSpan(start);
  for (; start < end; start += 16) {
    const breaks = bitsOf(v128.or(matches(v128.load(start), LF), loneReturnsAt(start)));
    lines += popcnt(breaks << (32 - <u32>min<usize>(end - start, 16)));
  }
  return lines;
}
