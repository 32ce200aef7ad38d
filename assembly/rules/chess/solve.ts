import { Flaw, MOVE_WANTS, Status, Want } from '../../abi';
import { rowAt } from '../../core/block';
import { BLACK, Board, NO_SQUARE, WHITE } from '../../core/board';
import { swapLanes } from '../../core/bytes';
import { GenerationMode } from '../../core/moves';
import { plan } from '../../core/plan';
import { Row } from '../../core/row';
import { bishopAttacks, forward, lowest, RANK_1, RANK_8, rookAttacks } from './attacks';
import { addSliderMaps, Bitboards, bitboardsAt, bothSides, buildPieces, emptySquares } from './bitboards';
import { countAttackers } from './counts';
import { diagonalMaps, straightMaps } from './maps';
import { generateMoves } from './moves';
import { attackersOf, findPinned, position } from './position';
import { findEnPassantSquare, hasStaleRight } from './rights';

const BACK_RANKS: u64 = RANK_1 | RANK_8;

/** The results that take work even on a quiet board, which has no checkers. */
const QUIET_WANTS = Want.Moves | Want.Pinned;

/** One side's lane of the field at `offset`. */
function ofSide(bitboards: Bitboards, offset: usize, side: u32): u64 {
  return load<u64>(changetype<usize>(bitboards) + side * 8 + offset);
}

function asMask(squares: u64): v128 {
  return i64x2.splat(squares);
}

/** What the enemy's sliders attack once the kings of `side` are lifted. */
function slidersThroughKing(bitboards: Bitboards, side: u32): u64 {
  const kings = i64x2.splat(ofSide(bitboards, offsetof<Bitboards>('kings'), side));
  const empty = v128.or(emptySquares(bitboards), kings);
  const maps = v128.or(straightMaps(bitboards.straight, empty), diagonalMaps(bitboards.diagonal, empty));
  return select<u64>(i64x2.extract_lane(maps, 0), i64x2.extract_lane(maps, 1), side);
}

/** A faster `loadPosition`, for a board whose bitboards are built. */
@inline
function loadBitboards(bitboards: Bitboards): void {
  position.white = i64x2.extract_lane(bitboards.pieces, 0);
  position.black = i64x2.extract_lane(bitboards.pieces, 1);
  position.pawns = bothSides(bitboards.pawns);
  position.knights = bothSides(bitboards.knights);
  const diagonal = bothSides(bitboards.diagonal);
  const straight = bothSides(bitboards.straight);
  position.bishops = diagonal & ~straight;
  position.rooks = straight & ~diagonal;
  position.queens = straight & diagonal;
  position.kings = bothSides(bitboards.kings);
}

function findRightsFlaw(board: Board): Flaw {
  if (hasStaleRight(board)) return Flaw.Castling;
  return board.enPassantSquare != NO_SQUARE && !findEnPassantSquare(board) ? Flaw.EnPassant : Flaw.None;
}

/** Out of check, a pawn that stands off the king's lines and can step has a legal move. */
function hasFreePawn(bitboards: Bitboards, side: u32): bool {
  const occupied = bothSides(bitboards.pieces);
  const king = lowest(ofSide(bitboards, offsetof<Bitboards>('kings'), side));
  const lines = rookAttacks(king, occupied) | bishopAttacks(king, occupied);
  return (forward(ofSide(bitboards, offsetof<Bitboards>('pawns'), side) & ~lines, side) & ~occupied) != 0;
}

/** Adds mates, moves, checkers, pins and flawed rights to a legal board whose status is only `None` or `Check` so far. */
function addLegalDetails(row: Row, bitboards: Bitboards): void {
  const board = row.board;
  const side = board.side;
  const isCheck = row.status == Status.Check;
  const steps = ofSide(bitboards, offsetof<Bitboards>('kingSteps'), side);
  const mayHaveNoMove = !steps && (isCheck || !hasFreePawn(bitboards, side));
  // Only a right that is claimed can be flawed.
  const checksRights = (plan.wants & Want.Flaw) != 0 && (board.rights != 0 || board.enPassantSquare != NO_SQUARE);
  const needsPins = mayHaveNoMove || (plan.wants & (isCheck ? MOVE_WANTS : QUIET_WANTS)) != 0;
  if (!needsPins && !checksRights) return;
  loadBitboards(bitboards);
  if (checksRights) row.flaw = findRightsFlaw(board);
  if (!needsPins) return;
  const checkers = isCheck ? attackersOf(position.kingOf(side), side, position.occupied) : 0;
  const pinned = findPinned(side);
  row.checkers = asMask(checkers);
  row.pinned = asMask(pinned);
  if (!mayHaveNoMove && !(plan.wants & Want.Moves)) return;
  row.moves = generateMoves(board, steps, checkers, pinned, GenerationMode.Count);
  if (!row.moves) row.status = isCheck ? Status.Checkmate : Status.Stalemate;
}

