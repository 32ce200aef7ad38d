// The list of the game's moves, with the user's variation below it.

import { readPieces } from '../commands/show/queries.js';
import type { BoardRecord } from '../commands/show/record.js';
import { type Grid, squareName } from '../rules/coordinates.js';
import { isGame } from '../rules/index.js';
import { pieceArt } from '../rules/presentations.js';
import { button, byId, element, icon } from './dom.js';
import type { Line } from './line.js';
import { parseMove } from './moves.js';
import { commentText } from './notes.js';

/** The number and the side of the move that led to a position. */
function numberOf({ board, side }: BoardRecord): { number: number; isWhite: boolean } {
  return { number: Number(board.split(' ')[5]) - Number(side === 'w'), isWhite: side === 'b' };
}

function labelOf(grid: Grid, { rules, board, last_move, lastSan }: BoardRecord): (Node | string)[] {
  if (lastSan) return [lastSan];
  const move = parseMove(grid, last_move ?? '');
  if (!move) return ['--'];
  const piece = readPieces(rules, board)[move.to] as string;
  return [icon(pieceArt(rules, piece)), `${squareName(grid, move.from)}–${squareName(grid, move.to)}`];
}

export class MoveList {
  readonly #line: Line;
  readonly #grid: Grid;
  readonly #redraw: () => void;
  /** A button for each ply, from 1. */
  readonly #gameButtons: HTMLButtonElement[];

  constructor(line: Line, grid: Grid, redraw: () => void) {
    this.#line = line;
    this.#grid = grid;
    this.#redraw = redraw;
    const positions = line.game.positions.slice(1);
    this.#gameButtons = positions.map((position, at) => this.#button(position, () => line.returnToGame(at + 1)));
    const cells = document.createDocumentFragment();
    positions.forEach((position, at) => {
      const { number, isWhite } = numberOf(position);
      if (isWhite || !at) cells.append(element('span', 'number', `${number}.`));
      if (!isWhite && !at) cells.append(element('span', 'gap', '…'));
      cells.append(this.#gameButtons[at] as HTMLButtonElement);
    });
    byId('moves').replaceChildren(cells);
    byId('leave').textContent = positions.length ? 'Back to the game' : 'Start again';
  }

  #button(position: BoardRecord, go: () => void): HTMLButtonElement {
    const onClick = (): void => {
      go();
      this.#redraw();
    };
    const node = button(onClick, ...labelOf(this.#grid, position));
    // The arrow keys reach every move, so Tab skips them.
    node.tabIndex = -1;
    node.classList.toggle('commented', Boolean(commentText(position)));
    return node;
  }

  update(): void {
    const line = this.#line;
    const variation = isGame(this.#grid.rules) ? line.variation : [];
    const variationButtons = variation.map((position, at) => {
      const node = this.#button(position, () => line.goTo(line.branchPly + at + 1));
      const { number, isWhite } = numberOf(position);
      if (isWhite || !at) node.prepend(element('span', 'number', `${number}${isWhite ? '.' : '…'}`));
      return node;
    });
    byId('own-moves').replaceChildren(...variationButtons);
    byId('own').hidden = !variation.length;
    byId('score').hidden = !variation.length && !this.#gameButtons.length;

    const list = byId('moves');
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    const inGame = this.#gameButtons[Math.min(line.ply, line.branchPly) - 1];
    (variationButtons[line.ply - line.branchPly - 1] ?? inGame)?.setAttribute('aria-current', 'step');
    // `scrollIntoView` would move the whole page too.
    const top = inGame?.offsetTop ?? 0;
    const bottom = top + (inGame?.offsetHeight ?? 0);
    if (top < list.scrollTop || bottom > list.scrollTop + list.clientHeight)
      list.scrollTop = (top + bottom - list.clientHeight) / 2;
  }
}
