// Tests the moves of a game, one for each position. The kind of piece is hard to predict, so little branches on it.

import { BLACK_PIECE, Board, KIND_BITS } from '../../core/board';
import { attacksOf, between, crossOf, rankOf } from './attacks';
import { beside, bit, countPoints, lowest, overlap, POINTS, upAndDown, withoutLowest } from './bitboard';
import { isXiangqiCheck } from './moves';
import { ADVISOR, CANNON, CHARIOT, ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';
import { all, findThreats, generalOf, occupied, piecesOf } from './position';

/** For each piece and point: where it can go on an empty board. */
const REACHES = memory.data(<i32>(16 * POINTS * 16), 16);
let areReachesFilled = false;

/** The points that a move must leave or reach to put the mover's own general in check, or to end a check. */
const SENSITIVE = memory.data(16, 16);

const DIAGONAL_KINDS: u32 = (1 << HORSE) | (1 << ELEPHANT) | (1 << ADVISOR);

function reachOf(piece: u32, point: u32): v128 {
  return v128.load((piece * POINTS + point) * 16, REACHES);
}

/** Fills `REACHES`, for which `prepareAttacks` must have run. */
export function prepareReaches(): void {
  if (areReachesFilled) return;
  areReachesFilled = true;
  for (let piece: u32 = SOLDIER; piece < 16; piece++) {
    const kind = piece & KIND_BITS;
    for (let point: u32 = 0; point < POINTS && kind; point++) {
      const reach = attacksOf(kind == CANNON ? CHARIOT : kind, piece / BLACK_PIECE, point, bit(point));
      v128.store((piece * POINTS + point) * 16, reach, REACHES);
    }
  }
}

/** A faster `isXiangqiCheck` for a legal position, which also readies it for `isLegalXiangqiMove`. */
export function scanXiangqiThreats(board: Board): bool {
  const side = board.side;
  const general = generalOf(side);
  const enemies = piecesOf(side ^ 1);
  const neighbours = v128.and(v128.or(upAndDown(bit(general)), beside(bit(general))), all(SOLDIER));
  let mayBeCheck = overlap(v128.or(v128.and(reachOf(HORSE, general), all(HORSE)), neighbours), enemies);
  let sensitive = bit(general);
  const sliders = v128.and(v128.or(v128.or(all(CHARIOT), all(CANNON)), all(GENERAL)), enemies);
  for (let rest = v128.and(sliders, crossOf(general)); v128.any_true(rest); rest = withoutLowest(rest)) {
    const line = between(general, lowest(rest));
    // How many pieces would have to leave the line for a check. One move changes it by one at most.
    const surplus =
      <i32>countPoints(v128.and(line, occupied())) - <i32>((board.pieceAt(lowest(rest)) & KIND_BITS) == CANNON);
    mayBeCheck = <bool>((<u32>mayBeCheck) | (<u32>!surplus));
    sensitive = v128.or(sensitive, v128.and(line, i32x4.splat((surplus - 2) >> 31)));
  }
  v128.store(SENSITIVE, mayBeCheck ? i32x4.splat(-1) : sensitive);
  return mayBeCheck && isXiangqiCheck(side);
}

/** The number of pieces in a move's way. A horse's leg and an elephant's eye lie halfway, rounded towards the origin. */
@inline
function countObstacles(board: Board, kind: u32, from: u32, to: u32): u32 {
  const ranks = <i32>(rankOf(to) - rankOf(from));
  const halfway = (ranks / 2) * 9 + (<i32>(to - from) - ranks * 9) / 2;
  const onLeg = select<u32>(<u32>(board.pieceAt(from + halfway) != 0), 0, halfway);
  return select<u32>(onLeg, countPoints(v128.and(between(from, to), occupied())), (DIAGONAL_KINDS >> kind) & 1);
}

export function isLegalXiangqiMove(board: Board, from: u32, to: u32): bool {
  const side = board.side;
  const piece = board.pieceAt(from);
  const kind = piece & KIND_BITS;
  const target = bit(to);
  if (piece / BLACK_PIECE != side) return false;
  if (!overlap(v128.andnot(reachOf(piece, from), piecesOf(side)), target)) return false;
  if (countObstacles(board, kind, from, to) != ((<u32>(kind == CANNON)) & (<u32>(board.pieceAt(to) != 0))))
    return false;
  if (!overlap(v128.or(bit(from), target), v128.load(SENSITIVE))) return true;
  const general = kind == GENERAL ? to : generalOf(side);
  return !v128.any_true(
    v128.andnot(findThreats(general, side, v128.or(v128.xor(occupied(), bit(from)), target)), target),
  );
}
