// Moves as the core spells them, and the positions that it reads or plays for the page.

import { BOARD_HINT, inlineInput } from '../commands/show/inline-input.js';
import { type BoardRecord, type Game, readGame } from '../commands/show/record.js';
import { UsageError } from '../errors.js';
import { analyze } from '../library/analyze.js';
import { type Grid, range, squareName } from '../rules/coordinates.js';
import { isGame } from '../rules/index.js';
import { quote } from '../text.js';

export interface Move {
  text: string;
  from: number;
  to: number;
  /** The letter of the new piece in lower case, or empty. */
  promotion: string;
}

/** Reads UCI or ICCS. Returns null for a null move. */
export function parseMove(grid: Grid, text: string): Move | null {
  const algebraic: Grid = { ...grid, numbering: 'algebraic' };
  const squareNamed = (name: string): number =>
    range(grid.width * grid.height).findIndex((square) => squareName(algebraic, square) === name);
  const [from, to] = [squareNamed(text.slice(0, 2)), squareNamed(text.slice(2, 4))];
  return from < 0 ? null : { text, from, to, promotion: text.slice(4) };
}

export function legalMoves(grid: Grid, { rules, board }: BoardRecord): Move[] {
  if (!isGame(rules)) return [];
  return (analyze(board, { rules }).legalMoves ?? []).flatMap((text) => parseMove(grid, text) ?? []);
}

/** The first record of a text, read as `show` reads its argument. */
export async function readPasted(text: string): Promise<Game> {
  const source = inlineInput('(pasted)', text);
  if (!source) throw new UsageError(`${quote(text)} is not a board; ${BOARD_HINT}`, 'no-input');
  return readGame(source, { index: 1 }, new AbortController().signal);
}

export async function play({ format, board }: BoardRecord, move: Move): Promise<BoardRecord> {
  const { positions } = await readPasted(`[FEN "${board}"]\n\n1. ${move.text}`);
  return { ...(positions[1] as BoardRecord), format };
}
