// Boards of any size, one at a time: a row is a run of 64-bit words, and what leaves one word enters the next.

import { MAX_SIDE, Want } from '../../abi';
import { Board } from '../../core/board';
import { plan } from '../../core/plan';
import { Analysis, indirectMask } from '../../core/row';
import { letterBits, packRows } from './bit-rows';


@unmanaged
class Word {
  /** After the last sweep, only the safe squares. */
  empty: u64;
  straight: u64;
  diagonal: u64;
  /** What this row's knights and pawns attack in a row one away, and two away. */
  near: u64;
  far: u64;
  attacked: u64;
}

/** What the rows behind a sweep send into sixty-four files of the next row. */
@unmanaged
class Front {
  vertical: u64;
  leftwards: u64;
  rightwards: u64;
  near: u64;
  far: u64;
}

const WORD_BYTES = offsetof<Word>();
const FRONT_BYTES = offsetof<Front>();
const MAX_WORDS: usize = MAX_SIDE / 64;
const WORDS = memory.data(<i32>(MAX_SIDE * MAX_WORDS * WORD_BYTES), 16);
/** A spare one comes first, to take what leaves the board on the left. */
const FRONTS = memory.data(<i32>((MAX_WORDS + 1) * FRONT_BYTES), 16) + FRONT_BYTES;

function wordBits(letters: usize, bit: i32): u64 {
  const low = letterBits(v128.load(letters), bit) | (letterBits(v128.load(letters, 16), bit) << 16);
  const high = letterBits(v128.load(letters, 32), bit) | (letterBits(v128.load(letters, 48), bit) << 16);
  return (<u64>low) | ((<u64>high) << 32);
}

/** Tells the kinds of a row apart, and finds its leaps and the attacks to the right. */
@inline
function splitKinds(row: usize, letters: usize, width: u32): void {
  let ray: u64 = 0;
  let nearSpill: u64 = 0;
  let farSpill: u64 = 0;
  for (let file: u32 = 0; file < width; file += 64, row += WORD_BYTES) {
    const inside = u64.MAX_VALUE >> (64 - min<u32>(width - file, 64));
    const bit0 = wordBits(letters + file, 0) & inside;
    const bit1 = wordBits(letters + file, 1) & inside;
    const bit4 = wordBits(letters + file, 4) & inside;
    const knights = bit0 & bit1;
    const pawns = bit4 & ~(bit0 | bit1);
    const straight = bit4 & (bit0 ^ bit1);
    const empty = bit0 & ~bit4;
    // Adding a bit just right of a slider carries through the empty squares and stops on the first piece.
    const attacked = (empty + ((straight << 1) | ray)) ^ empty;
    const word = changetype<Word>(row);
    word.empty = empty;
    word.straight = straight;
    word.diagonal = (bit0 & ~bit1 & bit4) | (bit1 & ~bit4);
    word.near = (knights << 2) | (knights >> 2) | (pawns << 1) | (pawns >> 1) | nearSpill;
    word.far = (knights << 1) | (knights >> 1) | farSpill;
    word.attacked = attacked;
    if (file) {
      const left = changetype<Word>(row - WORD_BYTES);
      left.near |= (knights << 62) | (pawns << 63);
      left.far |= knights << 63;
    }
    ray = (straight | (attacked & empty)) >> 63;
    nearSpill = (knights >> 62) | (pawns >> 63);
    farSpill = knights >> 63;
  }
}


@inline
function attackLeftwards(row: usize, rowBytes: usize): void {
  let ray: u64 = 0;
  for (let at = row + rowBytes; at > row;) {
    const word = changetype<Word>((at -= WORD_BYTES));
    let open = word.empty;
    let reach = word.straight | (ray & open);
    reach |= open & (reach >> 1);
    reach |= (open &= open >> 1) & (reach >> 2);
    reach |= (open &= open >> 2) & (reach >> 4);
    reach |= (open &= open >> 4) & (reach >> 8);
    reach |= (open &= open >> 8) & (reach >> 16);
    reach |= open & (open >> 16) & (reach >> 32);
    word.attacked |= (reach >> 1) | ray;
    ray = reach << 63;
  }
}

/** Carries the rays and leaps across a row. On the last sweep, returns how many of its squares are safe. */
@inline
function crossRow(row: usize, rowBytes: usize, isLast: bool): u32 {
  let safe: u32 = 0;
  let spill: u64 = 0;
  for (let at = row, next = FRONTS; at < row + rowBytes; at += WORD_BYTES, next += FRONT_BYTES) {
    const word = changetype<Word>(at);
    const front = changetype<Front>(next);
    const empty = word.empty;
    const vertical = front.vertical;
    const attacked = word.attacked | front.near | vertical | front.leftwards | front.rightwards;
    const leftwards = word.diagonal | (front.leftwards & empty);
    const rightwards = word.diagonal | (front.rightwards & empty);
    word.attacked = attacked;
    if (isLast) safe += <u32>popcnt((word.empty = empty & ~attacked));
    front.vertical = word.straight | (vertical & empty);
    front.leftwards = leftwards >> 1;
    changetype<Front>(next - FRONT_BYTES).leftwards |= leftwards << 63;
    front.rightwards = (rightwards << 1) | spill;
    spill = rightwards >> 63;
    front.near = front.far | word.near;
    front.far = word.far;
  }
  return safe;
}

export function solveInWords(board: Board, analysis: Analysis): void {
  const width = board.width;
  const height = board.height;
  const words = (width + 63) >> 6;
  const rowBytes = words * WORD_BYTES;
  memory.fill(FRONTS, 0, words * FRONT_BYTES);
  for (let index: u32 = 0; index < height; index++) {
    const row = WORDS + index * rowBytes;
    splitKinds(row, board.rows + index * board.stride, width);
    attackLeftwards(row, rowBytes);
    crossRow(row, rowBytes, false);
  }
  memory.fill(FRONTS, 0, words * FRONT_BYTES);
  let safe: u32 = 0;
  for (let index = height; index; index--) safe += crossRow(WORDS + (index - 1) * rowBytes, rowBytes, true);
  analysis.safe = safe;
  if (!(plan.wants & Want.Maps)) return;
  analysis.whiteAttacks = indirectMask(
    packRows(WORDS + offsetof<Word>('attacked'), width, height, rowBytes, WORD_BYTES),
  );
  analysis.safeMap = indirectMask(packRows(WORDS + offsetof<Word>('empty'), width, height, rowBytes, WORD_BYTES));
}
