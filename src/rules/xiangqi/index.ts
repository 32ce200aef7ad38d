import { Rules } from '../../../assembly/abi.js';
import type { RuleSetFacts } from '../rule-set.js';

export const XIANGQI = {
  id: Rules.Xiangqi,
  size: { width: 9, height: 10 },
  sides: 2,
  firstRank: 0,
  pieceKinds: 'PNBRCAK',
  pieceNames: ['soldier', 'horse', 'elephant', 'chariot', 'cannon', 'advisor', 'general'] as const,
  hasNumberMasks: false,
  words: {
    letters: 'PNBRCAK (or H and E) in either case, and 1 to 9',
    boardField: 'a string',
    white: 'Red',
    sides: 'w, r or b',
    castling: '-',
    enPassant: '-',
    moves: 'ICCS, SAN, WXF or Chinese',
    moveAdvice: [/^\S*?[a-i]1?0/i, 'give --first-rank 0 if the ranks are 0 to 9, or 1 if they are 1 to 10'],
    variants: 'xiangqi',
  },
  notationOption: 'firstRank',
  pgnTags: /\[(?:Game|Variant) "(?:Chinese ?Chess|Xiangqi)"|\[Red "/i,
} satisfies RuleSetFacts;
