// A scene as one SVG card: the verdict, the board, its legend, and the reasons.

import { squareName } from '../rules/coordinates.js';
import type { BoardSize } from '../rules/index.js';
import { pieceArt, pieceName } from '../rules/presentations.js';
import { encodePng } from './png.js';
import { type Scene, stepsHeading } from './scene.js';
import { boardLabels, COLOURS, onSquare, translate, UNIT } from './svg.js';
import {
  isDetailed,
  kingArt,
  type LegendEntry,
  legendOf,
  pixelImage,
  safetyArt,
  safetyBackground,
} from './svg-board.js';
import { escapeMarkup, wrap } from './text.js';

const WIDTH = 600;
const MARGIN = 30;
const MIN_IMAGE_SIDE = 24;
const MAX_SQUARE_SIDE = 64;
const LABEL_SIZE = 13;
const MUTED = `fill="${COLOURS.muted}"`;
const CONTENT_WIDTH = WIDTH - 2 * MARGIN;
/** SVG cannot wrap text, so lines are broken by this guess at a letter's width in ems, which errs on the wide side. */
const LETTER_WIDTH = 0.54;
const FONTS = `system-ui,-apple-system,'Segoe UI',Roboto,'Helvetica Neue',Arial,sans-serif`;

interface TextStyle {
  size: number;
  attributes?: string;
  indent?: number;
  letterWidth?: number;
}

/** Lays out the card from top to bottom. */
class CardLayout {
  readonly parts: string[] = [];
  y = MARGIN - 8;

  line(text: string, { size, attributes = '', indent = 0 }: TextStyle): void {
    const place = `x="${MARGIN + indent}" y="${Math.round(this.y + 1.05 * size)}"`;
    this.parts.push(`<text ${place} font-size="${size}" ${attributes}>${escapeMarkup(text)}</text>`);
  }

  paragraph(text: string, style: TextStyle): void {
    const { size, indent = 0, letterWidth = LETTER_WIDTH } = style;
    for (const line of wrap(text, Math.floor((CONTENT_WIDTH - indent) / (size * letterWidth)))) {
      this.line(line, style);
      this.y += Math.round(1.45 * size);
    }
  }

  legend(entries: LegendEntry[]): void {
    const size = 13;
    let x = 0;
    for (const [art, meaning] of entries) {
      const width = Math.round(28 + meaning.length * size * LETTER_WIDTH);
      if (x + width > CONTENT_WIDTH) [x, this.y] = [0, this.y + 26];
      this.parts.push(`<g transform="translate(${MARGIN + x + 10} ${this.y + 9}) scale(.42)">${art}</g>`);
      this.line(meaning, { size, indent: x + 26, attributes: MUTED });
      x += width + 12;
    }
    this.y += 26;
  }

  divider(): void {
    this.parts.push(`<path d="M${MARGIN} ${this.y + 8}h${CONTENT_WIDTH}" stroke="#e3dccd"/>`);
    this.y += 22;
  }
}

/** A drawn board, and its size in the card's units. */
type BoardDrawing = BoardSize & { markup: string };

function squareArt(scene: Scene, square: number): string {
  const piece = scene.pieces[square];
  const counts = scene.sides.map(({ name, counts }) => `${counts[square]} ${name}`.trim()).join(', ');
  const title = `<title>${squareName(scene, square)}${piece ? `, ${pieceName(scene.rules, piece)}` : ''}; attackers: ${counts}</title>`;
  return onSquare(scene, square, title + (piece ? pieceArt(scene.rules, piece) : '') + safetyArt(scene, square));
}

function detailedBoard(scene: Scene): BoardDrawing {
  const margin = 2 * LABEL_SIZE;
  const fitting = Math.min((CONTENT_WIDTH - margin) / scene.width, (1.5 * CONTENT_WIDTH) / scene.height);
  const side = Math.floor(Math.min(fitting, MAX_SQUARE_SIDE));
  const scale = side / UNIT;
  const layers = [
    safetyBackground(scene),
    boardLabels(scene, Math.round(LABEL_SIZE / scale), MUTED),
    kingArt(scene),
    ...scene.pieces.map((_, square) => squareArt(scene, square)),
  ];
  const markup = `<g transform="translate(${margin} 0) scale(${scale})">${layers.join('\n')}</g>`;
  return { width: scene.width * side + margin, height: scene.height * side + margin, markup };
}

function pixelBoard(scene: Scene): BoardDrawing {
  const scale = CONTENT_WIDTH / Math.max(scene.width, scene.height);
  const extent = (squares: number): number => Math.max(Math.round(squares * scale), MIN_IMAGE_SIDE);
  const size = { width: extent(scene.width), height: extent(scene.height) };
  return { ...size, markup: pixelImage(scene, size, encodePng, 'style="image-rendering:pixelated"') };
}

function addBoard(layout: CardLayout, scene: Scene): void {
  const { width, height, markup } = isDetailed(scene) ? detailedBoard(scene) : pixelBoard(scene);
  layout.parts.push(translate({ x: Math.floor((WIDTH - width) / 2), y: layout.y }, markup));
  layout.y += height + 12;
  layout.legend(legendOf(scene));
}

function addReasons(layout: CardLayout, scene: Scene): void {
  const size = 15;
  if (scene.remarks.length) layout.divider();
  for (const remark of scene.remarks) layout.paragraph(remark, { size });
  if (!scene.king) return;
  layout.y += 10;
  layout.paragraph(stepsHeading(scene, scene.king), { size, attributes: 'font-weight="700"' });
  for (const { square, isOpen, reason } of scene.king.steps) {
    layout.y += 2;
    const attributes = `font-weight="700" fill="${isOpen ? COLOURS.green : COLOURS.blue}"`;
    layout.line(squareName(scene, square), { size, attributes });
    layout.paragraph(reason, { size, indent: scene.numbering === 'algebraic' ? 32 : 52 });
  }
}

export function renderSvg(scene: Scene): string {
  const layout = new CardLayout();
  layout.paragraph(scene.headline, { size: 24, attributes: 'font-weight="700"' });
  layout.paragraph(scene.facts.join(' · '), { size: 15, attributes: MUTED });
  layout.y += 16;
  addBoard(layout, scene);
  addReasons(layout, scene);
  if (scene.captions.length) layout.divider();
  for (const caption of scene.captions) {
    const attributes = `${MUTED} font-family="ui-monospace,Menlo,Consolas,monospace"`;
    layout.paragraph(caption, { size: 11, attributes, letterWidth: /[^ -~\u2026]/.test(caption) ? 1 : 0.61 });
  }

  const height = layout.y + MARGIN - 10;
  const frame = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" style="max-width:100%;height:auto"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${frame} role="img" font-family="${FONTS}" fill="${COLOURS.ink}">`,
    `<title>${escapeMarkup(`${scene.headline} (${scene.facts.join(', ')})`)}</title>`,
    `<rect x=".5" y=".5" width="${WIDTH - 1}" height="${height - 1}" rx="14" fill="#fffdf8" stroke="#e3dccd"/>`,
    ...layout.parts,
    '</svg>\n',
  ].join('\n');
}
