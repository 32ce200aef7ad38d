// Xiangqi's words and art. Pieces stand on the points of a grid of lines, each drawn in the middle of a square.

import { COLOURS, centredText, centreOf, ORIGIN, onSquare, UNIT } from '../../render/svg.js';
import type { Status } from '../../schema/words.js';
import { fileLabel, type Grid, mapRanks, range, rankLabel } from '../coordinates.js';
import { isWhite, type Paint, type Piece, type Presentation, type TerminalCell } from '../presentation.js';
import { chineseFile, chineseMove } from './chinese-notation.js';

const CJK_FONTS = `font-family="'Kaiti TC',KaiTi,'Noto Serif CJK TC','Songti TC','Noto Sans CJK TC',serif"`;

/** Path data for the ranks, the files (of which the inner ones stop at the river), and the palaces. */
const LINES = [
  ...range(10).map((rank) => `M50 ${50 + rank * UNIT}h800`),
  ...range(9).map((file) => `M${50 + file * UNIT} 50${file % 8 ? 'v400m0 100v400' : 'v900'}`),
  ...[50, 750].map((top) => `M350 ${top}l200 200m0-200l-200 200`),
].join('');

const riverBed = (attributes: string): string => `<rect x="50" y="450" width="800" height="100" ${attributes}/>`;

const riverName = (size: number, attributes: string): string =>
  [200, 300, 600, 700]
    .map((x, index) => centredText({ x, y: 500 }, size, `${CJK_FONTS} ${attributes}`, '楚河漢界'.charAt(index)))
    .join('');

const BACKGROUND = [
  '<rect width="900" height="1000" rx="14" fill="#f1dcae"/>',
  riverBed('fill="#d9dfc4"'),
  `<path d="${LINES}" fill="none" stroke="#8a6a3c" stroke-width="2"/>`,
  '<rect x="50" y="50" width="800" height="900" fill="none" stroke="#8a6a3c" stroke-width="4"/>',
  riverName(46, 'fill="#7b8566"'),
].join('');

/** Hides the lines beneath a mark. */
const MARK_BACKDROP = '<circle r="22" fill="#f5bfa9" stroke="#cf7f66" stroke-width="1.5"/>';

function heatCell(grid: Grid, square: number, attributes: string): string {
  const { x, y } = centreOf(grid, square);
  return ['class="point"', attributes].map((paint) => `<circle cx="${x}" cy="${y}" r="33" ${paint}/>`).join('');
}

function drawPiece(piece: Piece): string {
  const ink = isWhite(piece) ? COLOURS.red : COLOURS.ink;
  const character = '帥仕相傌俥炮兵將士象馬車砲卒'.charAt('KABNRCPkabnrcp'.indexOf(piece));
  return [
    '<circle cy="4" r="44" fill="#4a3010" opacity=".3"/>',
    '<circle r="43" fill="#fff8e6" stroke="#8a6a3c" stroke-width="2"/>',
    `<circle r="36" fill="none" stroke="${ink}" stroke-width="2"/>`,
    centredText(ORIGIN, 47, `${CJK_FONTS} font-weight="700" fill="${ink}"`, character),
  ].join('');
}

const FILES = '│   │   │   │   │   │   │   │   │';
const PALACE_UPPER = '│   │   │   │ ╲ │ ╱ │   │   │   │';
const PALACE_LOWER = '│   │   │   │ ╱ │ ╲ │   │   │   │';
const RIVER = '│  ~ ~ ~ ~ ~  river  ~ ~ ~ ~ ~  │';
/** The terminal's line below each rank, from the top. */
const BETWEEN_RANKS = [PALACE_UPPER, PALACE_LOWER, FILES, FILES, RIVER, FILES, FILES, PALACE_UPPER, PALACE_LOWER];

function drawInTerminal(grid: Grid, cells: TerminalCell[], paint: Paint): string[] {
  const dim = (text: string): string => paint(['dim'], text);
  const point = ({ symbol, style, isPiece }: TerminalCell, file: number): string => {
    if (isPiece) return paint(style, `(${symbol})`);
    return dim(symbol.length > 1 ? '' : file ? '─' : ' ') + paint(style, symbol) + dim(file < 8 ? '─' : ' ');
  };
  const lines = mapRanks(grid, cells, (points, rank) => {
    const line = dim(`${rankLabel(grid, rank).padStart(2)} `) + points.map(point).join(dim('─'));
    return rank ? [line, dim(`    ${BETWEEN_RANKS.at(-rank)}`)] : [line];
  });
  const files = range(9).map((file) => fileLabel(grid, file));
  return ['', ...lines.flat(), '', dim(`    ${files.join('   ')}`)];
}

const UVA_JUDGEMENTS: Record<Status, string> = {
  none: 'Black has a move, so the judge answers NO.',
  check: 'Black can escape, so the judge answers NO.',
  checkmate: 'Black cannot escape, so the judge answers YES.',
  stalemate: 'Black has no move, so the judge answers YES.',
  illegal: 'Black captures, so the judge answers NO.',
};

export const XIANGQI: Presentation = {
  title: 'Xiangqi',
  nouns: { board: 'Xiangqi position', square: 'point' },
  emptySquare: '1',
  sides: [
    { name: 'Red', badge: [COLOURS.red, '#fff'], terminal: ['bold', 'whiteBright', 'bgRed'] },
    { name: 'Black', badge: [COLOURS.ink, '#fff'], terminal: ['bold', 'whiteBright', 'bgBlack'] },
  ],
  notations: {
    default: {
      numbering: 'algebraic',
      moves: { name: '中文', language: 'zh-Hant', write: chineseMove, fileName: chineseFile },
    },
    uva: {
      numbering: 'row-column',
      letters: { K: 'G', k: 'g', N: 'H' },
      title: 'UVa 1589 case',
      judgement: (status) => UVA_JUDGEMENTS[status],
      trailer: '0 0 0\n',
    },
  },
  hasFacingRule: true,
  stalemateLoses: true,
  pieceArt: drawPiece,
  boardArt: {
    background: () => BACKGROUND,
    tint: (grid, square, fill, isOccupied) => onSquare(grid, square, `<circle r="${isOccupied ? 56 : 36}" ${fill}/>`),
    marks: { safeRadius: 9, fontSize: 28, backdrop: MARK_BACKDROP },
    heatBackground: `${riverBed('class="river"')}<path class="lines" d="${LINES}"/>${riverName(32, 'class="label"')}`,
    heatCell,
    terminal: { linesPerRank: 2, draw: drawInTerminal },
  },
  generate: { formats: ['fen', 'uva', 'pgn'] },
};
