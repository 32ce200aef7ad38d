// The cells safe, status, white_attacks and black_attacks, computed with chessops.
import type { Board, Color, Piece, Setup } from 'chessops';
import { attacks } from 'chessops/attacks';
import { SquareSet } from 'chessops/squareSet';
import { opposite } from 'chessops/util';
import { hex } from './label-lines.mjs';

type Position = Pick<Setup, 'board' | 'turn'>;

const mask = (set: SquareSet): string => `0x${hex(set.hi)}${hex(set.lo)}`;

function attackMap(board: Board, color: Color, occupied: SquareSet): SquareSet {
  let map = SquareSet.empty();
  for (const square of board[color]) map = map.union(attacks(board.get(square) as Piece, square, occupied));
  return map;
}

export function mapsOf({ board, turn }: Position): { safe: number; white: SquareSet; black: SquareSet } {
  const enemy = opposite(turn);
  const maps = { white: attackMap(board, 'white', board.occupied), black: attackMap(board, 'black', board.occupied) };

  // Lifting the king can only lengthen a ray that reached it.
  const king = board.pieces(turn, 'king');
  const danger = maps[enemy].intersects(king) ? attackMap(board, enemy, board.occupied.diff(king)) : maps[enemy];
  const safe = board.occupied.union(danger).complement().size();
  return { safe, white: maps.white, black: maps.black };
}

export function cellsOf(position: Position, status: string): string {
  const { safe, white, black } = mapsOf(position);
  return `${safe},${status},${mask(white)},${mask(black)}`;
}
