// The fast path for the end of a FEN, such as " w KQkq - 0 1", without a branch on its bytes. state.ts reads Shredder
// castling, comments and faults.

import { BLACK, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, bitsOf, byteAt, DASH, loadSplat, LOWER_A, SPACE, ZERO } from '../../core/bytes';
import { Record } from '../../core/record';
import { dialect } from '../../notation/dialect';

/** A side and its rights. The key is their text, from the space before the side to the one after the rights. */
@unmanaged
class Turn {
  key: u64;
  side: u32;
  rights: u32;
}

/** A perfect hash, found by search. */
const MULTIPLIER: u64 = 0x4be03db0dc2574bd;
const SLOT_BITS: u64 = 7;
const TURNS = memory.data(16 << (<i32>SLOT_BITS), 16);

function turnFor(key: u64): Turn {
  return changetype<Turn>(TURNS + ((<usize>((key * MULTIPLIER) >> (64 - SLOT_BITS))) << 4));
}

function addTurn(letter: u32, side: u32, rights: u32): void {
  const text: u64 = rights ? rights : DASH;
  const textBits = (71 - clz(text)) & ~7;
  const key = (<u64>(SPACE | (letter << 8) | (SPACE << 16))) | (text << 24) | ((<u64>SPACE) << (24 + textBits));
  const turn = turnFor(key);
  turn.key = key;
  turn.side = side;
  turn.rights = rights;
}

export function prepareTurns(): void {
  memory.fill(TURNS, 0, 16 << (<i32>SLOT_BITS));
  // An unused slot's key is 0, so the slot that 0 hashes to needs another key.
  turnFor(0).key = 1;
  for (let held = dialect.hasRights ? 15 : 0; held >= 0; held--) {
    let rights: u32 = 0;
    for (let index = 3; index >= 0; index--) if ((held >> index) & 1) rights = (rights << 8) | 'KQkq'.charCodeAt(index);
    addTurn(ascii('w'), WHITE, rights);
    addTurn(ascii('b'), BLACK, rights);
  }
  addTurn(dialect.whiteLetter, WHITE, 0);
}

/**
 * `at` is the end of the placement. Returns whether the rest of the text was read. For " w Kq - 12 7":
 *
 *   bytes     K q _ - _ 1 2 _ 7    length 9
 *   spaces    . . 1 . 1 . . 1 .    rightsLength 2, so the key is " w Kq "
 *   counters  . . . . 1 1 1 1 1    all that follows the dash, or the en passant square
 *   digits    . . . . . 1 1 . 1
 *   gaps      . . . . 1 . . 1 .    spaces before a digit: two, which with the digits make up the counters
 */
@inline
export function parseStateFast(record: Record, at: usize): bool {
  // Offsets and bits count from the rights.
  const bytes = v128.load(at, 3);
  const spaces = bitsOf(i8x16.eq(bytes, loadSplat(SPACE)));
  const rightsLength = ctz(spaces | 16);
  const length = <u32>(record.boardEnd - at - 3);
  const key = load<u64>(at) & (u64.MAX_VALUE >> (32 - rightsLength * 8));
  const turn = turnFor(key);
  if (key != turn.key) return false;
  if (length > 16) return false;
  let read = rightsLength + 2;
  let enPassantSquare = NO_SQUARE;
  if (byteAt(at + rightsLength + 4) != DASH) {
    const file = byteAt(at + rightsLength + 4) - LOWER_A;
    const rank = byteAt(at + rightsLength + 5) - (ZERO + 1);
    if ((file | rank) >= 8 || !dialect.hasRights) return false;
    enPassantSquare = rank * 8 + file;
    read++;
  }

  // Then comes nothing, or else two spaces that each have digits after them.
  if (length != read) {
    const counters = (((<u32>1) << length) - 1) & (u32.MAX_VALUE << read);
    const values = i8x16.sub(bytes, loadSplat(ZERO));
    const digits = counters & bitsOf(i8x16.eq(i8x16.min_u(values, loadSplat(9)), values));
    const gaps = counters & spaces & (digits >> 1);
    if (((gaps | digits) ^ counters) | (popcnt(gaps) ^ 2) | (ctz(gaps) ^ read)) return false;
  }

  const board = record.board;
  board.side = turn.side;
  board.rights = turn.rights;
  board.enPassantSquare = enPassantSquare;
  record.commentStart = record.commentEnd = 0;
  record.isPlain = true;
  return true;
}
