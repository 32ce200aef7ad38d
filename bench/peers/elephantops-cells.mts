// The cells safe, status, white_attacks and black_attacks, computed with elephantops, and its moves from ICCS.
import type { Board, Color, Move, Piece, Setup } from 'elephantops';
import { attacks, chariotAttacks } from 'elephantops/attacks';
import { SquareSet } from 'elephantops/squareSet';
import { opposite, squareFile } from 'elephantops/util';
import { hex } from './label-lines.mjs';

const pointAt = (text: string, at: number): number => text.charCodeAt(at) - 97 + 9 * (text.charCodeAt(at + 1) - 48);

export const parseIccs = (text: string): Move => ({ from: pointAt(text, 0), to: pointAt(text, 2) });

const mask = (set: SquareSet): string => `0x${hex(set.hi).slice(1)}${hex(set.mid)}${hex(set.lo)}`;

/** The library's cannon map holds its moves. Ours is what a chariot would gain if the screens were removed. */
function beyondScreens(square: number, occupied: SquareSet): SquareSet {
  const upToScreens = chariotAttacks(square, occupied);
  return chariotAttacks(square, occupied.diff(upToScreens)).diff(upToScreens);
}

function attackMap(board: Board, color: Color, occupied: SquareSet): SquareSet {
  let map = SquareSet.empty();
  for (const square of board[color]) {
    const piece = board.get(square) as Piece;
    map = map.union(piece.role === 'cannon' ? beyondScreens(square, occupied) : attacks(piece, square, occupied));
  }
  return map;
}

function countSafe(board: Board, turn: Color): number {
  const enemy = opposite(turn);
  // Even out of check the general may be a screen, a leg or an eye, so the enemy's map cannot be reused.
  const lifted = board.occupied.diff(board.pieces(turn, 'king'));
  let danger = attackMap(board, enemy, lifted);
  for (const general of board.pieces(enemy, 'king')) {
    danger = danger.union(chariotAttacks(general, lifted).intersect(SquareSet.fromFile(squareFile(general))));
  }
  return board.occupied.union(danger).complement().size();
}

export function cellsOf({ board, turn }: Pick<Setup, 'board' | 'turn'>, status: string): string {
  const red = attackMap(board, 'red', board.occupied);
  const black = attackMap(board, 'black', board.occupied);
  return `${countSafe(board, turn)},${status},${mask(red)},${mask(black)}`;
}
