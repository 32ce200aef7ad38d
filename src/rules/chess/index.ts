import { Rules } from '../../../assembly/abi.js';
import type { RuleSetFacts } from '../rule-set.js';

export const CHESS = {
  id: Rules.Chess,
  size: { width: 8, height: 8 },
  sides: 2,
  firstRank: 1,
  pieceKinds: 'PNBRQK',
  pieceNames: ['pawn', 'knight', 'bishop', 'rook', 'queen', 'king'] as const,
  hasNumberMasks: true,
  words: {
    letters: 'PNBRQK in either case, and 1 to 8',
    boardField: 'a string',
    white: 'White',
    sides: 'w or b',
    castling: '-, or up to four of KQkq or of the files',
    enPassant: '- or a square',
    moves: 'SAN, long algebraic or UCI',
    moveAdvice: [
      /^(?:\p{Lu}\p{L}{0,3}?[a-h]?[1-8]?[-x:]?[a-h][1-8]|[a-h]?x?[a-h][18]=?\p{Lu})/u,
      'if the pieces have other letters, give them with --letters, such as K,D,T,L,S for German',
    ],
    variants: 'chess or Chess960',
  },
  notationOption: 'letters',
} satisfies RuleSetFacts;

export const START_POSITION = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w';
