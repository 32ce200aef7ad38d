// The legal moves of the loaded position, which must be legal itself. Castling is the king taking its own rook.

import { Board, KIND_BITS, NO_SQUARE, WHITE } from '../../core/board';
import { GenerationMode, listMove, moveOf } from '../../core/moves';
import {
  attacksOf,
  between,
  bit,
  forward,
  kingAttacks,
  lowest,
  pawnAttacks,
  RANK_1,
  RANK_8,
  rankAttacks,
} from './attacks';
import { countMoves } from './move-count';
import { KNIGHT, PAWN, QUEEN } from './pieces';
import { attackersOf, findPinned, pinLineOf, position } from './position';
import { backRankOf, findCastlingRooks, findEnPassantSquare } from './rights';

/** Each `add…` takes the number of moves found so far, and returns the new number. */
@inline
function add(found: u32, mode: GenerationMode, from: u32, targets: u64, promotion: u32 = 0): u32 {
  if (mode != GenerationMode.List) return found + <u32>popcnt(targets);
  for (; targets; targets &= targets - 1) listMove(found++, moveOf(from, lowest(targets), promotion));
  return found;
}


@inline
export function pawnTargets(from: u32, side: u32): u64 {
  const empty = ~position.occupied;
  const step = forward(bit(from), side) & empty;
  const doublePush = forward(step & (side == WHITE ? RANK_1 << 16 : RANK_8 >> 16), side) & empty;
  return step | doublePush | (pawnAttacks(bit(from), side) & position.piecesOf(side ^ 1));
}

function addPieceMoves(found: u32, mode: GenerationMode, board: Board, pieces: u64, pinned: u64, allowed: u64): u32 {
  const side = board.side;
  for (let rest = pieces; rest; rest &= rest - 1) {
    const from = lowest(rest);
    const kind = board.pieceAt(from) & KIND_BITS;
    let targets = allowed & (kind == PAWN ? pawnTargets(from, side) : attacksOf(kind, side, from, position.occupied));
    if (pinned & bit(from)) targets &= pinLineOf(position.kingOf(side), from);
    if (kind == PAWN && targets & (RANK_1 | RANK_8)) {
      for (let promotion = KNIGHT; promotion <= QUEEN; promotion++) found = add(found, mode, from, targets, promotion);
    } else {
      found = add(found, mode, from, targets);
    }
  }
  return found;
}

/** The pawns that may take en passant. */
export function findEnPassantTakers(board: Board): u64 {
  const side = board.side;
  const passed = findEnPassantSquare(board);
  const after = position.occupied ^ forward(passed, side ^ 1) ^ passed;
  let takers = pawnAttacks(passed, side ^ 1) & position.pawns & position.piecesOf(side);
  for (let rest = takers; rest; rest &= rest - 1) {
    if (attackersOf(position.kingOf(side), side, after ^ bit(lowest(rest)))) takers ^= bit(lowest(rest));
  }
  return takers;
}

export function castledKing(king: u32, rook: u32): u32 {
  return (king & 56) + (rook > king ? 6 : 2);
}

export function castledRook(king: u32, rook: u32): u32 {
  return (king & 56) + (rook > king ? 5 : 3);
}

/** Whether the way is free and safe for a king that is not in check, and a rook that has the right. */
export function canCastle(side: u32, king: u32, rook: u32): bool {
  const others = position.occupied ^ bit(king) ^ bit(rook);
  let kingPath = between(king, castledKing(king, rook)) | bit(castledKing(king, rook));
  if ((kingPath | between(rook, castledRook(king, rook)) | bit(castledRook(king, rook))) & others) return false;
  while (kingPath && !attackersOf(lowest(kingPath), side, others)) kingPath &= kingPath - 1;
  return !kingPath;
}

export function addSpecialMoves(found: u32, mode: GenerationMode, board: Board, checkers: u64): u32 {
  const side = board.side;
  const king = position.kingOf(side);
  for (let rest = board.enPassantSquare == NO_SQUARE ? 0 : findEnPassantTakers(board); rest; rest &= rest - 1) {
    found = add(found, mode, lowest(rest), bit(board.enPassantSquare));
  }
  // Wherever the two stand, the rook must be in the king's sight.
  if (checkers || !(rankAttacks(king, position.occupied) & position.straight & position.piecesOf(side))) return found;
  for (let rest = findCastlingRooks(board) & backRankOf(side); rest; rest &= rest - 1) {
    if (canCastle(side, king, lowest(rest))) found = add(found, mode, king, bit(lowest(rest)));
  }
  return found;
}

/** `kingSteps` are the king's legal steps, and `pinned` the mover's pinned pieces. */
export function generateMoves(board: Board, kingSteps: u64, checkers: u64, pinned: u64, mode: GenerationMode): u32 {
  const side = board.side;
  const king = position.kingOf(side);
  let found = add(0, mode, king, kingSteps);
  if (popcnt(checkers) > 1) return found;
  const allowed = checkers ? checkers | between(king, lowest(checkers)) : ~position.piecesOf(side);
  let oneByOne = position.piecesOf(side) & ~position.kings;
  if (mode != GenerationMode.List) {
    found += countMoves(oneByOne & ~pinned, side, allowed);
    oneByOne = pinned;
  }
  if (oneByOne) found = addPieceMoves(found, mode, board, oneByOne, pinned, allowed);
  return board.rights || board.enPassantSquare != NO_SQUARE ? addSpecialMoves(found, mode, board, checkers) : found;
}

/** `generateMoves` for a board that the solver has not prepared. */
export function findMoves(board: Board, mode: GenerationMode): u32 {
  const side = board.side;
  const king = position.kingOf(side);
  let steps = kingAttacks(king) & ~position.piecesOf(side);
  for (let rest = steps; rest; rest &= rest - 1) {
    if (attackersOf(lowest(rest), side, position.occupied ^ bit(king))) steps ^= bit(lowest(rest));
    else if (mode == GenerationMode.Any) return 1;
  }
  return generateMoves(board, steps, attackersOf(king, side, position.occupied), findPinned(side), mode);
}
