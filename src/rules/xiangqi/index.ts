import { Rules } from '../../../assembly/abi.js';
import type { RuleSetFacts } from '../rule-set.js';

export const XIANGQI = {
  id: Rules.Xiangqi,
  size: { width: 9, height: 10 },
  sides: 2,
  firstRank: 0,
  pieceKinds: 'PNBRCAK',
  hasNumberMasks: false,
  words: {
    letters: 'PNBRCAK (or H and E) in either case, and 1 to 9',
    boardField: 'a string',
    white: 'Red',
    sides: 'w, r or b',
    castling: '-',
    enPassant: '-',
    moves: 'ICCS, WXF or Chinese',
    variants: 'xiangqi',
  },
  pgnTags: /\[(?:Game|Variant) "(?:Chinese ?Chess|Xiangqi)"|\[Red "/i,
} satisfies RuleSetFacts;
