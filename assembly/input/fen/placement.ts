// The slow path for a FEN's first field: it reads what fast-placement.ts rejects, and reports the fault.

import { Fault } from '../../abi';
import { byteAt, SEMICOLON, SLASH, ZERO } from '../../core/bytes';
import { Record } from '../../core/record';
import { isBlank, isDigit } from '../../core/scan';
import { dialect, pieceOfLetter } from '../../notation/dialect';
import { checkForWrongRules } from '../../rules/guess';

export function endsField(at: usize, end: usize): bool {
  return at >= end || isBlank(byteAt(at)) || byteAt(at) == SEMICOLON;
}

export function findFieldEnd(at: usize, end: usize): usize {
  while (!endsField(at, end)) at++;
  return at;
}

function placePieces(record: Record): usize {
  const files = dialect.files;
  const ranks = dialect.ranks;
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
export function parsePlacement(record: Record): usize {
  const end = placePieces(record);
  if (record.fault) checkForWrongRules(record, record.boardStart, record.boardEnd);
  return end;
}
