// The first field of a FEN, without a branch on its bytes. Each byte covers some squares, and a rank's widths, such
// as 2 1 4 1 for "2p4R", are looked up among all the ways to fill a rank. That checks the rank, and gives the
// shuffle that moves its pieces to their files.

import { BLOCK_SIZE, recordAt } from '../../core/block';
import { BLACK_PIECE, Board } from '../../core/board';
import { bitsOf, LOWER, LOWER_A, matches, SLASH } from '../../core/bytes';
import { dialect, KINDS } from '../../notation/dialect';

/** The longest placement is 99 bytes. */
const SCANNED_BYTES: usize = 112;

// What the scan leaves for each record: a piece and a width for each byte, a bit for each slash, and the length.
const PIECES: usize = 0;
const WIDTHS: usize = SCANNED_BYTES;
const SLASHES: usize = 2 * SCANNED_BYTES;
const LENGTH: usize = SLASHES + 16;
const SCAN_BYTES: usize = 256;
/** A malformed placement can be read past the end of its scan. */
const SCANS = memory.data(<i32>((BLOCK_SIZE + 1) * SCAN_BYTES), 64);

/** One way to fill a rank. Its key holds one width in each byte, and a ninth width shares the first byte. */
@unmanaged
class RankShape {
  shuffle: v128;
  key: u64;
}

/** A perfect hash, found by search, for the keys of eight files and for those of nine. */
const MULTIPLIER: u64 = 0xfca7cb5fbf05f8fb;
const SLOT_BITS: u64 = 11;
const SHAPES = memory.data(32 << (<i32>SLOT_BITS), 64);
/** For each length of a rank's text with its slash, up to 65: the bits of its key. None for a length that cannot be. */
const KEY_MASKS = memory.data(66 * 8, 8);

function slotOf(key: u64): usize {
  return (<usize>((key * MULTIPLIER) >> (64 - SLOT_BITS))) << 5;
}

function shapeFor(key: u64): RankShape {
  return changetype<RankShape>(SHAPES + slotOf(key));
}

export function prepareRanks(): void {
  const files = dialect.files;
  memory.fill(SHAPES, 0, 32 << (<i32>SLOT_BITS));
  // An unused slot's key is 0, so the slot that 0 hashes to needs another key.
  shapeFor(0).key = 1;
  for (let length: u32 = 1; length <= 8; length++)
    store<u64>(KEY_MASKS + (length + 1) * 8, (<u64>0x0f0f0f0f0f0f0f0f) >> (64 - length * 8));
  store<u64>(KEY_MASKS + 10 * 8, files == 9 ? u64.MAX_VALUE : 0);
  // Each bit of `breaks` says whether a new byte starts after that file.
  for (let breaks: u32 = 0; breaks < (<u32>1) << (files - 1); breaks++) {
    let key: u64 = 0;
    for (let file: u32 = 0; file < files; file++) {
      const byte = popcnt(breaks & (((<u32>1) << file) - 1));
      key += byte == 8 ? 0x10 : (<u64>1) << (byte * 8);
    }
    const shape = shapeFor(key);
    shape.key = key;
    for (let file: u32 = 0; file < files; file++) {
      store<u8>(changetype<usize>(shape) + file, popcnt(breaks & (((<u32>1) << file) - 1)));
    }
  }
}

/** The width of each byte from the slash, whose width no rank can hold, to the digit 9. */
const GAPS = memory.data<u8>([15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0], 16);

/** Returns a bit for each of the sixteen bytes that has no place in a placement. */
@inline
function scanSixteen(text: usize, scan: usize, offset: usize): u64 {
  const bytes = v128.load(text + offset);
  const letters = i8x16.sub(v128.or(bytes, i8x16.splat(<i8>LOWER)), i8x16.splat(<i8>LOWER_A));
  const kinds = v128.or(
    i8x16.swizzle(v128.load(KINDS), letters),
    i8x16.swizzle(v128.load(KINDS, 16), i8x16.sub(letters, i8x16.splat(16))),
  );
  const colours = v128.and(i8x16.gt_s(bytes, i8x16.splat(<i8>(LOWER_A - 1))), i8x16.splat(<i8>BLACK_PIECE));
  const gaps = i8x16.swizzle(v128.load(GAPS), i8x16.sub(bytes, i8x16.splat(<i8>SLASH)));
  const widths = v128.or(gaps, i8x16.min_u(kinds, i8x16.splat(1)));
  v128.store(scan + offset, v128.or(kinds, colours), PIECES);
  v128.store(scan + offset, widths, WIDTHS);
  store<u16>(scan + offset / 8, bitsOf(matches(bytes, SLASH)), SLASHES);
  return (<u64>bitsOf(matches(widths, 0))) << (offset & 63);
}

