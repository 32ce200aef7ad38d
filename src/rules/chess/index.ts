import { Rules } from '../../../assembly/abi.js';
import type { RuleSetFacts } from '../rule-set.js';

export const CHESS = {
  id: Rules.Chess,
  size: { width: 8, height: 8 },
  sides: 2,
  firstRank: 1,
  pieceKinds: 'PNBRQK',
  hasNumberMasks: true,
  words: {
    letters: 'PNBRQK in either case, and 1 to 8',
    boardField: 'a string',
    white: 'White',
    sides: 'w or b',
    castling: '-, or up to four of KQkq or of the files',
    enPassant: '- or a square',
    moves: 'SAN, long algebraic or UCI',
    variants: 'chess or Chess960',
  },
} satisfies RuleSetFacts;

export const START_POSITION = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w';
