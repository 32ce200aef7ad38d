// The list of the game's moves, with each of the user's variations after the move that it replaces.

import { parseMove } from '../commands/show/moves.js';
import { readPieces } from '../commands/show/queries.js';
import type { BoardRecord } from '../commands/show/record.js';
import { type Grid, squareName } from '../rules/coordinates.js';
import { isGame } from '../rules/index.js';
import type { MoveNotation, Piece } from '../rules/presentation.js';
import { pieceArt } from '../rules/presentations.js';
import { button, byId, element, icon, reveal } from './dom.js';
import type { Line, Variation } from './line.js';

/** Without a `notation`, a move that has no SAN is written as its piece and its squares. */
interface Spelling {
  grid: Grid;
  notation: MoveNotation | undefined;
}

/** The number and the side of the move that led to a position. */
function numberOf({ board, side }: BoardRecord): { number: number; isWhite: boolean } {
  return { number: Number(board.split(' ')[5]) - Number(side === 'w'), isWhite: side === 'b' };
}

export class MoveList {
  readonly #list = byId('moves');
  readonly #line: Line;
  readonly #spelling: Spelling;
  readonly #redraw: () => void;
  /** A button for each ply. That of ply 0 is shown only if it is a match. */
  readonly #gameButtons: HTMLButtonElement[];
  /** Set while a click on the list is handled, which must not scroll it. */
  #isClicked = false;

  constructor(line: Line, matches: number[], spelling: Spelling, redraw: () => void) {
    this.#line = line;
    this.#spelling = spelling;
    this.#redraw = redraw;
    const { game } = line;
    this.#gameButtons = game.map((position, ply) => {
      const before = game[ply - 1];
      const node = this.#button(ply, null, before ? this.labelOf(before, position) : ['Start']);
      node.classList.toggle('commented', Boolean(position.comment));
      return node;
    });
    for (const ply of matches) this.#gameButtons[ply]?.classList.add('match');

    const rows: HTMLElement[] = [];
    this.#gameButtons.forEach((node, ply) => {
      if (!ply) {
        if (matches[0] === 0 && game.length > 1) rows.push(element('div', 'pair', element('span', ''), node));
        return;
      }
      const { number, isWhite } = numberOf(game[ply] as BoardRecord);
      if (isWhite || ply === 1) rows.push(element('div', 'pair', element('span', 'number', `${number}.`)));
      if (!isWhite && ply === 1) rows.at(-1)?.append(element('span', 'gap', '…'));
      rows.at(-1)?.append(node);
    });
    this.#list.replaceChildren(...rows);
    this.#list.scrollTo(0, 0);
  }

  /** The move between two positions. */
  labelOf(before: BoardRecord, { rules, last_move, lastSan }: BoardRecord): (Node | string)[] {
    if (lastSan) return [lastSan];
    const { grid, notation } = this.#spelling;
    const move = parseMove(grid, last_move ?? '');
    if (!move) return ['--'];
    const pieces = readPieces(rules, before.board);
    const text = notation?.write(pieces, move.from, move.to);
    if (text) return [Object.assign(element('span', '', text), { lang: notation?.language })];
    const squares = `${squareName(grid, move.from)}–${squareName(grid, move.to)}`;
    return [icon(pieceArt(rules, pieces[move.from] as Piece)), squares];
  }

  #button(ply: number, variation: Variation | null, label: (Node | string)[]): HTMLButtonElement {
    const onClick = (): void => {
      this.#line.goTo(ply, variation);
      this.#isClicked = true;
      this.#redraw();
      this.#isClicked = false;
    };
    const node = button(onClick, ...label);
    // The arrow keys reach every move of a line, so Tab stops only where a variation starts.
    node.tabIndex = variation && ply === variation.branchPly + 1 ? 0 : -1;
    return node;
  }

  #listVariation(variation: Variation): HTMLButtonElement[] {
    const { branchPly, positions } = variation;
    const buttons = positions.map((position, at) => {
      const label = this.labelOf(positions[at - 1] ?? (this.#line.game[branchPly] as BoardRecord), position);
      const { number, isWhite } = numberOf(position);
      if (isWhite || !at) label.unshift(element('span', 'number', `${number}${isWhite ? '.' : '…'}`));
      return this.#button(branchPly + at + 1, variation, label);
    });
    let next = this.#gameButtons[branchPly + 1]?.parentElement?.nextElementSibling ?? null;
    while (next?.matches('.variation')) next = next.nextElementSibling;
    this.#list.insertBefore(element('div', 'variation', ...buttons), next);
    return buttons;
  }

  update(): void {
    const line = this.#line;
    const list = this.#list;
    const { scrollLeft, scrollTop } = list;
    for (const old of list.querySelectorAll('.variation')) old.remove();
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    let current = this.#gameButtons[line.gamePly];
    for (const variation of isGame(this.#spelling.grid.rules) ? line.variations : []) {
      const buttons = this.#listVariation(variation);
      if (variation === line.variation && line.isOwn) current = buttons[line.ply - variation.branchPly - 1];
    }
    current?.setAttribute('aria-current', 'step');
    list.scrollTo(scrollLeft, scrollTop);
    if (!current?.isConnected) list.scrollTo(0, 0);
    else if (!this.#isClicked) reveal(list, current);
  }
}
