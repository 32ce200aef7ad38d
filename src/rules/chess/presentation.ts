import { COLOURS, squareRect } from '../../render/svg.js';
import { type Grid, range } from '../coordinates.js';
import { isWhite, type Presentation } from '../presentation.js';
import { chessPiece } from './piece-art.js';

function background(grid: Grid, isUnsafe?: (square: number) => boolean): string {
  const { width, height } = grid;
  const squares = range(width * height).map((square) => {
    const [light, dark] = isUnsafe?.(square) ? ['#f7cbb8', '#e8a78f'] : ['#f3ecd9', '#d3cbad'];
    return squareRect(grid, square, `fill="${((square % width) + Math.floor(square / width)) % 2 ? light : dark}"`);
  });
  return `<g shape-rendering="crispEdges">${squares.join('')}</g>`;
}

export const CHESS: Presentation = {
  title: 'Chess',
  nouns: { board: 'chess position', square: 'square' },
  emptySquare: '1',
  sides: [
    { name: 'White', badge: ['#fff', COLOURS.ink], terminal: ['black', 'bgWhiteBright'] },
    { name: 'Black', badge: [COLOURS.ink, '#fff'], terminal: ['bold', 'whiteBright', 'bgBlack'] },
  ],
  notations: { default: { numbering: 'algebraic' } },
  pieceArt: (piece, name) => chessPiece(name, isWhite(piece)),
  boardArt: {
    background,
    tint: squareRect,
    marks: { safeRadius: 11, fontSize: 34, backdrop: '' },
    heatBackground: '',
    heatCell: squareRect,
  },
  generate: { formats: ['fen', 'pgn'] },
};
