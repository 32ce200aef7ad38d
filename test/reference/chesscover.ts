import { attackMask, Board, countAttacks, DIAGONAL, KNIGHT_JUMPS, ORTHOGONAL, type Square, toMask } from './board.js';

export interface ChessCoverReference {
  safe: number;
  safeMap: bigint;
  /** Includes occupied squares. */
  attacks: bigint;
  /** Attackers of each square, by mask bit. */
  counts: number[];
}

function attacks(board: Board, from: Square): Square[] {
  switch (board.at(from)) {
    case 'Q':
      return board.rays(from, [...ORTHOGONAL, ...DIAGONAL]);
    case 'R':
      return board.rays(from, ORTHOGONAL);
    case 'B':
      return board.rays(from, DIAGONAL);
    case 'K':
      return board.steps(from, KNIGHT_JUMPS);
    case 'P':
      return board.steps(from, DIAGONAL);
    default:
      throw new Error(`not a ChessCover piece: ${board.at(from)}`);
  }
}

export function referenceChessCover(rows: readonly string[]): ChessCoverReference {
  const board = Board.fromRows(rows.map((row) => [...row.toUpperCase()].map((char) => (char === 'U' ? '' : char))));
  const pieces = board.where((piece) => piece !== '');
  const counts = countAttacks(board, pieces, attacks);
  const safe = board.find('').filter((square) => counts[square] === 0);
  return { safe: safe.length, safeMap: toMask(board, safe), attacks: attackMask(board, counts), counts };
}
