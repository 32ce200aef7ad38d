import { COLOURS } from '../../render/svg.js';
import { chessPiece } from '../chess/piece-art.js';
import { CHESS } from '../chess/presentation.js';
import type { Piece, Presentation } from '../presentation.js';

const PIECE_NAMES: Record<Piece, string> = { P: 'pawn', K: 'knight', B: 'bishop', R: 'rook', Q: 'queen' };

export const CHESSCOVER: Presentation = {
  title: 'ChessCover',
  nouns: { board: 'ChessCover board', square: 'square' },
  pieceNames: PIECE_NAMES,
  emptySquare: 'U',
  sides: [{ name: '', badge: [COLOURS.ink, '#fff'], terminal: ['black', 'bgWhiteBright'] }],
  notations: { default: { numbering: 'row-column' } },
  // Every piece is an enemy, and so is drawn black.
  pieceArt: (piece) => chessPiece(PIECE_NAMES[piece] as string, false),
  boardArt: CHESS.boardArt,
  generate: { formats: ['grid'], size: '10x10' },
};
