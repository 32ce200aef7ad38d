// The list of the game's moves, with the user's variation below it.

import { readPieces } from '../commands/show/queries.js';
import type { BoardRecord } from '../commands/show/record.js';
import { type Grid, squareName } from '../render/coordinates.js';
import { isGame, pieceArt } from '../rules/presentations.js';
import { button, byId, element, icon } from './dom.js';
import type { Line } from './line.js';
import { parseMove } from './moves.js';
import { proseOf } from './notes.js';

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
    const made = button(onClick, ...labelOf(this.#grid, position));
    // The arrow keys reach every move, so Tab skips them.
    made.tabIndex = -1;
    made.classList.toggle('commented', Boolean(proseOf(position)));
    return made;
  }

  update(): void {
    const line = this.#line;
    const own = isGame(this.#grid.rules) ? line.own : [];
    const ownButtons = own.map((position, at) => {
      const made = this.#button(position, () => line.goTo(line.fork + at + 1));
      const { number, isWhite } = numberOf(position);
      if (isWhite || !at) made.prepend(element('span', 'number', `${number}${isWhite ? '.' : '…'}`));
      return made;
    });
    byId('own-moves').replaceChildren(...ownButtons);
    byId('own').hidden = !own.length;
    byId('score').hidden = !own.length && !this.#gameButtons.length;

    const list = byId('moves');
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    const inGame = this.#gameButtons[Math.min(line.ply, line.fork) - 1];
    (ownButtons[line.ply - line.fork - 1] ?? inGame)?.setAttribute('aria-current', 'step');
    // `scrollIntoView` would move the whole page too.
    const top = inGame?.offsetTop ?? 0;
    const bottom = top + (inGame?.offsetHeight ?? 0);
    if (top < list.scrollTop || bottom > list.scrollTop + list.clientHeight)
      list.scrollTop = (top + bottom - list.clientHeight) / 2;
  }
}
