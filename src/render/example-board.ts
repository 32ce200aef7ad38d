// The report's drawings of single boards: the first of each flaw, and the first that were refused.

import type { ExampleBoard } from '../output/totals.js';
import type { Grid } from '../rules/coordinates.js';
import { isGame } from '../rules/index.js';
import { notationOf, PRESENTATIONS, pieceArt } from '../rules/presentations.js';
import { boardLabels, onSquare, UNIT } from './svg.js';
import { escapeMarkup } from './text.js';

const MARGIN = 56;

function drawBoard({ rules, board }: ExampleBoard): string {
  const { emptySquare, boardArt } = PRESENTATIONS[rules];
  const [text = ''] = board.split(' ');
  const expanded = isGame(rules) ? text.replace(/\d/g, (gap) => emptySquare.repeat(Number(gap))) : text.toUpperCase();
  const ranks = expanded.split('/').reverse();
  const [width, height] = [ranks[0]?.length ?? 0, ranks.length];
  const grid: Grid = { rules, width, height, ...notationOf(rules) };
  const pieces = [...ranks.join('')].map((piece, square) =>
    piece === emptySquare ? '' : onSquare(grid, square, pieceArt(rules, piece)),
  );
  const frame = `viewBox="${-MARGIN} 0 ${width * UNIT + MARGIN} ${height * UNIT + MARGIN}"`;
  const labels = boardLabels(grid, 36, 'class="label"');
  return `<svg ${frame} role="img" aria-label="${escapeMarkup(board)}">${boardArt.background(grid)}${labels}${pieces.join('')}</svg>`;
}

export function exampleFigure(example: ExampleBoard): string {
  const { file, line, index, ply, board } = example;
  const place = `<bdi>${escapeMarkup(`${file}:${line}`)}</bdi>, record ${index}${ply === undefined ? '' : `, ply ${ply}`}`;
  const caption = `<figcaption>${place}${board && `<pre>${escapeMarkup(board)}</pre>`}</figcaption>`;
  return `<figure>${board && drawBoard(example)}${caption}</figure>`;
}
