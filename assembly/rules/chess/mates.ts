// The moves that mate at once. Maps of the whole board rule out most checks, a look at the king's steps nearly all the
// rest, and only what is left is played.

import { Board, BOARD_BYTES, KIND_BITS, NO_SQUARE } from '../../core/board';
import { GenerationMode, listedMove, listMove, moveOf } from '../../core/moves';
import {
  attacksOf,
  between,
  bishopAttacks,
  bit,
  FILE_A,
  forward,
  kingAttacks,
  knightAttacks,
  lowest,
  pawnAttacks,
  pseudoAttacks,
  RANK_1,
  RANK_8,
  rookAttacks,
} from './attacks';
import { diagonalMaps, knightMaps, straightMaps } from './maps';
import { addSpecialMoves, findMoves, pawnTargets } from './moves';
import { BISHOP, KNIGHT, PAWN, QUEEN, ROOK } from './pieces';
import { isChessCheck, playChessMove } from './play';
import { attackersOf, loadPosition, position } from './position';
import { backRankOf, findEnPassantSquare } from './rights';

const after = changetype<Board>(memory.data(<i32>BOARD_BYTES, 16));

/** Plays any move that the piece could make, legal or not. The board is loaded again afterwards. */
function isMate(board: Board, move: u32): bool {
  after.copyFrom(board);
  // A king in check cannot castle.
  after.rights = 0;
  if (!findEnPassantSquare(board)) after.enPassantSquare = NO_SQUARE;
  playChessMove(after, move);
  const mates = isChessCheck(after.side) && !isChessCheck(board.side) && !findMoves(after, GenerationMode.Count);
  loadPosition(board);
  return mates;
}

/** Whether the enemy king has a safe step once the piece on `from` stands on `to` as a `kind`. */
function leavesStep(side: u32, from: u32, to: u32, kind: u32): bool {
  const king = position.kingOf(side ^ 1);
  const occupied = (position.occupied ^ bit(from) ^ bit(king)) | bit(to);
  const blocked = (position.piecesOf(side ^ 1) & ~bit(to)) | attacksOf(kind, side, to, occupied);
  for (let steps = kingAttacks(king) & ~blocked; steps; steps &= steps - 1) {
    if (!attackersOf(lowest(steps), side ^ 1, occupied)) return true;
  }
  return false;
}

/** Lists the move if it mates. It must not be castling or en passant. */
function addIfMate(found: u32, board: Board, from: u32, to: u32, promotion: u32 = 0): u32 {
  const move = moveOf(from, to, promotion);
  const kind = promotion ? promotion : board.pieceAt(from) & KIND_BITS;
  if (!leavesStep(board.side, from, to, kind) && isMate(board, move)) listMove(found++, move);
  return found;
}

/** Tries every move of these pieces. */
function addMatesOf(found: u32, board: Board, pieces: u64): u32 {
  const side = board.side;
  for (; pieces; pieces &= pieces - 1) {
    const from = lowest(pieces);
    const kind = board.pieceAt(from) & KIND_BITS;
    const reached = kind == PAWN ? pawnTargets(from, side) : attacksOf(kind, side, from, position.occupied);
    for (let targets = reached & ~position.piecesOf(side); targets; targets &= targets - 1) {
      if (kind != PAWN || !(targets & (RANK_1 | RANK_8))) found = addIfMate(found, board, from, lowest(targets));
      else
        for (let promotion = KNIGHT; promotion <= QUEEN; promotion++)
          found = addIfMate(found, board, from, lowest(targets), promotion);
    }
  }
  return found;
}

function addSpecialMates(found: u32, board: Board): u32 {
  const checkers = attackersOf(position.kingOf(board.side), board.side, position.occupied);
  const end = addSpecialMoves(found, GenerationMode.List, board, checkers);
  for (let index = found; index < end; index++)
    if (isMate(board, listedMove(index))) listMove(found++, listedMove(index));
  return found;
}

/** Of the pieces of some kinds, the mover's in lane 0 and the enemy's in lane 1. */
@inline
function lanesOf(kinds: u64, sides: v128): v128 {
  return v128.and(i64x2.splat(kinds), sides);
}

