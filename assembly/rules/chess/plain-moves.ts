// The fast path of checking a game. A plain move fits one piece, promotes nothing and changes no rights.

import { Status } from '../../abi';
import { BLACK_PIECE, Board, KIND_BITS, NO_SQUARE } from '../../core/board';
import { moveOf, targetOf } from '../../core/moves';
import { Ply } from '../../core/ply';
import { between, bit, highest, lowest, pseudoAttacks, pseudoOrigins } from './attacks';
import { namedKind, namedOrigins, namedPromotion, promotesRightly, UNNAMED } from './parse-move';
import { BISHOP, KING, KNIGHT, PAWN, ROOK } from './pieces';
import { attackersOfInline, position } from './position';

/** Whether a move is a pawn's double step to the side of an enemy pawn, or the like across the board's edge. */
@inline
function allowsEnPassant(kind: u32, from: u32, to: u32, enemies: u64): u64 {
  const stepped = select<u64>(0, bit(to), (kind ^ PAWN) | (from ^ to ^ 16));
  return ((stepped << 1) | (stepped >> 1)) & position.pawns & enemies;
}

/** Takes the piece on `from` out of `pieces` if its way to `to` is blocked. */
@inline
function withoutBlocked(pieces: u64, from: u32, to: u32, occupied: u64): u64 {
  return pieces ^ select<u64>(bit(from), 0, (between(to, from) & occupied) != 0);
}

/** `GameRules.playPlainMoves` as one loop without calls, since V8 keeps nothing in registers across a call. */
export function playPlainChessMoves(board: Board, ply: Ply, last: Ply): Ply {
  if (board.enPassantSquare != NO_SQUARE) return ply;
  let side = board.side;
  let own = position.piecesOf(side);
  let enemies = position.piecesOf(side ^ 1);
  for (; ply != last; ply = ply.next) {
    const notation = ply.move;
    const to = targetOf(notation);
    let kind = namedKind(notation);
    if (kind - PAWN > KING - PAWN) {
      if (kind != UNNAMED) break;
      kind = board.pieceAt(lowest(namedOrigins(notation))) & KIND_BITS;
      if (!promotesRightly(kind, to, 0) || !kind) break;
    }

    // Out of check, only a piece between its king and a slider can expose the king. There are seldom three such lines.
    const occupied = own | enemies;
    const king = lowest(position.kings & own);
    const straight = pseudoAttacks(ROOK, king) & position.straight;
    const sliders = (straight | (pseudoAttacks(BISHOP, king) & position.diagonal)) & enemies;
    const others = sliders & (sliders - 1);
    if ((others & (others - 1)) | namedPromotion(notation)) break;
    const firstLine = between(king, lowest(sliders));
    const secondLine = between(king, lowest(others));
    const pawns = pseudoOrigins(PAWN, side ^ 1, king, true) & position.pawns;
    const leapers = (pawns | (pseudoAttacks(KNIGHT, king) & position.knights)) & enemies;
    const isCheck = !select<u64>(0, min(firstLine & occupied, secondLine & occupied), leapers != 0);
    const sensitive = select<u64>(u64.MAX_VALUE, firstLine | secondLine | position.kings, isCheck);
    ply.notePosition(board, isCheck ? Status.Check : Status.None);

    const taken = board.pieceAt(to);
    let origin = namedOrigins(notation) & own & position.ofKind(kind) & pseudoOrigins(kind, side, to, taken != 0);
    if (origin & (origin - 1)) {
      origin = withoutBlocked(withoutBlocked(origin, highest(origin), to, occupied), lowest(origin), to, occupied);
      if (origin & (origin - 1)) break;
    }
    if (!origin) break;
    const from = lowest(origin);
    const target = bit(to);
    if (origin & sensitive) {
      if (attackersOfInline(kind == KING ? to : king, side, (occupied ^ origin) | target) & ~target) break;
    }
    const changesRights = ((origin | target) & position.rightsSquares) | allowsEnPassant(kind, from, to, enemies);
    if ((between(to, from) & occupied) | (own & target) | changesRights) break;

    ply.move = moveOf(from, to);
    board.place(to, kind | (side * BLACK_PIECE));
    board.place(from, 0);
    board.halfmoveClock = select<u32>(0, board.halfmoveClock + 1, taken | (<u32>(kind == PAWN)));
    position.toggleKind(taken & KIND_BITS, target);
    position.toggleKind(kind, origin | target);
    const moved = own ^ origin ^ target;
    position.setPieces(side, moved);
    board.side = side ^= 1;
    own = enemies & ~target;
    enemies = moved;
    position.setPieces(side, own);
  }
  return ply;
}
