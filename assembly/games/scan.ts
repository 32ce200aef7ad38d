// Finds a game's moves in its text and parses them, which takes no board. Games use the same few thousand words over
// and over, so the notations of short words are kept in a cache.

import { bitsOf, byteAt, DOT, loadSplat, OPEN_BRACE, SPACE, ZERO } from '../core/bytes';
import { GOLDEN } from '../core/hash';
import { plan } from '../core/plan';
import { Ply } from '../core/ply';
import { findClosingBrace, skipAnnotation, skipCommonFiller, skipResult } from '../notation/movetext';
import { moveIn, textEndOf } from '../notation/parsed-move';
import { GameRules } from '../rules/rule-set';


@unmanaged
class CacheEntry {
  head: u64;
  tail: u32;
  notation: u32;
}

const CACHE_BITS: u32 = 14;
const CACHE_BYTES = offsetof<CacheEntry>() << CACHE_BITS;
const CACHE = memory.data(<i32>CACHE_BYTES, 64);
/** A Chinese move of four characters fits. */
const MAX_WORD_BYTES: usize = 12;

/** For each length of a word, a mask of as many bytes. */
const LOW_BYTES = memory.data(<i32>(MAX_WORD_BYTES + 1) * 16, 16);
for (let length: usize = 1; length <= MAX_WORD_BYTES; length++) memory.fill(LOW_BYTES + length * 16, 0xff, length);

/** The spelling that the entries hold for, or 0 before the first game. */
let cachedSpelling: u32 = 0;

/** The cache outlives the plan, so it is emptied when words come to mean something else. */
function dropOtherSpelling(): void {
  const spelling: u32 = 1 | (plan.firstRank << 1) | (plan.rules << 2) | (plan.letterCount << 8);
  if (cachedSpelling && cachedSpelling != spelling) memory.fill(CACHE, 0, CACHE_BYTES);
  cachedSpelling = spelling;
}

/** A word's first eight bytes. */
@inline
function headOf(start: usize, length: usize): u64 {
  return load<u64>(start) & load<u64>(length * 16, LOW_BYTES);
}


@inline
function tailOf(start: usize, length: usize): u32 {
  return load<u32>(start, 8) & load<u32>(length * 16, LOW_BYTES + 8);
}


@inline
function entryOf(head: u64, tail: u32): CacheEntry {
  const slot = <usize>(((head + tail) * GOLDEN) >> (64 - CACHE_BITS));
  return changetype<CacheEntry>(CACHE + slot * offsetof<CacheEntry>());
}

function remember(start: usize, end: usize, notation: u32): void {
  // Two plans may have different `--letters`.
  if (end - start > MAX_WORD_BYTES || byteAt(end) > SPACE || plan.letterCount) return;
  const head = headOf(start, end - start);
  const tail = tailOf(start, end - start);
  const entry = entryOf(head, tail);
  entry.head = head;
  entry.tail = tail;
  entry.notation = notation;
}


@inline
function blanksIn(bytes: v128): u32 {
  return bitsOf(i8x16.le_u(bytes, loadSplat(SPACE)));
}

/** Notes a move from `start` to `end`, and returns the ply after it. */
@inline
function addMove(ply: Ply, start: usize, end: usize, notation: u32): Ply {
  ply.annotationEnd = start;
  ply.move = notation;
  ply.next.annotationStart = end;
  return ply.next;
}

/**
 * The fast path: it goes on for as long as each move is in the cache, and has at most a comment and a number before it.
 * With a bit for each byte after the comment, the first on the left:
 *
 *   text     _ 1 2 . . . _ N f 3 _
 *   filler   1 1 1 1 1 1 1 0 0 0 0
 *   number   0 1 1 0 0 0 0 0 0 0 0
 *   stop     0 0 0 1 0 0 0 0 0 0 0
 */
function scanCachedMoves(ply: Ply, end: usize): Ply {
  let at = ply.annotationStart;
  // No closing brace lies between here and `at`. A search from here need not wait until the move has been found.
  let searchStart = at;
  while (true) {
    if (load<u16>(at) == (SPACE | (OPEN_BRACE << 8))) at = findClosingBrace(searchStart, end) + 1;
    searchStart = at;
    const bytes = v128.load(at);
    const blanks = blanksIn(bytes);
    const letters = bitsOf(i8x16.ge_u(bytes, loadSplat(ZERO + 10)));
    const filler = (letters - 1) & ~letters;
    const start = at + ctz(letters);
    const wordEnd = at + (blanks & ~filler ? ctz(blanks & ~filler) : 16 + ctz(blanksIn(v128.load(at, 16))));
    const number = bitsOf(i8x16.gt_s(bytes, loadSplat(ZERO - 1))) & filler;
    const dots = bitsOf(i8x16.eq(bytes, loadSplat(DOT))) & filler;
    // Adding a run's lowest bit carries to the bit after it. The digits must be one run, and the dots the next.
    const stop = number + (number & -number);
    if ((filler & ~(blanks | number | dots)) | (stop & ~dots) | ((dots + stop) & dots)) return ply;
    if (wordEnd - start > MAX_WORD_BYTES) return ply;
    if (wordEnd > end) return ply;
    const head = headOf(start, wordEnd - start);
    const tail = tailOf(start, wordEnd - start);
    const entry = entryOf(head, tail);
    if ((entry.head ^ head) | (entry.tail ^ tail)) return ply;
    ply = addMove(ply, start, (at = wordEnd), entry.notation);
  }
}

/**
 * Fills in the main line's plies from `ply` on, with a notation in place of each move, and returns the last. That one's
 * annotation ends at the result, at the text's end, or at a token that cannot be read.
 */
export function scanMainLine<R extends GameRules>(rules: R, ply: Ply, start: usize, end: usize): Ply {
  dropOtherSpelling();
  ply.annotationStart = start;
  let at = (ply = scanCachedMoves(ply, end)).annotationStart;
  while ((at = skipCommonFiller(at, end)) < end) {
    const parsed = rules.parseMove(at, end);
    if (parsed) {
      remember(at, textEndOf(parsed), moveIn(parsed));
      ply = scanCachedMoves(addMove(ply, at, textEndOf(parsed), moveIn(parsed)), end);
      at = ply.annotationStart;
      continue;
    }
    const after = skipResult(at, end) ? 0 : skipAnnotation(at, end);
    if (!after) break;
    at = after;
  }
  ply.annotationEnd = at;
  return ply;
}
