// The report's drawings of single boards: the first of each flaw, and the first that were refused.

import type { Specimen } from '../output/totals.js';
import { boardLabels, centreOf, UNIT } from './svg.js';
import type { Grid } from './coordinates.js';
import { pieceArt } from '../rules/chess/piece-art.js';
import { ground, placed } from './svg-board.js';
import { escapeMarkup } from './text.js';

const MARGIN = 56;

function drawBoard({ rules, board }: Specimen): string {
  const isCover = rules === 'chesscover';
  const [placement = ''] = board.split(' ');
  const dotted = isCover
    ? placement.toUpperCase().replaceAll('U', '.')
    : placement.replace(/\d/g, (gap) => '.'.repeat(Number(gap)));
  const ranks = dotted.split('/').reverse();
  const [width, height] = [ranks[0]?.length ?? 0, ranks.length];
  const grid: Grid = { rules, width, height, numbering: isCover ? 'rows' : 'algebraic' };
  const pieces = [...ranks.join('')].map((piece, square) =>
    piece === '.' ? '' : placed(centreOf(grid, square), pieceArt(rules, piece)),
  );
  const frame = `viewBox="${-MARGIN} 0 ${width * UNIT + MARGIN} ${height * UNIT + MARGIN}"`;
  const labels = boardLabels(grid, 36, 'class="label"');
  return `<svg ${frame} role="img" aria-label="${escapeMarkup(board)}">${ground(grid)}${labels}${pieces.join('')}</svg>`;
}

export function specimenFigure(specimen: Specimen): string {
  const { file, line, index, ply, board } = specimen;
  const place = `<bdi>${escapeMarkup(`${file}:${line}`)}</bdi>, record ${index}${ply === undefined ? '' : `, ply ${ply}`}`;
  const caption = `<figcaption>${place}${board && `<pre>${escapeMarkup(board)}</pre>`}</figcaption>`;
  return `<figure>${board && drawBoard(specimen)}${caption}</figure>`;
}
