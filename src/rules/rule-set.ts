import type { Rules } from '../../assembly/abi.js';

export interface BoardSize {
  width: number;
  height: number;
}

/** How the messages about bad records say what each thing may be. Only a game has the optional ones. */
export interface ErrorWords {
  letters: string;
  boardField: string;
  /** The name of the side that moves first. */
  white?: string;
  sides?: string;
  castling?: string;
  enPassant?: string;
  moves?: string;
  /** What to suggest for a move that cannot be read, if it matches the pattern. */
  moveAdvice?: [pattern: RegExp, advice: string];
  variants?: string;
}

/** What the host needs to know of a rule set in order to read and write its boards. */
export interface RuleSetFacts {
  id: Rules;
  /** Null when each board has its own size. */
  size: BoardSize | null;
  sides: number;
  /** The number of the bottom rank in a square's name. */
  firstRank: number;
  /** The kinds of piece, in the order of the `pieces` planes. */
  pieceKinds: string;
  /** The name of each of `pieceKinds`. */
  pieceNames: readonly string[];
  /** Whether a mask is stored as a 64-bit number, and not as hex text. */
  hasNumberMasks: boolean;
  words: ErrorWords;
  /** The tags that mark a game in PGN as one of this rule set. */
  pgnTags?: RegExp;
  /** The option that says how its moves are spelt. */
  notationOption?: 'letters' | 'firstRank';
}
