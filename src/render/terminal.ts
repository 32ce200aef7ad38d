// Draws a scene for a terminal 80 columns wide.

import { stripVTControlCharacters, styleText } from 'node:util';
import { squareName } from '../rules/coordinates.js';
import { RULE_SETS } from '../rules/index.js';
import type { Paint } from '../rules/presentation.js';
import { PRESENTATIONS, pieceName } from '../rules/presentations.js';
import { markMeanings, type Scene, stepsHeading } from './scene.js';
import { countsBoard, framedBoard, MARKS, overviewBoard, SHADES, terminalCells } from './terminal-boards.js';
import { wrap } from './text.js';

const COLUMNS = 80;
const GAP = '   ';
/** The largest boards that are drawn with three characters a square, and with one. */
const MAX_FULL_SIZE = { width: 24, height: 32 };
const MAX_COMPACT_SIZE = { width: 72, height: 72 };
const OVERVIEW_ROWS = 36;

const widthOf = (line: string): number => stripVTControlCharacters(line).length;

/** Puts blocks of lines side by side if they fit, and else one below another. */
function arrange(blocks: string[][]): string[] {
  const widths = blocks.map((block) => Math.max(...block.map(widthOf)));
  if (widths.reduce((sum, width) => sum + GAP.length + width) > COLUMNS)
    return blocks.flatMap((block, index) => (index ? ['', ...block.map((line) => `    ${line}`)] : block));
  const padded = (line: string, width: number): string => line + ' '.repeat(width - widthOf(line));
  return (blocks[0] ?? []).map((_, row) =>
    blocks.map((block, index) => padded(block[row] ?? '', widths[index] as number)).join(GAP),
  );
}

function legend(scene: Scene, paint: Paint): string[] {
  const { rules, pieces, sides, letters } = scene;
  const marks = markMeanings(scene).map(
    ([mark, text]) => `${paint(MARKS[mark].style, ` ${MARKS[mark].symbol} `)} ${text}`,
  );
  const kinds = [...RULE_SETS[rules].pieceKinds]
    .reverse()
    .filter((kind) => pieces.includes(kind) || pieces.includes(kind.toLowerCase()))
    .map((kind) => `${letters?.[kind] ?? kind} ${pieceName(rules, kind)}`);
  const capitals = sides.length > 1 ? `; ${sides[0]?.name} in capitals` : '';
  const pieceLines = kinds.length ? wrap(kinds.join(', ') + capitals, COLUMNS - 1) : [];
  return [marks.slice(0, 2).join('  '), ...marks.slice(2), ...pieceLines.map((line) => paint(['dim'], ` ${line}`))];
}

function boardLines(scene: Scene, paint: Paint): string[] {
  const { width, height } = scene;
  if (width <= MAX_FULL_SIZE.width && height <= MAX_FULL_SIZE.height) {
    const { terminal } = PRESENTATIONS[scene.rules].boardArt;
    const board = terminal?.draw(scene, terminalCells(scene), paint) ?? framedBoard(scene, paint, false);
    const counts = scene.sides.map((side) => countsBoard(scene, side, paint));
    return [...arrange([board, ...counts]), '', ...legend(scene, paint)];
  }
  if (width <= MAX_COMPACT_SIZE.width && height <= MAX_COMPACT_SIZE.height)
    return [...framedBoard(scene, paint, true), '', ...legend(scene, paint), ' +  attacked by ten or more'];
  const [blockWidth, blockHeight] = [Math.ceil(width / MAX_COMPACT_SIZE.width), Math.ceil(height / OVERVIEW_ROWS)];
  const shares = ['none', 'up to 1/3', 'up to 2/3', 'more', 'all'].map((share, shade) => `${SHADES[shade]} ${share}`);
  return [
    ...overviewBoard(scene, paint, blockWidth, blockHeight),
    '',
    `A character stands for ${blockWidth}×${blockHeight} squares; --svg FILE draws every square.`,
    `Safe among them: ${shares.join('  ')}`,
  ];
}

function kingSteps(scene: Scene, paint: Paint): string[] {
  if (!scene.king) return [];
  const steps = scene.king.steps.flatMap(({ square, isOpen, reason }) => {
    const label = `  ${squareName(scene, square)}:`;
    return wrap(reason, COLUMNS - label.length - 1).map(
      (line, row) => `${row ? ' '.repeat(label.length) : paint([isOpen ? 'green' : 'red'], label)} ${line}`,
    );
  });
  return [paint(['bold'], `${stepsHeading(scene, scene.king)}:`), ...steps];
}

export function renderTerminal(scene: Scene, hasColour: boolean): string {
  const paint: Paint = (style, text) => (hasColour && text ? styleText(style, text, { validateStream: false }) : text);
  const paragraphs = [
    [paint(['bold'], scene.headline), scene.facts.join(', '), ...scene.captions.map((text) => paint(['dim'], text))],
    boardLines(scene, paint),
    scene.remarks.flatMap((remark) => wrap(remark, COLUMNS)),
    kingSteps(scene, paint),
  ];
  const text = paragraphs.flatMap((lines) => (lines.length ? [lines.map((line) => line.trimEnd()).join('\n')] : []));
  return `${text.join('\n\n')}\n`;
}
