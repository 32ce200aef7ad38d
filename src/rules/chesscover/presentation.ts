import { COLOURS } from '../../render/svg.js';
import { chessPiece } from '../chess/piece-art.js';
import { CHESS } from '../chess/presentation.js';
import type { Presentation } from '../presentation.js';

export const CHESSCOVER: Presentation = {
  title: 'ChessCover',
  nouns: { board: 'ChessCover board', square: 'square' },
  emptySquare: 'U',
  sides: [{ name: '', badge: [COLOURS.ink, '#fff'], terminal: ['black', 'bgWhiteBright'] }],
  notations: { default: { numbering: 'row-column' } },
  // Every piece is an enemy, and so is drawn black.
  pieceArt: (_, name) => chessPiece(name, false),
  boardArt: CHESS.boardArt,
  generate: { formats: ['grid'], size: '10x10' },
};
