import { byteAt, SLASH, ZERO } from '../core/bytes';
import { isDigit, isWordByte } from '../core/scan';
import { Game } from './game';

const MAX_COUNTER: u32 = 400_000_000;

/** Reads the numbers that end a FEN, of which there may be none, one or two. Returns whether it has any. */
export function readCounters(game: Game, start: usize, end: usize): bool {
  const textEnd = end;
  game.board.halfmoveClock = game.moveNumber = 0;
  for (let left = 2; left && end > start; left--) {
    let at = end;
    while (at > start && isDigit(byteAt(at - 1))) at--;
    if (at == end || at == start || isWordByte(byteAt(at - 1)) || byteAt(at - 1) == SLASH) break;
    let value: u32 = 0;
    for (let digit = at; digit < end; digit++) value = min(value * 10 + byteAt(digit) - ZERO, MAX_COUNTER);
    game.moveNumber = game.board.halfmoveClock;
    game.board.halfmoveClock = value;
    for (end = at; end > start && !isWordByte(byteAt(end - 1));) end--;
  }
  game.moveNumber = max<u32>(game.moveNumber, 1);
  return end < textEnd;
}
