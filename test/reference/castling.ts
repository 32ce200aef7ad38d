// Castling by the Chess960 rules, of which the standard ones are a case. A right is the square of its rook.
import type { Attacks, Board, Square } from './board.js';
import { attackers, enemyOf, kings, pieceOf, relativeRank, type Side, sideOf } from './position.js';

const FILES = 'ABCDEFGH';

/** The king and rook that one letter of the castling field names, if the board has them. */
function resolveRight(board: Board, letter: string): { king: Square; rook: Square } | undefined {
  const side = sideOf(letter);
  const onBackRank = (square: Square) => relativeRank(board, square, side) === 0;
  const king = kings(board, side).find(onBackRank);
  if (king === undefined) return undefined;

  const rooks = board.find(pieceOf(side, 'R')).filter(onBackRank);
  const name = letter.toUpperCase();
  let rook: Square | undefined;
  if (name === 'K') rook = rooks.filter((square) => square > king).at(-1);
  else if (name === 'Q') rook = rooks.filter((square) => square < king).at(0);
  else rook = rooks.find((square) => FILES[board.file(square)] === name);
  return rook === undefined ? undefined : { king, rook };
}

/** Drops a right that has no king and rook, and of two on one wing the inner rook's. */
export function parseCastling(board: Board, field: string): { rooks: Square[]; flawed: boolean } {
  const rookByWing = new Map<string, Square>();
  let flawed = false;
  for (const letter of field === '-' ? '' : field) {
    const right = resolveRight(board, letter);
    if (!right) {
      flawed = true;
      continue;
    }
    const wing = pieceOf(sideOf(letter), right.rook > right.king ? 'K' : 'Q');
    const rival = rookByWing.get(wing) ?? right.rook;
    if (rival !== right.rook) flawed = true;
    rookByWing.set(wing, (right.rook > right.king ? Math.max : Math.min)(rival, right.rook));
  }
  return { rooks: [...rookByWing.values()], flawed };
}

/** Shredder letters in their usual order, as in `HAha`. */
export function formatCastling(board: Board, rooks: readonly Square[]): string {
  const ordered = [...rooks].sort((a, b) => board.rank(a) - board.rank(b) || b - a);
  return ordered.map((rook) => pieceOf(sideOf(board.at(rook)), FILES.charAt(board.file(rook)))).join('') || '-';
}

/** The squares of one rank from `a` to `b`, both included. */
function span(a: Square, b: Square): Square[] {
  return Array.from({ length: Math.abs(a - b) + 1 }, (_, i) => Math.min(a, b) + i);
}

/**
 * The board after castling, or undefined if the way is blocked or attacked. The caller must still test the result
 * for check, since the rook may have been shielding the king's destination.
 */
export function castle(attacks: Attacks, board: Board, side: Side, king: Square, rook: Square): Board | undefined {
  const kingTo = board.square(rook > king ? 6 : 2, board.rank(king));
  const rookTo = board.square(rook > king ? 5 : 3, board.rank(king));
  const cleared = board.remove(king, rook);
  if ([...span(king, kingTo), ...span(rook, rookTo)].some((square) => !cleared.isEmpty(square))) return undefined;
  if (span(king, kingTo).some((square) => attackers(attacks, board, square, enemyOf(side)).length > 0)) {
    return undefined;
  }
  return cleared.put(kingTo, board.at(king)).put(rookTo, board.at(rook));
}
