// Each rule set's presentation. This table is apart from `RULE_SETS`, so that a bundle of `analyze` carries no art.

import type { InputFormat } from '../schema/formats.js';
import { CHESS } from './chess/presentation.js';
import { CHESSCOVER } from './chesscover/presentation.js';
import { RULE_SETS, type RuleSet } from './index.js';
import type { Notation, Piece, Presentation, SideStyle } from './presentation.js';
import { XIANGQI } from './xiangqi/presentation.js';

export const PRESENTATIONS: Record<RuleSet, Presentation> = { chesscover: CHESSCOVER, xiangqi: XIANGQI, chess: CHESS };

export function pieceName(rules: RuleSet, piece: Piece): string {
  const { pieceKinds, pieceNames } = RULE_SETS[rules];
  return pieceNames[pieceKinds.indexOf(piece.toUpperCase())] as string;
}

export const pieceArt = (rules: RuleSet, piece: Piece): string =>
  PRESENTATIONS[rules].pieceArt(piece, pieceName(rules, piece));

export const sideOf = (rules: RuleSet, white: boolean): SideStyle =>
  PRESENTATIONS[rules].sides[white ? 0 : 1] as SideStyle;

export function notationOf(rules: RuleSet, format?: InputFormat): Notation {
  const { notations } = PRESENTATIONS[rules];
  return notations[format ?? 'default'] ?? notations.default;
}
