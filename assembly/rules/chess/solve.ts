import { Flaw, Status, Want } from '../../abi';
import { Analysis } from '../../core/analysis';
import { rowAt } from '../../core/block';
import { Board, NO_SQUARE } from '../../core/board';
import { Search } from '../../core/moves';
import { plan } from '../../core/plan';
import { bishopAttacks, bit, forward, lowest, RANK_1, RANK_8, rookAttacks } from './attacks';
import { countAttackers } from './counts';
import { sliderMaps } from './maps';
import { findMovesBesides } from './moves';
import { attackersOf, findPinned, loadPosition, position } from './position';
import { findPassedSquare, hasStaleRight } from './rights';
import { emptySquares, Survey, surveyAt, surveyBoards } from './survey';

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
  const maps = sliderMaps(survey.straight, survey.diagonal, v128.or(emptySquares(survey), kings));
  return select<u64>(i64x2.extract_lane(maps, 0), i64x2.extract_lane(maps, 1), side);
}

/** Whether anything but the king can move. Out of check, a pawn off the king's lines that can step settles it. */
function hasOtherMove(board: Board, survey: Survey, occupied: u64, isCheck: bool): bool {
  const side = board.side;
  const king = lowest(ofSide(survey, offsetof<Survey>('kings'), side));
  const unpinned =
    ofSide(survey, offsetof<Survey>('pawns'), side) & ~(rookAttacks(king, occupied) | bishopAttacks(king, occupied));
  if (!isCheck && forward(unpinned, side) & ~occupied) return true;
  loadPosition(board);
  return findMovesBesides(board, 0, Search.Any) != 0;
}

function findRightsFlaw(board: Board): Flaw {
  if (hasStaleRight(board)) return Flaw.Castling;
  return board.passedSquare != NO_SQUARE && !findPassedSquare(board) ? Flaw.EnPassant : Flaw.None;
}

function addLegalDetails(board: Board, analysis: Analysis, kingSteps: u64): void {
  loadPosition(board);
  const side = board.side;
  if (plan.wants & Want.Flaw) analysis.flaw = findRightsFlaw(board);
  if (plan.wants & Want.Moves) analysis.moves = findMovesBesides(board, kingSteps, Search.Count);
  if (plan.wants & Want.Checkers)
    analysis.checkers = asMask(attackersOf(position.kingOf(side), side, position.occupied));
  if (plan.wants & Want.Pinned) analysis.pinned = asMask(findPinned(side));
}


@inline
function solve(board: Board, survey: Survey, analysis: Analysis, wants: u32): void {
  const side = board.side;
  const enemy = side ^ 1;
  const own = ofSide(survey, offsetof<Survey>('pieces'), side);
  const enemies = ofSide(survey, offsetof<Survey>('pieces'), enemy);
  const ownKings = ofSide(survey, offsetof<Survey>('kings'), side);
  const enemyKings = ofSide(survey, offsetof<Survey>('kings'), enemy);
  const ours = ofSide(survey, offsetof<Survey>('attacks'), side);
  const theirs = ofSide(survey, offsetof<Survey>('attacks'), enemy);
  const attacks = survey.attacks;
  analysis.whiteAttacks = attacks;
  analysis.blackAttacks = i64x2.shuffle(attacks, attacks, 1, 1);

  // Lifting the king changes nothing unless something attacks it.
  const isCheck = (theirs & ownKings) != 0;
  const danger = isCheck ? theirs | slidersThroughKing(survey, side) : theirs;
  const safeMap = ~(own | enemies | danger);
  analysis.safeMap = asMask(safeMap);
  analysis.safe = <u32>popcnt(safeMap);
  if (wants & Want.Hanging)
    analysis.hanging = asMask(((own & theirs & ~ours) | (enemies & ours & ~theirs)) & ~(ownKings | enemyKings));
  if (wants & Want.Counts) analysis.counts = countAttackers(survey);
  if (!(wants & Want.Status)) return;

  let flaw = Flaw.None;
  if (popcnt(ownKings) != 1 || popcnt(enemyKings) != 1) flaw = Flaw.Kings;
  else if (v128.any_true(v128.and(survey.pawns, i64x2.splat(RANK_1 | RANK_8)))) flaw = Flaw.Placement;
  else if (ours & enemyKings) flaw = Flaw.OppositeCheck;
  analysis.flaw = flaw;
  if (flaw) {
    analysis.status = Status.Illegal;
    return;
  }
  const steps = ofSide(survey, offsetof<Survey>('kingSteps'), side) & ~(own | danger);
  if (steps || hasOtherMove(board, survey, own | enemies, isCheck))
    analysis.status = isCheck ? Status.Check : Status.None;
  else analysis.status = isCheck ? Status.Checkmate : Status.Stalemate;
  // Only a right that is claimed can be flawed.
  const checksRights = (wants & Want.Flaw) != 0 && (board.rights != 0 || board.passedSquare != NO_SQUARE);
  if (checksRights || wants & (Want.Moves | Want.Checkers | Want.Pinned)) addLegalDetails(board, analysis, steps);
}

export function solveChess(count: u32): void {
  const wants = plan.wants;
  surveyBoards(count);
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.fault) solve(row.board, surveyAt(index), row, wants);
  }
}

/** The enemy pieces that would attack the mover's king on `square`. */
export function findChessThreats(board: Board, square: u32): v128 {
  loadPosition(board);
  const lifted = position.occupied & ~(position.kings & position.piecesOf(board.side));
  return i64x2(attackersOf(square, board.side, lifted & ~bit(square)), 0);
}
