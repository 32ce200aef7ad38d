// The usual end of a FEN, such as " w KQkq - 0 1", without a branch on its bytes. Anything else is left to state.ts:
// an en passant square, Shredder castling, a comment, or a fault.

import { Rules } from '../../abi';
import { BLACK, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, bitsOf, byteAt, DASH, matches, SPACE, ZERO } from '../../core/bytes';
import { Record } from '../../core/record';

/** A side and its rights. The key is their text, from the side to the dash for en passant. */
@unmanaged
@final
class Turn {
  key: u64;
  side: u32;
  rights: u32;
}

/** Found by trial: it sends every key to a slot of its own. */
const MULTIPLIER: u64 = 0xda94e3e8ab73738f;
const SLOT_BITS: u64 = 7;
const TURNS = memory.data(16 << (<i32>SLOT_BITS), 16);


@inline
function turnFor(key: u64): Turn {
  return changetype<Turn>(TURNS + ((<usize>((key * MULTIPLIER) >> (64 - SLOT_BITS))) << 4));
}

function addTurn(letter: u32, side: u32, rights: u32): void {
  const text: u64 = rights ? rights : DASH;
  const textBits = (71 - clz(text)) & ~7;
  const key = (<u64>(letter | (SPACE << 8))) | (text << 16) | ((<u64>(SPACE | (DASH << 8))) << (16 + textBits));
  const turn = turnFor(key);
  turn.key = key;
  turn.side = side;
  turn.rights = rights;
}

export function prepareTurns(rules: Rules): void {
  memory.fill(TURNS, 0, 16 << (<i32>SLOT_BITS));
  // An unused slot's key is 0, so the slot that 0 itself is sent to needs another.
  turnFor(0).key = 1;
  for (let held = rules == Rules.Chess ? 15 : 0; held >= 0; held--) {
    let rights: u32 = 0;
    for (let index = 3; index >= 0; index--) if ((held >> index) & 1) rights = (rights << 8) | 'KQkq'.charCodeAt(index);
    addTurn(ascii('w'), WHITE, rights);
    addTurn(ascii('b'), BLACK, rights);
  }
  if (rules == Rules.Xiangqi) addTurn(ascii('r'), WHITE, 0);
}

/**
 * `at` is the end of the placement. Returns whether the rest of the text was read. For " w Kq - 12 7":
 *
 *   bytes     K q _ - _ 1 2 _ 7    length 9
 *   spaces    . . 1 . 1 . . 1 .    rightsLength 2, so the key is "w Kq -"
 *   counters  . . . . 1 1 1 1 1    all that follows the key
 *   digits    . . . . . 1 1 . 1
 *   gaps      . . . . 1 . . 1 .    spaces before a digit: two, which with the digits make up the counters
 */
@inline
export function parseStateQuickly(record: Record, at: usize): bool {
  // Offsets and bits count from the rights.
  const bytes = v128.load(at, 3);
  const spaces = bitsOf(matches(bytes, SPACE));
  const rightsLength = ctz(spaces | 16);
  const length = <u32>(record.boardEnd - at - 3);
  const key = load<u64>(at, 1) & (u64.MAX_VALUE >> (32 - rightsLength * 8));
  const turn = turnFor(key);
  if (key != turn.key || byteAt(at) != SPACE || length > 16) return false;

  // Then comes nothing, or else two spaces that each have digits after them.
  const counters = (((<u32>1) << length) - 1) & (u32.MAX_VALUE << (rightsLength + 2));
  const digits =
    counters & bitsOf(i8x16.lt_s(i8x16.add(bytes, i8x16.splat(<i8>(0x80 - ZERO))), i8x16.splat(-128 + 10)));
  const gaps = counters & spaces & (digits >> 1);
  const hasCounters = (gaps | digits) == counters && popcnt(gaps) == 2 && ctz(gaps) == rightsLength + 2;
  if (!hasCounters && length != rightsLength + 2) return false;

  const board = record.board;
  board.side = turn.side;
  board.rights = turn.rights;
  board.passedSquare = NO_SQUARE;
  record.commentStart = record.commentEnd = 0;
  record.isPlain = true;
  return true;
}
