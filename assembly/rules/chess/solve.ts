import { Flaw, Status } from '../../abi';
import { Analysis, Want } from '../../core/analysis';
import { BLACK_PIECE, Board, KIND_BITS, NO_SQUARE } from '../../core/board';
import { scratch } from '../../core/buffers';
import { addBitsToBytes } from '../../core/bytes';
import { Search } from '../../core/moves';
import { plan } from '../../core/plan';
import { recordAt } from '../../core/record';
import { attacksOf, bit, lowest, RANK_1, RANK_8 } from './attacks';
import { kingMaps, knightMaps, pawnMaps, sliderMaps } from './maps';
import { findMovesBesides } from './moves';
import { attackersOf, findPinned, loadPosition, position } from './position';
import { findCastlingRooks, findPassedSquare, hasStaleRight } from './rights';


@inline
function bySide(pieces: u64): v128 {
  return v128.and(i64x2.splat(pieces), v128.load(changetype<usize>(position)));
}


@inline
function laneOf(maps: v128, side: u32): u64 {
  return select<u64>(i64x2.extract_lane(maps, 1), i64x2.extract_lane(maps, 0), side);
}


@inline
function asMask(squares: u64): v128 {
  return i64x2.splat(squares);
}

function sliderMapsWithout(lifted: u64): v128 {
  return sliderMaps(bySide(position.straight), bySide(position.diagonal), i64x2.splat(~position.occupied | lifted));
}

function countAttackers(board: Board): usize {
  const counts = scratch.take(128);
  memory.fill(counts, 0, 128);
  for (let rest = position.occupied; rest; rest &= rest - 1) {
    const piece = board.pieceAt(lowest(rest));
    const side = piece / BLACK_PIECE;
    const attacks = attacksOf(piece & KIND_BITS, side, lowest(rest), position.occupied);
    const plane = counts + side * 64;
    addBitsToBytes(plane, <u32>attacks);
    addBitsToBytes(plane + 16, <u32>(attacks >> 16));
    addBitsToBytes(plane + 32, <u32>(attacks >> 32));
    addBitsToBytes(plane + 48, <u32>(attacks >> 48));
  }
  return counts;
}

function findRightsFlaw(board: Board): Flaw {
  findCastlingRooks(board);
  if (hasStaleRight) return Flaw.Castling;
  return board.passedSquare != NO_SQUARE && !findPassedSquare(board) ? Flaw.EnPassant : Flaw.None;
}

function addLegalDetails(board: Board, analysis: Analysis, kingSteps: u64): void {
  const side = board.side;
  if (plan.wants & Want.Flaw) analysis.flaw = findRightsFlaw(board);
  if (plan.wants & Want.Moves) analysis.moves = findMovesBesides(board, kingSteps, Search.Count);
  if (plan.wants & Want.Checkers)
    analysis.checkers = asMask(attackersOf(position.kingOf(side), side, position.occupied));
  if (plan.wants & Want.Pinned) analysis.pinned = asMask(findPinned(side));
}


@inline
function solve(board: Board, analysis: Analysis, wants: u32): void {
  loadPosition(board);
  const side = board.side;
  const own = position.piecesOf(side);
  const ownKings = position.kings & own;
  const enemyKings = position.kings & ~own;
  const kingSteps = kingMaps(bySide(position.kings));
  const leapers = v128.or(kingSteps, v128.or(knightMaps(bySide(position.knights)), pawnMaps(bySide(position.pawns))));
  const maps = v128.or(leapers, sliderMapsWithout(0));
  const white = <u64>i64x2.extract_lane(maps, 0);
  const black = <u64>i64x2.extract_lane(maps, 1);
  analysis.whiteAttacks = asMask(white);
  analysis.blackAttacks = asMask(black);

  // Lifting the king changes nothing unless something attacks it.
  let danger = laneOf(maps, side ^ 1);
  const isCheck = (danger & ownKings) != 0;
  if (isCheck) danger |= laneOf(sliderMapsWithout(ownKings), side ^ 1);
  const safeMap = ~(position.occupied | danger);
  analysis.safeMap = asMask(safeMap);
  analysis.safe = <u32>popcnt(safeMap);
  if (wants & Want.Hanging) {
    analysis.hanging = asMask(
      ((position.white & black & ~white) | (position.black & white & ~black)) & ~position.kings,
    );
  }
  if (wants & Want.Counts) analysis.counts = countAttackers(board);
  if (!(wants & Want.Status)) return;

  let flaw = Flaw.None;
  if (popcnt(ownKings) != 1 || popcnt(enemyKings) != 1) flaw = Flaw.Kings;
  else if (position.pawns & (RANK_1 | RANK_8)) flaw = Flaw.Placement;
  else if (laneOf(maps, side) & enemyKings) flaw = Flaw.OppositeCheck;
  analysis.flaw = flaw;
  if (flaw) {
    analysis.status = Status.Illegal;
    return;
  }
  const steps = laneOf(kingSteps, side) & ~(own | danger);
  if (steps || findMovesBesides(board, 0, Search.Any)) analysis.status = isCheck ? Status.Check : Status.None;
  else analysis.status = isCheck ? Status.Checkmate : Status.Stalemate;
  if (wants & (Want.Flaw | Want.Moves | Want.Checkers | Want.Pinned)) addLegalDetails(board, analysis, steps);
}

export function solveChess(count: u32): void {
  const wants = plan.wants;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (!record.fault) solve(record.board, record.analysis, wants);
  }
}

/** The enemy pieces that would attack the mover's king on `square`. */
export function findChessThreats(board: Board, square: u32): v128 {
  loadPosition(board);
  const lifted = position.occupied & ~(position.kings & position.piecesOf(board.side));
  return i64x2(attackersOf(square, board.side, lifted & ~bit(square)), 0);
}