/** Tries the checks that `pieces` give themselves, on squares that none of the `guards` attacks. */
@inline
function addDirectMates(board: Board, pieces: u64, guards: u64, straightChecks: u64, diagonalChecks: u64): u32 {
  const side = board.side;
  const king = position.kingOf(side ^ 1);
  const occupied = position.occupied;
  const sides = i64x2(pieces, guards);
  const empty = i64x2.splat(~occupied);
  const straight = straightMaps(lanesOf(position.straight, sides), empty);
  const diagonal = diagonalMaps(lanesOf(position.diagonal, sides), empty);
  const knights = knightMaps(lanesOf(position.knights, sides));
  const guarded =
    i64x2.extract_lane(v128.or(v128.or(straight, diagonal), knights), 1) |
    pawnAttacks(position.pawns & guards, side ^ 1);

  const queens = pieces & position.queens;
  const queen = lowest(queens | bit(63));
  const pawns = pieces & position.pawns;
  const pawnChecks = pawnAttacks(bit(king), side ^ 1);
  const pushes = forward(pawns | (forward(pawns, side) & ((RANK_1 << 16) << (side * 24)) & ~occupied), side);
  let queenMoves = select<u64>(rookAttacks(queen, occupied) | bishopAttacks(queen, occupied), 0, queens != 0);
  if (queens & (queens - 1)) queenMoves = i64x2.extract_lane(v128.or(straight, diagonal), 0);
  const checks =
    ((i64x2.extract_lane(straight, 0) | queenMoves) & straightChecks) |
    ((i64x2.extract_lane(diagonal, 0) | queenMoves) & diagonalChecks) |
    (i64x2.extract_lane(knights, 0) & knightAttacks(king)) |
    (((pushes & ~occupied) | (pawnAttacks(pawns, side) & occupied)) & pawnChecks);

  let found: u32 = 0;
  for (let targets = checks & ~(guarded | position.piecesOf(side)); targets; targets &= targets - 1) {
    const to = lowest(targets);
    const target = bit(to);
    const checkingKinds =
      select<u64>(position.straight, 0, (target & straightChecks) != 0) |
      select<u64>(position.diagonal, 0, (target & diagonalChecks) != 0) |
      select<u64>(position.knights, 0, (target & knightAttacks(king)) != 0);
    let origins = attackersOf(to, side ^ 1, occupied) & pieces & checkingKinds;
    for (let rest = target & pawnChecks ? pawns & (kingAttacks(to) | (FILE_A << (to & 7))) : 0; rest; rest &= rest - 1)
      if (pawnTargets(lowest(rest), side) & target) origins |= bit(lowest(rest));
    for (; origins; origins &= origins - 1) found = addIfMate(found, board, lowest(origins), to);
  }
  return found;
}

/** Loads a legal board, writes its mating moves to MOVES with castling last, and returns their number. */
export function listChessMates(board: Board): u32 {
  loadPosition(board);
  const side = board.side;
  const own = position.piecesOf(side);
  const occupied = position.occupied;
  const king = position.kingOf(side ^ 1);

  // An enemy on a line to its king may be pinned after the move, and a lone piece of ours there can uncover a check.
  let lines: u64 = 0;
  let unusual = own & position.pawns & forward(RANK_1 | RANK_8, side ^ 1);
  const aimed = (pseudoAttacks(ROOK, king) & position.straight) | (pseudoAttacks(BISHOP, king) & position.diagonal);
  for (let rest = aimed & own; rest; rest &= rest - 1) {
    const blockers = between(king, lowest(rest)) & occupied;
    lines |= blockers;
    unusual |= select<u64>(blockers & own, 0, popcnt(blockers) == 1);
  }

  const straightChecks = rookAttacks(king, occupied);
  const guards = position.piecesOf(side ^ 1) & ~lines;
  let found = addDirectMates(board, own & ~unusual, guards, straightChecks, bishopAttacks(king, occupied));
  if (unusual) found = addMatesOf(found, board, unusual);
  const mayCastleWithCheck = board.rights != 0 && ((straightChecks | bit(king)) & backRankOf(side)) != 0;
  return mayCastleWithCheck || board.enPassantSquare != NO_SQUARE ? addSpecialMates(found, board) : found;
}
