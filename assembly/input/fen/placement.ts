// The first field of a FEN, a byte at a time. This reads what quick-placement.ts turns down, and says what is wrong.

import { Fault, Rules } from '../../abi';
import { filesOf, ranksOf } from '../../core/board';
import { byteAt, isBlank, isDigit, SEMICOLON, SLASH, ZERO } from '../../core/bytes';
import { Record } from '../../core/record';
import { guessRules, NO_RULES } from '../../rules/guess';
import { pieceOfLetter } from './letters';


@inline
export function endsField(at: usize, end: usize): bool {
  return at >= end || isBlank(byteAt(at)) || byteAt(at) == SEMICOLON;
}

export function findFieldEnd(at: usize, end: usize): usize {
  while (!endsField(at, end)) at++;
  return at;
}

function placePieces(record: Record, rules: Rules): usize {
  const files = filesOf(rules);
  const ranks = ranksOf(rules);
  let row: u32 = 0;
  let file: u32 = 0;
  let at = record.boardStart;
  record.board.clearSquares();
  for (; !endsField(at, record.boardEnd) && !record.fault; at++) {
    const byte = byteAt(at);
    const piece = pieceOfLetter(byte);
    if (byte == SLASH) {
      if (file != files) record.fail(Fault.RankLength, at, file, row + 1);
      row++;
      file = 0;
    } else if (piece) {
      if (row < ranks && file < files) record.board.place((ranks - 1 - row) * files + file, piece);
      file++;
    } else if (isDigit(byte) && byte != ZERO) {
      file += byte - ZERO;
    } else {
      record.fail(Fault.UnknownLetter, at, byte);
    }
  }
  if (at == record.boardStart) record.fail(Fault.EmptyBoard, at);
  if (row + 1 != ranks) record.fail(Fault.RankCount, at, row + 1, ranks);
  if (file != files) record.fail(Fault.RankLength, at, file, row + 1);
  return at;
}

/** Returns where the placement ends. */
export function parsePlacement(record: Record, rules: Rules): usize {
  const end = placePieces(record, rules);
  if (!record.fault) return end;
  const likelyRules = guessRules(record.boardStart, record.boardEnd);
  if (likelyRules != NO_RULES && likelyRules != rules) {
    record.fault = Fault.WrongRules;
    record.found = likelyRules;
  }
  return end;
}
