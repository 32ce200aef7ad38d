// The phrases with which explanations name the pieces of a board.

import type { Placement } from '../../render/scene.js';
import { type Grid, range, squareName } from '../../rules/coordinates.js';
import { isWhite, type Piece } from '../../rules/presentation.js';
import { pieceName, sideOf } from '../../rules/presentations.js';
import { joinWithAnd } from '../../text.js';

export const pieceAt = ({ pieces }: Placement, square: number): Piece => pieces[square] as Piece;

export const kindAt = (board: Placement, square: number): string => pieceName(board.rules, pieceAt(board, square));

/** Such as "the rook on a1". */
export const describePiece = (board: Placement, square: number): string =>
  `the ${kindAt(board, square)} on ${squareName(board, square)}`;

/** Such as "the white rook on a1", where the sides have names. */
export function describeWithSide(board: Placement, square: number): string {
  const { name } = sideOf(board.rules, isWhite(pieceAt(board, square)));
  return describePiece(board, square).replace('the', `the ${name.toLowerCase()}`.trim());
}

/** The squares strictly between two on one line; none for a leap. */
export function squaresBetween({ width }: Grid, from: number, to: number): number[] {
  const files = (to % width) - (from % width);
  const ranks = Math.floor(to / width) - Math.floor(from / width);
  if (files && ranks && Math.abs(files) !== Math.abs(ranks)) return [];
  const stride = Math.sign(ranks) * width + Math.sign(files);
  return range(Math.max(Math.abs(files), Math.abs(ranks)) - 1).map((step) => from + (step + 1) * stride);
}

/** Lists the attackers of `to`, with any screen. `vacated` is the square that a king would leave to go there. */
export function describeAttackers(board: Placement, attackers: number[], to: number, vacated = to): string {
  const phrases = attackers.map((from) => {
    const [attacker, line] = [describePiece(board, from), squaresBetween(board, from, to)];
    const screen = line.find((square) => square !== vacated && board.pieces[square]);
    if (screen !== undefined) return `${attacker} over ${describePiece(board, screen)}`;
    return line.includes(vacated) ? `${attacker} (once the ${kindAt(board, vacated)} moves)` : attacker;
  });
  return joinWithAnd(phrases);
}

export const sentence = (words: string): string => `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
