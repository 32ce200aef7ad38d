// Plays moves on a board whose position stays loaded from `loadGame` on.

import { BLACK_PIECE, Board, KIND_BITS, NO_SQUARE, WHITE } from '../../core/board';
import { originOf, PASS, promotionOf, targetOf } from '../../core/moves';
import { attacksOf, between, bit, forward, lowest, pawnAttacks, RANK_1 } from './attacks';
import { castledKing, castledRook } from './moves';
import { BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK } from './pieces';
import { attackersOf, position, Position } from './position';
import { backRankOf, spellRights } from './rights';

/** For each piece, a `Position` with that piece on every square. */
const FILLED = memory.data(16 * offsetof<Position>(), 16);
/** For each kind but the pawn, and each square: what it attacks on an empty board. */
const PSEUDO_ATTACKS = memory.data(7 * 64 * 8, 8);

function filledWith(piece: u32): Position {
  return changetype<Position>(FILLED + piece * offsetof<Position>());
}

function fillTables(): void {
  const all = u64.MAX_VALUE;
  for (let kind = PAWN; kind <= KING; kind++) {
    for (let from: u32 = 0; from < 64 && kind != PAWN; from++)
      store<u64>((kind * 64 + from) * 8, attacksOf(kind, WHITE, from, 0), PSEUDO_ATTACKS);
    for (let colour: u32 = 0; colour <= BLACK_PIECE; colour += BLACK_PIECE) {
      const filled = filledWith(kind | colour);
      if (colour) filled.black = all;
      else filled.white = all;
      if (kind == PAWN) filled.pawns = all;
      if (kind == KNIGHT) filled.knights = all;
      if (kind == BISHOP || kind == QUEEN) filled.diagonal = all;
      if (kind == ROOK || kind == QUEEN) filled.straight = all;
      if (kind == KING) filled.kings = all;
    }
  }
}
fillTables();

export function pseudoAttacks(kind: u32, from: u32): u64 {
  return load<u64>((kind * 64 + from) * 8, PSEUDO_ATTACKS);
}

export function isChessCheck(side: u32): bool {
  return attackersOf(position.kingOf(side), side, position.occupied) != 0;
}

/** The pieces of a kind that would reach `to` on an empty board. The kind is hard to predict, so nothing branches. */
@inline
function piecesAimedAt(kind: u32, to: u32, pawnOrigins: u64): u64 {
  const like = filledWith(kind);
  const sliders = (position.diagonal ^ like.diagonal) | (position.straight ^ like.straight);
  const leapers = (position.knights ^ like.knights) | (position.kings ^ like.kings) | (position.pawns ^ like.pawns);
  return (pseudoAttacks(kind, to) | (pawnOrigins & like.pawns)) & ~(sliders | leapers);
}

/** The mover's pieces of one kind on `among` that can legally move to `to`, other than by castling. */
export function findOrigins(board: Board, kind: u32, among: u64, to: u32): u64 {
  const side = board.side;
  const occupied = position.occupied;
  const target = bit(to);
  if (position.piecesOf(side) & target) return 0;
  const behind = forward(target, side ^ 1);
  const taken = to == board.enPassantSquare && kind == PAWN ? behind : target;
  const doublePush = forward(behind & ((RANK_1 << 16) << (side * 24)), side ^ 1);
  const pawnOrigins = select<u64>(pawnAttacks(target, side ^ 1), behind | doublePush, (occupied & taken) != 0);
  let origins = among & position.piecesOf(side) & piecesAimedAt(kind, to, pawnOrigins);
  const king = select<u32>(to, position.kingOf(side), kind == KING);
  for (let rest = origins; rest; rest &= rest - 1) {
    const origin = bit(lowest(rest));
    const after = (occupied & ~(origin | taken)) | target;
    if (between(lowest(rest), to) & occupied || attackersOf(king, side, after) & ~target) origins ^= origin;
  }
  return origins;
}

function relocateInPair(offset: usize, like: Position, changed: v128, target: v128): void {
  const pair = changetype<usize>(position) + offset;
  const added = v128.and(v128.load(changetype<usize>(like) + offset), target);
  v128.store(pair, v128.or(v128.andnot(v128.load(pair), changed), added));
}

/** Empties `from`, and puts a piece or nothing on `to`. A rook on either square loses its right. */
@inline
function relocate(board: Board, from: u32, to: u32, piece: u32): void {
  board.place(from, 0);
  board.place(to, piece);
  const target = i64x2.splat(bit(to));
  const changed = i64x2.splat(bit(from) | bit(to));
  relocateInPair(0, filledWith(piece), changed, target);
  relocateInPair(16, filledWith(piece), changed, target);
  relocateInPair(32, filledWith(piece), changed, target);
  relocateInPair(48, filledWith(piece), changed, target);
}

function replace(board: Board, square: u32, piece: u32): void {
  relocate(board, square, square, piece);
}

export function isCastling(board: Board, move: u32): bool {
  return move != PASS && board.pieceAt(targetOf(move)) == (ROOK | (board.side * BLACK_PIECE));
}


@inline
function movePieces(board: Board, move: u32): void {
  const from = originOf(move);
  const to = targetOf(move);
  const piece = board.pieceAt(from);
  const colour = piece & BLACK_PIECE;
  const isPawn = (piece & KIND_BITS) == PAWN;
  // Any rook that moves or is taken can change which rook the letter K or Q names.
  const touchesRights = (bit(from) | bit(to)) & ((position.straight & ~position.diagonal) | position.kings);
  if (isCastling(board, move)) {
    replace(board, from, 0);
    replace(board, to, 0);
    replace(board, castledRook(from, to), ROOK | colour);
    replace(board, castledKing(from, to), piece);
  } else {
    const capturedPawn = (from & 56) | (to & 7);
    if (to == board.enPassantSquare && isPawn && capturedPawn != from) replace(board, capturedPawn, 0);
    relocate(board, from, to, promotionOf(move) ? promotionOf(move) | colour : piece);
  }
  board.enPassantSquare = select<i32>((from + to) >> 1, NO_SQUARE, (<u32>isPawn) & (<u32>((from ^ to) == 16)));
  if (!select<u64>(touchesRights, 0, board.rights)) return;
  if ((piece & KIND_BITS) == KING) position.castlingRooks &= ~backRankOf(board.side);
  board.rights = spellRights(position.castlingRooks);
}

export function playChessMove(board: Board, move: u32): void {
  if (move == PASS) board.enPassantSquare = NO_SQUARE;
  else movePieces(board, move);
  board.side ^= 1;
}
