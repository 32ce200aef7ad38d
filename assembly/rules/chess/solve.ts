import { Flaw, MOVE_WANTS, Status, Want } from '../../abi';
import { rowAt } from '../../core/block';
import { BLACK, Board, NO_SQUARE, WHITE } from '../../core/board';
import { Search } from '../../core/moves';
import { plan } from '../../core/plan';
import { Row } from '../../core/row';
import { bishopAttacks, forward, lowest, RANK_1, RANK_8, rookAttacks } from './attacks';
import { emptySquares, ofBoth, Survey, surveyAt, surveyBoards, swapped } from './bitboards';
import { countAttackers } from './counts';
import { diagonalMaps, straightMaps } from './maps';
import { findMovesBesides } from './moves';
import { attackersOf, findPinned, position } from './position';
import { findPassedSquare, hasStaleRight } from './rights';

const BACK_RANKS: u64 = RANK_1 | RANK_8;

/** One side's bitboard of the survey's field at `offset`. */
@inline
function ofSide(survey: Survey, offset: usize, side: u32): u64 {
  return load<u64>(changetype<usize>(survey) + side * 8 + offset);
}


@inline
function asMask(squares: u64): v128 {
  return i64x2.splat(squares);
}

/** What the enemy's sliders attack once the kings of `side` are lifted. */
function slidersThroughKing(survey: Survey, side: u32): u64 {
  const kings = i64x2.splat(ofSide(survey, offsetof<Survey>('kings'), side));
  const empty = v128.or(emptySquares(survey), kings);
  const maps = v128.or(straightMaps(survey.straight, empty), diagonalMaps(survey.diagonal, empty));
  return select<u64>(i64x2.extract_lane(maps, 0), i64x2.extract_lane(maps, 1), side);
}

/** Quicker than `loadPosition`, for a board that has been surveyed. */
@inline
function loadSurvey(survey: Survey): void {
  position.white = i64x2.extract_lane(survey.pieces, 0);
  position.black = i64x2.extract_lane(survey.pieces, 1);
  position.pawns = ofBoth(survey.pawns);
  position.knights = ofBoth(survey.knights);
  position.diagonal = ofBoth(survey.diagonal);
  position.straight = ofBoth(survey.straight);
  position.kings = ofBoth(survey.kings);
}

function findRightsFlaw(board: Board): Flaw {
  if (hasStaleRight(board)) return Flaw.Castling;
  return board.passedSquare != NO_SQUARE && !findPassedSquare(board) ? Flaw.EnPassant : Flaw.None;
}

/** Out of check, a pawn that stands off the king's lines and can step has a legal move. */
function hasFreePawn(survey: Survey, side: u32): bool {
  const occupied = ofBoth(survey.pieces);
  const king = lowest(ofSide(survey, offsetof<Survey>('kings'), side));
  const lines = rookAttacks(king, occupied) | bishopAttacks(king, occupied);
  return (forward(ofSide(survey, offsetof<Survey>('pawns'), side) & ~lines, side) & ~occupied) != 0;
}

/** For a legal board whose status so far says only whether it is check. */
function addLegalDetails(row: Row, survey: Survey): void {
  const board = row.board;
  const side = board.side;
  const isCheck = row.status == Status.Check;
  const steps = ofSide(survey, offsetof<Survey>('kingSteps'), side);
  const isInDoubt = !steps && (isCheck || !hasFreePawn(survey, side));
  // Only a right that is claimed can be flawed.
  const checksRights = (plan.wants & Want.Flaw) != 0 && (board.rights != 0 || board.passedSquare != NO_SQUARE);
  if (!isInDoubt && !checksRights && !(plan.wants & MOVE_WANTS)) return;
  loadSurvey(survey);
  if (checksRights) row.flaw = findRightsFlaw(board);
  if (!isInDoubt && !(plan.wants & MOVE_WANTS)) return;
  const checkers = isCheck ? attackersOf(position.kingOf(side), side, position.occupied) : 0;
  const pinned = findPinned(side);
  row.checkers = asMask(checkers);
  row.pinned = asMask(pinned);
  if (!isInDoubt && !(plan.wants & Want.Moves)) return;
  row.moves = findMovesBesides(board, steps, checkers, pinned, Search.Count);
  if (!row.moves) row.status = isCheck ? Status.Checkmate : Status.Stalemate;
}

