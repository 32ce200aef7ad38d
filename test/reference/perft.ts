import { chess } from './chess.js';
import { type Position, type Rules, successors } from './position.js';
import { xiangqi } from './xiangqi.js';

function fensAfter<P extends Position>(rules: Rules<P>, fen: string): string[] {
  return successors(rules, rules.parse(fen)).map(rules.format);
}

/**
 * The FEN after each legal move, without counters; none for an illegal position. Castling rights are Shredder
 * letters, and every double step of a pawn writes its en passant square.
 */
export function legalFens(rules: 'chess' | 'xiangqi', fen: string): string[] {
  return rules === 'chess' ? fensAfter(chess, fen) : fensAfter(xiangqi, fen);
}
