import { Board } from './board.js';
import { referenceXiangqi } from './xiangqi.js';

const RED_PIECES: Record<string, string> = { G: 'K', R: 'R', H: 'N', C: 'C' };

/** One well-formed UVa 1589 case as `<placement> b`. Text after the case is ignored. */
export function uvaToFen(caseText: string): string {
  const tokens = caseText.trim().toUpperCase().split(/\s+/);
  let board = new Board(9, new Array<string>(90).fill(''));
  const place = (piece: string | undefined) => {
    const row = Number(tokens.shift());
    const column = Number(tokens.shift());
    if (!piece || !(row >= 1 && row <= 10 && column >= 1 && column <= 9)) throw new Error(`bad case: ${caseText}`);
    board = board.put(board.square(column - 1, 10 - row), piece);
  };

  const redPieces = Number(tokens.shift());
  place('k');
  for (let i = 0; i < redPieces; i++) place(RED_PIECES[tokens.shift() ?? '']);
  return `${board.toPlacement()} b`;
}

/** Facing generals make the position illegal, which is a NO: Black captures. */
export function referenceJudgeUva(caseText: string): 'YES' | 'NO' {
  const { status } = referenceXiangqi(uvaToFen(caseText));
  return status === 'checkmate' || status === 'stalemate' ? 'YES' : 'NO';
}
