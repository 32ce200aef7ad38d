// What a rule set provides so that its boards can be drawn, described and generated.

import type { styleText } from 'node:util';
import type { InputFormat, PlainFormat } from '../schema/formats.js';
import type { Status } from '../schema/words.js';
import type { Grid } from './coordinates.js';

/** A letter of the rule set's `pieceKinds`, in lower case for Black; '' is an empty square. */
export type Piece = string;

export const isWhite = (piece: Piece): boolean => piece < 'a';

export type Style = Extract<Parameters<typeof styleText>[0], unknown[]>;
export type Paint = (style: Style, text: string) => string;
export type TerminalCell = { symbol: string; style: Style; isPiece?: boolean };

export interface SideStyle {
  /** Empty where there is only one side. */
  name: string;
  /** The colours of the badge that counts the side's attackers. */
  badge: [fill: string, ink: string];
  terminal: Style;
}

/** How an input format writes a board. */
export interface Notation extends Pick<Grid, 'numbering'> {
  moves?: MoveNotation;
  /** The piece letters that differ from those of `pieceKinds`. */
  letters?: Record<Piece, string>;
  /** What a record is called on the page. */
  title?: string;
  /** A sentence with the answer that the contest's judge expects. */
  judgement?(status: Status): string;
  /** The text that follows the last record of a file. */
  trailer?: string;
}

/** How players write moves, where that is not by the names of squares. */
export interface MoveNotation {
  name: string;
  /** The language, as HTML's `lang` names it. */
  language: string;
  /** `pieces` are those before the move. Returns nothing for a move that the notation cannot tell from another. */
  write(pieces: readonly Piece[], from: number, to: number): string | undefined;
  /** What a side calls a file. */
  fileName(file: number, white: boolean): string;
}

/** Functions return SVG markup, and `attributes` are those of an SVG element. */
interface BoardArt {
  /** The empty board. It may shade the unsafe squares. */
  background(grid: Grid, isUnsafe?: (square: number) => boolean): string;
  tint(grid: Grid, square: number, attributes: string, isOccupied: boolean): string;
  /** For the marks of empty squares: the radius of the safe dot, a count's font size, and what lies behind a count. */
  marks: { safeRadius: number; fontSize: number; backdrop: string };
  heatBackground: string;
  heatCell(grid: Grid, square: number, attributes: string): string;
  /** Replaces the terminal's framed grid of squares. */
  terminal?: { linesPerRank: number; draw(grid: Grid, cells: TerminalCell[], paint: Paint): string[] };
}

export type GeneratedFormat = PlainFormat | 'pgn';

export interface Presentation {
  title: string;
  nouns: { board: string; square: string };
  /** How a board's text writes one empty square. */
  emptySquare: string;
  /** White's, or the only side's, comes first. */
  sides: SideStyle[];
  notations: { default: Notation } & Partial<Record<InputFormat, Notation>>;
  /** Whether the kings may not face each other on an open file. */
  hasFacingRule?: boolean;
  stalemateLoses?: boolean;
  /** SVG markup, one square wide and centred on (0,0). */
  pieceArt(piece: Piece, name: string): string;
  boardArt: BoardArt;
  /** The formats that `generate` writes, the default first, and its `--size` where the rules fix none. */
  generate: { formats: [GeneratedFormat, ...GeneratedFormat[]]; size?: string };
}
