import { Rules } from '../../../assembly/abi.js';
import type { BoardSize, RuleSetFacts } from '../rule-set.js';

export const CHESSCOVER = {
  id: Rules.ChessCover,
  size: null,
  sides: 1,
  firstRank: 1,
  pieceKinds: 'PKBRQ',
  pieceNames: ['pawn', 'knight', 'bishop', 'rook', 'queen'],
  hasNumberMasks: false,
  words: {
    letters: 'U, Q, R, B, K and P',
    boardField: 'a string or an array of rows',
  },
} satisfies RuleSetFacts;

const SLASHED_ROWS = /^(?=.*\/)[uqrbkp][uqrbkp/]*[uqrbkp]$/i;
const LISTED_ROWS = /^[[{]\s*["'][uqrbkp][uqrbkp"',\s]*[\]}]$/i;
const ROW = /^[uqrbkp]+$/i;

/** Whether a text is a whole board on one line. A lone row is too like a word to count. */
export function isCoverBoard(text: string): boolean {
  return SLASHED_ROWS.test(text) || LISTED_ROWS.test(text);
}

/** The size of a ChessCover board, from its `board` column. */
export function coverSize(board: string): BoardSize {
  const width = `${board}/`.indexOf('/');
  return { width, height: (board.length + 1) / (width + 1) };
}

export function isCoverRow(text: string): boolean {
  return ROW.test(text);
}
