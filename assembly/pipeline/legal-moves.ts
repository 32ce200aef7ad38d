// The legal moves of a row's position, which must be legal itself, as the `move` column spells them.

import { MAX_MOVES } from '../abi';
import { recordOf } from '../core/block';
import { scratch } from '../core/buffers';
import { byteAt, LOWER_A, SPACE, writeByte, ZERO } from '../core/bytes';
import { listedMove } from '../core/moves';
import { DetailedRow } from '../core/row';
import { dialect } from '../notation/dialect';
import { GameRules } from '../rules/rule-set';

/** Each move's text as a number whose highest byte is its first letter, so that the numbers sort as the texts do. */
const TEXTS = memory.data(<i32>(MAX_MOVES * 8), 8);

/** Lists the moves in MOVES, and returns their number. */
export function listSpelledMoves<R extends GameRules>(rules: R, row: DetailedRow): u32 {
  const count = rules.listMoves(row.board);
  rules.spellListedMoves(row.board, count, recordOf(row).isChess960);
  return count;
}

/** Writes the first `count` of MOVES, sorted as text and with spaces between, and returns the end. */
export function writeListedMoves<R extends GameRules>(rules: R, start: usize, count: u32): usize {
  const end = TEXTS + count * 8;
  for (let slot = TEXTS, index: u32 = 0; slot < end; slot += 8, index++) {
    store<u64>(slot, 0);
    rules.writeMove(slot, listedMove(index));
    const text = bswap(load<u64>(slot));
    let at = slot;
    for (; at > TEXTS && load<u64>(at - 8) > text; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<u64>(at, text);
  }
  let out = start;
  for (let slot = TEXTS; slot < end; slot += 8) {
    store<u64>(out, bswap(load<u64>(slot)));
    out = writeByte(out + 8 - <usize>(ctz(load<u64>(slot)) >> 3), SPACE);
  }
  return max(out - 1, start);
}

export function addLegalMoves<R extends GameRules>(rules: R, row: DetailedRow): void {
  row.legalStart = scratch.next;
  row.legalEnd = scratch.next = writeListedMoves(rules, scratch.next, listSpelledMoves(rules, row));
}

function squareAt(text: usize, width: u32): u32 {
  return (byteAt(text + 1) - dialect.firstRank) * width + byteAt(text) - LOWER_A;
}

/** The index is read from the move's text, which `--pov` has mirrored already. A null move has none. */
export function addMoveIndex(row: DetailedRow): void {
  const move = row.moveStart;
  const width = row.board.width;
  row.moveIndex = NaN;
  if (move < row.moveEnd && byteAt(move) != ZERO)
    row.moveIndex = <f64>(squareAt(move, width) * width * row.board.height + squareAt(move + 2, width));
}
