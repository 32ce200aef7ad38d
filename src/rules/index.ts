import { Rules } from '../../assembly/abi.js';
import { namesIn } from '../schema/names.js';

export interface BoardSize {
  width: number;
  height: number;
}

interface RuleSetRow {
  id: Rules;
  /** Null when each board has its own. */
  size: BoardSize | null;
  sides: number;
  /** The kinds of piece, in the order of the `pieces` planes. */
  pieceKinds: string;
  /** Whether a mask is stored as a 64-bit number, where others are hex text. */
  hasNumberMasks: boolean;
  /** For messages: what a board is written with. */
  letters: string;
}

export const RULE_SETS = {
  chesscover: {
    id: Rules.ChessCover,
    size: null,
    sides: 1,
    pieceKinds: 'PKBRQ',
    hasNumberMasks: false,
    letters: 'U, Q, R, B, K and P',
  },
  xiangqi: {
    id: Rules.Xiangqi,
    size: { width: 9, height: 10 },
    sides: 2,
    pieceKinds: 'PNBRCAK',
    hasNumberMasks: false,
    letters: 'PNBRCAK (or H and E) in either case, and 1 to 9',
  },
  chess: {
    id: Rules.Chess,
    size: { width: 8, height: 8 },
    sides: 2,
    pieceKinds: 'PNBRQK',
    hasNumberMasks: true,
    letters: 'PNBRQK in either case, and 1 to 8',
  },
} satisfies Record<string, RuleSetRow>;

export type RuleSet = keyof typeof RULE_SETS;

export const ALL_RULES = namesIn(RULE_SETS);
/** Those with two sides and a move. */
export const GAME_RULES = ['chess', 'xiangqi'] as const;
export type GameRules = (typeof GAME_RULES)[number];