/** Sets the row's safe squares. It also narrows the mover's `kingSteps` to the legal ones, and returns them. */
@inline
function setSafety(row: Row, bitboards: Bitboards, side: u32, danger: u64): u64 {
  const own = ofSide(bitboards, offsetof<Bitboards>('pieces'), side);
  const safeMap = ~(own | ofSide(bitboards, offsetof<Bitboards>('pieces'), side ^ 1) | danger);
  row.safeMap = asMask(safeMap);
  row.safe = <u32>popcnt(safeMap);
  const steps = ofSide(bitboards, offsetof<Bitboards>('kingSteps'), side) & ~(own | danger);
  store<u64>(changetype<usize>(bitboards) + side * 8, steps, offsetof<Bitboards>('kingSteps'));
  return steps;
}

/** Solves a board as if it were legal and not in check. Returns 0 if it is, and if its king has a step. */
@inline
function solveAsQuiet(row: Row, bitboards: Bitboards): u64 {
  const side = row.board.side;
  const attacks = bitboards.attacks;
  row.whiteAttacks = attacks;
  row.blackAttacks = swapLanes(attacks);
  row.status = Status.None;
  row.flaw = Flaw.None;
  const steps = setSafety(row, bitboards, side, ofSide(bitboards, offsetof<Bitboards>('attacks'), side ^ 1));
  const suspect = v128.or(
    v128.and(bitboards.kings, swapLanes(attacks)),
    v128.and(bitboards.pawns, i64x2.splat(BACK_RANKS)),
  );
  return (<u64>v128.any_true(suspect)) | countWrongKings(bitboards) | (<u64>!steps);
}

/** Returns 0 when each side has one king. */
function countWrongKings(bitboards: Bitboards): u64 {
  const white = popcnt(ofSide(bitboards, offsetof<Bitboards>('kings'), WHITE));
  return (white ^ 1) | (popcnt(ofSide(bitboards, offsetof<Bitboards>('kings'), BLACK)) ^ 1);
}


@inline
function isAttacked(bitboards: Bitboards, side: u32): bool {
  return (
    (ofSide(bitboards, offsetof<Bitboards>('kings'), side) &
      ofSide(bitboards, offsetof<Bitboards>('attacks'), side ^ 1)) !=
    0
  );
}

function correctQuietResults(row: Row, bitboards: Bitboards): void {
  const side = row.board.side;
  if (isAttacked(bitboards, side)) {
    // Lifting the king changes nothing unless something attacks it.
    setSafety(
      row,
      bitboards,
      side,
      ofSide(bitboards, offsetof<Bitboards>('attacks'), side ^ 1) | slidersThroughKing(bitboards, side),
    );
    row.status = Status.Check;
  }
  if (countWrongKings(bitboards)) row.flaw = Flaw.Kings;
  else if (bothSides(bitboards.pawns) & BACK_RANKS) row.flaw = Flaw.Placement;
  else if (isAttacked(bitboards, side ^ 1)) row.flaw = Flaw.OppositeCheck;
  if (row.flaw) row.status = Status.Illegal;
}

function findHanging(bitboards: Bitboards): u64 {
  const unguarded = v128.andnot(bitboards.pieces, v128.or(bitboards.attacks, bitboards.kings));
  return bothSides(v128.and(unguarded, swapLanes(bitboards.attacks)));
}

/** The first pass has no branch that depends on a board. It marks the few boards that need another pass. */
export function solveChess(rows: u64): void {
  const wants = plan.wants;
  buildPieces(rows);
  addSliderMaps(rows);
  let unquiet: u64 = 0;
  for (let rest = rows; rest; rest &= rest - 1)
    unquiet |= (<u64>(solveAsQuiet(rowAt(lowest(rest)), bitboardsAt(lowest(rest))) != 0)) << lowest(rest);
  for (let rest = unquiet; rest; rest &= rest - 1) correctQuietResults(rowAt(lowest(rest)), bitboardsAt(lowest(rest)));
  for (let rest = wants & Want.Hanging ? rows : 0; rest; rest &= rest - 1)
    rowAt(lowest(rest)).hanging = asMask(findHanging(bitboardsAt(lowest(rest))));
  for (let rest = wants & Want.Counts ? rows : 0; rest; rest &= rest - 1)
    rowAt(lowest(rest)).counts = countAttackers(bitboardsAt(lowest(rest)));
  if (!(wants & Want.Status)) return;
  for (let rest = wants & Want.Checkers ? rows : 0; rest; rest &= rest - 1) rowAt(lowest(rest)).checkers = asMask(0);
  for (let rest = wants & (Want.Flaw | QUIET_WANTS) ? rows : unquiet; rest; rest &= rest - 1) {
    const row = rowAt(lowest(rest));
    if (row.status != Status.Illegal) addLegalDetails(row, bitboardsAt(lowest(rest)));
  }
}
