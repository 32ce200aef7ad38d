// Reads the notations that name points: ICCS and SAN. `--first-rank` says whether their ranks are 0 to 9 or 1 to 10.

import { Board } from '../../core/board';
import { ascii, byteAt, COLON, DASH, LOWER, LOWER_A, ZERO } from '../../core/bytes';
import { moveOf, originOf, targetOf } from '../../core/moves';
import { plan } from '../../core/plan';
import { isWordByte, peek } from '../../core/scan';
import { characterAt, codeOf, skipWord, widthOf } from '../../notation/characters';
import { pieceOfLetter } from '../../notation/dialect';
import { AMBIGUOUS, ILLEGAL, moveIn, parsedMove, textEndOf, UNREADABLE } from '../../notation/parsed-move';
import { lowest, withoutLowest } from './bitboard';
import { isLegalXiangqiMove } from './legality';
import { ANY, Form, formOf, namedFile, namedKind, namedRank, notationOf } from './notation';
import { SOLDIER } from './pieces';
import { owned, piecesOf } from './position';

/** The result is a parsed move, with the rank from 0 in place of the move. */
@inline
function readRank(at: usize, end: usize): u64 {
  const digit = characterAt(at, end);
  const number = codeOf(digit) - ZERO;
  if (number >= 10) return UNREADABLE;
  at += widthOf(digit);
  if (!plan.firstRank) return parsedMove(number, at);
  const tenEnd = number == 1 ? skipWord(at, end, '0') : 0;
  return tenEnd ? parsedMove(9, tenEnd) : number ? parsedMove(number - 1, at) : UNREADABLE;
}

/** Reads a point such as `h2`. The result is a parsed move, with the point in place of the move. */
@inline
function readPoint(at: usize, end: usize): u64 {
  const letter = characterAt(at, end);
  const file = (codeOf(letter) | LOWER) - LOWER_A;
  if (file >= 9) return UNREADABLE;
  const rank = readRank(at + widthOf(letter), end);
  return rank ? parsedMove(moveIn(rank) * 9 + file, textEndOf(rank)) : UNREADABLE;
}

/** The one legal move of `pieces` to a point, from that file and rank or from `ANY`. */
function findMoveTo(board: Board, pieces: v128, file: u32, rank: u32, to: u32): u32 {
  let move = ILLEGAL;
  for (; v128.any_true(pieces); pieces = withoutLowest(pieces)) {
    const from = lowest(pieces);
    if ((file != ANY && from % 9 != file) || (rank != ANY && from / 9 != rank)) continue;
    if (isLegalXiangqiMove(board, from, to)) move = move == ILLEGAL ? moveOf(from, to) : AMBIGUOUS;
  }
  return move;
}

function isFileLetter(byte: u32): bool {
  return byte - LOWER_A < 9;
}

/** Parses [piece] [file] [rank] [x - :] point, such as `Hg7`, `Cbe2` and `cxc4`. */
export function parseSan(start: usize, end: usize): u64 {
  const kind = byteAt(start) < LOWER_A ? pieceOfLetter(byteAt(start)) : 0;
  const origin = start + <usize>(kind != 0);
  const file = isFileLetter(peek(origin, end)) ? byteAt(origin) - LOWER_A : ANY;
  if (!kind && file == ANY) return UNREADABLE;
  let at = origin + <usize>(file != ANY);
  const parsedRank = readRank(at, end);
  const rank = parsedRank ? moveIn(parsedRank) : ANY;
  at = max(at, textEndOf(parsedRank));
  at += <usize>(peek(at, end) == ascii('x') || peek(at, end) == DASH || peek(at, end) == COLON);
  let target = isFileLetter(peek(at, end)) ? readPoint(at, end) : UNREADABLE;
  const namesOrigin = target != UNREADABLE;
  if (!namesOrigin && file != ANY) target = readPoint(origin, end);
  if (!target || isWordByte(peek(textEndOf(target), end))) return UNREADABLE;
  const notation = notationOf(namesOrigin ? Form.San : Form.BareSan, moveOf(0, moveIn(target)), kind, file, rank);
  return parsedMove(notation, textEndOf(target));
}

export function resolveSan(board: Board, notation: u32): u32 {
  const side = board.side;
  const kind = namedKind(notation);
  const file = namedFile(notation);
  const rank = namedRank(notation);
  const to = targetOf(notation);
  const isBare = formOf(notation) == Form.BareSan;
  const pieces = kind ? owned(kind, side) : !isBare && rank != ANY ? piecesOf(side) : owned(SOLDIER, side);
  if (!isBare) return findMoveTo(board, pieces, file, rank, to);
  // A bare point is a soldier's step forward, if one can make it.
  const step = kind ? ILLEGAL : findMoveTo(board, pieces, file, ANY, to);
  return step == ILLEGAL ? findMoveTo(board, pieces, ANY, ANY, to) : step;
}


@inline
export function resolvePoints(board: Board, notation: u32): u32 {
  const from = originOf(notation);
  const to = targetOf(notation);
  return isLegalXiangqiMove(board, from, to) ? moveOf(from, to) : ILLEGAL;
}


@inline
export function parseIccs(start: usize, end: usize): u64 {
  const origin = readPoint(start, end);
  if (!origin) return UNREADABLE;
  let at = textEndOf(origin);
  const separator = characterAt(at, end);
  if (codeOf(separator) == DASH) at += widthOf(separator);
  const target = readPoint(at, end);
  if (!target || isWordByte(peek(textEndOf(target), end))) return UNREADABLE;
  // In `H2e3`, the capital is more likely a piece than a file.
  const san = byteAt(start) < LOWER_A && isFileLetter(byteAt(at)) ? moveIn(parseSan(start, end)) : 0;
  const points = moveOf(moveIn(origin), moveIn(target));
  const notation = notationOf(san ? Form.SanOrPoints : Form.Points, points, namedKind(san), ANY, namedRank(san));
  return parsedMove(notation, textEndOf(target));
}