/** V8 hoists constants out of a loop only if the loop's test comes last. */
export function scanAll(count: u32): void {
  let index: u32 = 0;
  do {
    const text = recordAt(index).boardStart;
    const scan = SCANS + index * SCAN_BYTES;
    let invalid = scanSixteen(text, scan, 0) | scanSixteen(text, scan, 16);
    invalid |= scanSixteen(text, scan, 32) | scanSixteen(text, scan, 48);
    let length = <usize>ctz(invalid);
    for (let offset: usize = 64; !invalid && offset < SCANNED_BYTES; offset += 16) {
      invalid = scanSixteen(text, scan, offset);
      length = 64 + <usize>ctz(invalid);
    }
    store<usize>(scan, length, LENGTH);
  } while (++index < count);
}

/** The length of the placement of record `index`. After `placeAll`, it is 0 if the fast path rejected it. */
export function placementLength(index: u32): usize {
  return load<usize>(SCANS + index * SCAN_BYTES, LENGTH);
}

/** Places the rank that is `length` bytes from `start`, with its slash. Returns 0 if it is well-formed. */
@inline
function placeRank(squares: usize, start: usize, length: usize, files: u32): u64 {
  const ninth = files == 8 ? 0 : (<u64>load<u8>(start, WIDTHS + 8)) << 4;
  const key = (load<u64>(start, WIDTHS) | ninth) & load<u64>(length * 8, KEY_MASKS);
  const slot = slotOf(key);
  const pieces = i8x16.swizzle(v128.load(start, PIECES), v128.load(slot, SHAPES));
  v128.store64_lane(squares, pieces, 0);
  if (files == 9) v128.store8_lane(squares + 8, pieces, 8);
  return key ^ load<u64>(slot, SHAPES + offsetof<RankShape>('key'));
}

/** The length of the text of four or five ranks. `slashes` has a bit for the end of each. */
@inline
function measureHalf(slashes: u64, ranks: u32): usize {
  slashes &= slashes - 1;
  slashes &= slashes - 1;
  slashes &= slashes - 1;
  return <usize>ctz(ranks == 8 ? slashes : slashes & (slashes - 1));
}

/**
 * Places the four or five ranks that start at `squares`, from the top down. `slashes` has a bit for the end of each,
 * counted from `start`.
 *
 *   text     r 3 k 3 / 8 / 2 p 4 R / 8 /
 *   widths   1 3 1 3 - 8 - 2 1 4 1 - 8 -
 *   slashes  . . . . 1 . 1 . . . . 1 . 1    first 4, second 6, third 11, fourth 13
 *
 * The third rank is the 11 - 6 - 1 bytes from 7. Its key, the widths 2 1 4 1, finds the shuffle 0 0 1 2 2 2 2 3, which
 * spreads the pieces of those bytes, . p . R, over the files as . . p . . . . R.
 */
@inline
function placeHalf(squares: usize, start: usize, slashes: u64, files: u32, ranks: u32): u64 {
  const first = <usize>ctz(slashes);
  const second = <usize>ctz((slashes &= slashes - 1));
  const third = <usize>ctz((slashes &= slashes - 1));
  const fourth = <usize>ctz((slashes &= slashes - 1));
  const top = ranks / 2 - 1;
  let wrong = placeRank(squares + top * files, start, first + 1, files);
  wrong |= placeRank(squares + (top - 1) * files, start + first + 1, second - first, files);
  wrong |= placeRank(squares + (top - 2) * files, start + second + 1, third - second, files);
  wrong |= placeRank(squares + (top - 3) * files, start + third + 1, fourth - third, files);
  if (ranks == 8) return wrong;
  const fifth = <usize>ctz(slashes & (slashes - 1));
  return wrong | placeRank(squares, start + fourth + 1, fifth - fourth, files);
}

/** Fills the board from the scan of record `index`, and returns whether the placement is well-formed. */
@inline
function placeRanks(index: u32, board: Board, files: u32, ranks: u32): bool {
  const scan = SCANS + index * SCAN_BYTES;
  const half = (files * ranks) / 2;
  const topSlashes = load<u64>(scan, SLASHES);
  if (placeHalf(board.squares + half, scan, topSlashes, files, ranks)) return false;
  // Half a board fits the 57 bits that one load gives. The placement's end stands in for a last slash.
  const middle = measureHalf(topSlashes, ranks) + 1;
  const rest = placementLength(index) - middle;
  const slashes = (load<u64>(scan + (middle >> 3), SLASHES) >> (middle & 7)) | ((<u64>1) << rest);
  const wrong = placeHalf(board.squares, scan + middle, slashes, files, ranks);
  return !(wrong | (measureHalf(slashes, ranks) ^ rest));
}

/** For boards of 8 or 9 files, and 8 or 10 ranks. Both must be constants. */
@inline
export function placeAll(count: u32, files: u32, ranks: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const board = recordAt(index).board;
    board.width = files;
    board.height = ranks;
    if (!placeRanks(index, board, files, ranks)) store<usize>(SCANS + index * SCAN_BYTES, 0, LENGTH);
  }
}
