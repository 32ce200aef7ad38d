// How each rule set spells its positions and moves, for messages and for the names of squares.

import type { RuleSet } from './index.js';

export interface Notation {
  firstRank: number;
  /** The name of the side that moves first. */
  white: string;
  // What each of these may be, as a message words it.
  boardField: string;
  sides: string;
  castling: string;
  enPassant: string;
  moves: string;
  variants: string;
}

const CHESS: Notation = {
  firstRank: 1,
  white: 'White',
  boardField: 'a string',
  sides: 'w or b',
  castling: '-, or up to four of KQkq or of the files',
  enPassant: '- or a square',
  moves: 'SAN, long algebraic or UCI',
  variants: 'chess or Chess960',
};

const XIANGQI: Notation = {
  firstRank: 0,
  white: 'Red',
  boardField: 'a string',
  sides: 'w, r or b',
  castling: '-',
  enPassant: '-',
  moves: 'ICCS, WXF or Chinese',
  variants: 'xiangqi',
};

/** ChessCover has no FEN and no moves. */
export const NOTATIONS: Record<RuleSet, Partial<Notation>> = {
  chess: CHESS,
  xiangqi: XIANGQI,
  chesscover: { boardField: 'a string or an array of rows' },
};