/** Leaves only the legal ones in the survey's `kingSteps` for the mover. */
@inline
function setSafety(row: Row, survey: Survey, side: u32, danger: u64): u64 {
  const own = ofSide(survey, offsetof<Survey>('pieces'), side);
  const safeMap = ~(own | ofSide(survey, offsetof<Survey>('pieces'), side ^ 1) | danger);
  row.safeMap = asMask(safeMap);
  row.safe = <u32>popcnt(safeMap);
  const steps = ofSide(survey, offsetof<Survey>('kingSteps'), side) & ~(own | danger);
  store<u64>(changetype<usize>(survey) + side * 8, steps, offsetof<Survey>('kingSteps'));
  return steps;
}

/** Solves a board as if it were legal and not in check. Returns 0 if it is, and if its king has a step. */
@inline
function solveAsQuiet(row: Row, survey: Survey): u64 {
  const side = row.board.side;
  const attacks = survey.attacks;
  row.whiteAttacks = attacks;
  row.blackAttacks = swapped(attacks);
  row.status = Status.None;
  row.flaw = Flaw.None;
  const steps = setSafety(row, survey, side, ofSide(survey, offsetof<Survey>('attacks'), side ^ 1));
  const trouble = v128.or(v128.and(survey.kings, swapped(attacks)), v128.and(survey.pawns, i64x2.splat(BACK_RANKS)));
  return (<u64>v128.any_true(trouble)) | countWrongKings(survey) | (<u64>!steps);
}

/** 0 when each side has one king. */
@inline
function countWrongKings(survey: Survey): u64 {
  const white = popcnt(ofSide(survey, offsetof<Survey>('kings'), WHITE));
  return (white ^ 1) | (popcnt(ofSide(survey, offsetof<Survey>('kings'), BLACK)) ^ 1);
}


@inline
function isAttacked(survey: Survey, side: u32): bool {
  return (ofSide(survey, offsetof<Survey>('kings'), side) & ofSide(survey, offsetof<Survey>('attacks'), side ^ 1)) != 0;
}

function correctQuietResults(row: Row, survey: Survey): void {
  const side = row.board.side;
  if (isAttacked(survey, side)) {
    // Lifting the king changes nothing unless something attacks it.
    setSafety(
      row,
      survey,
      side,
      ofSide(survey, offsetof<Survey>('attacks'), side ^ 1) | slidersThroughKing(survey, side),
    );
    row.status = Status.Check;
  }
  if (countWrongKings(survey)) row.flaw = Flaw.Kings;
  else if (ofBoth(survey.pawns) & BACK_RANKS) row.flaw = Flaw.Placement;
  else if (isAttacked(survey, side ^ 1)) row.flaw = Flaw.OppositeCheck;
  if (row.flaw) row.status = Status.Illegal;
}


@inline
function findHanging(survey: Survey): u64 {
  const unguarded = v128.andnot(survey.pieces, v128.or(survey.attacks, survey.kings));
  return ofBoth(v128.and(unguarded, swapped(survey.attacks)));
}

/** The first pass has no branch that depends on a board. It notes the few that need more. */
export function solveChess(count: u32): void {
  const wants = plan.wants;
  surveyBoards(count);
  let good: u64 = 0;
  let unquiet: u64 = 0;
  for (let index = <i32>count - 1; index >= 0; index--) {
    const row = rowAt(index);
    good = good * 2 + <u64>!row.fault;
    unquiet *= 2;
    if (!row.fault) unquiet += <u64>(solveAsQuiet(row, surveyAt(index)) != 0);
  }
  for (let rest = unquiet; rest; rest &= rest - 1) correctQuietResults(rowAt(lowest(rest)), surveyAt(lowest(rest)));
  for (let rest = wants & Want.Hanging ? good : 0; rest; rest &= rest - 1)
    rowAt(lowest(rest)).hanging = asMask(findHanging(surveyAt(lowest(rest))));
  for (let rest = wants & Want.Counts ? good : 0; rest; rest &= rest - 1)
    rowAt(lowest(rest)).counts = countAttackers(surveyAt(lowest(rest)));
  if (!(wants & Want.Status)) return;
  for (let rest = wants & (Want.Flaw | MOVE_WANTS) ? good : unquiet; rest; rest &= rest - 1) {
    const row = rowAt(lowest(rest));
    if (row.status != Status.Illegal) addLegalDetails(row, surveyAt(lowest(rest)));
  }
}
