// Shows one line of play, and changes it as the user steps, looks and moves.

import { describeBoard } from '../commands/show/describe.js';
import { explainPin, inspect } from '../commands/show/inspect.js';
import { legalMoves, type Move, parseMove } from '../commands/show/moves.js';
import { replay } from '../commands/show/packed-game.js';
import { pieceAt } from '../commands/show/phrases.js';
import { withPiece } from '../commands/show/queries.js';
import type { BoardRecord } from '../commands/show/record.js';
import { analyze } from '../library/analyze.js';
import type { Scene } from '../render/scene.js';
import type { Point } from '../render/svg.js';
import { isDetailed, legendOf } from '../render/svg-board.js';
import { squaresOf } from '../rules/coordinates.js';
import { isGame } from '../rules/index.js';
import type { Piece } from '../rules/presentation.js';
import { BoardView } from './board.js';
import { Choices, LOOK, VIEWS } from './choices.js';
import { byId, enable } from './dom.js';
import { Gestures } from './gestures.js';
import type { Line } from './line.js';
import { MoveList } from './move-list.js';
import { showNotes } from './notes.js';
import { offerPromotions } from './promotion.js';

const HAS_MOUSE = matchMedia('(hover: hover)').matches;
const LOOK_HINT = `${HAS_MOUSE ? 'Point at' : 'Tap'} a piece to see what it attacks, or a square to see its attackers.`;

export class Explorer {
  readonly #board = new BoardView();
  readonly #choices = new Choices();
  readonly #gestures = new Gestures({
    scene: () => this.#scene,
    look: (square) => this.#look(square),
    choose: (square, isTap) => this.#choose(square, isTap),
    canDrag: (square) => this.#canDrag(square),
    drag: (from, point) => this.#drag(from, point),
    drop: (from, to) => this.#drop(from, to),
  });
  readonly #onDraw: () => void;
  #line!: Line;
  #moveList!: MoveList;
  #scene!: Scene;
  #moves: Move[] = [];
  #isFlipped = false;
  /** The text beside the board while no square is looked at. */
  #caption = '';
  /** The square of the piece that is about to move. */
  #selected: number | null = null;

  constructor(onDraw: () => void) {
    this.#onDraw = onDraw;
  }

  /** `matches` are the plies to mark among the moves. */
  load(line: Line, matches: number[]): void {
    this.#line = line;
    const scene = describeBoard(line.position, null);
    const listMoves = (): void => {
      this.#moveList = new MoveList(line, matches, { grid: scene, notation: this.#choices.notation }, () =>
        this.draw(),
      );
      this.draw();
    };
    this.#choices.offer(scene, () => this.draw(), listMoves);
    this.#isFlipped &&= isGame(scene.rules);
    byId('flip').hidden = !isGame(scene.rules);
    byId('leave').textContent = line.game.length > 1 ? 'Back to the game' : 'Start again';
    listMoves();
  }

  /** Stops at either end of the line. */
  step(plies: number): void {
    this.#line.goTo(this.#line.ply + plies);
    this.draw();
  }

  returnToGame(): void {
    this.step(this.#line.gamePly - this.#line.ply);
  }

  flip(): void {
    this.#isFlipped = !this.#isFlipped;
    this.draw();
  }

  deselect(): void {
    this.#selected = null;
    this.#offerMove([]);
    this.#gestures.refresh();
  }

  draw(): void {
    // A page that grew shorter would scroll, and move the list of moves under the finger.
    document.body.style.minHeight = `${scrollY + document.documentElement.clientHeight}px`;
    const { position, ply, lastPly, isOwn } = this.#line;
    const { view: chosen, notation } = this.#choices;
    const scene = { ...describeBoard(position, null), isFlipped: this.#isFlipped };
    this.#scene = scene;
    this.#moves = legalMoves(scene, position);

    const { board, rules } = position;
    const pinned = chosen === 'pins' && isGame(rules) ? analyze(board, { rules }).pins : null;
    const pins = squaresOf(pinned).map((square) => explainPin(scene, square));
    const view = isDetailed(scene) ? VIEWS[chosen].draw(scene, pins) : null;
    const lastMove = position.last_move ? parseMove(scene, position.last_move) : null;
    this.#board.draw(scene, view, lastMove ? [lastMove.from, lastMove.to] : [], notation);
    this.#caption = pinned === 0n ? 'No piece is pinned.' : pins.map(({ reason }) => reason).join(' ');

    showNotes(scene, position, legendOf(scene, view?.legend));
    document.body.classList.toggle('own', isOwn);
    this.#moveList.update();
    enable(['first', 'back'], ply > 0);
    enable(['next', 'last'], ply < lastPly);
    this.#onDraw();
    this.deselect();
  }

  #movesFrom(square: number | null): Move[] {
    return this.#moves.filter(({ from }) => from === square);
  }

  #hint(): string {
    if (!isGame(this.#scene.rules)) return `${LOOK_HINT} To change the board, choose a piece to place.`;
    return this.#moves.length ? `${LOOK_HINT} Drag a piece to move it.` : LOOK_HINT;
  }

  #look(square: number | null): void {
    const from = this.#selected;
    const shown = square ?? from;
    const inspection = shown === null ? null : inspect(this.#scene, shown);
    const selected = from === null ? null : { square: from, targets: this.#movesFrom(from).map(({ to }) => to) };
    this.#board.highlight(inspection, selected, square);
    const text = inspection?.summary ?? this.#caption;
    byId('readout').textContent = text || this.#hint();
    byId('readout').classList.toggle('hint', !text);
  }

  #select(square: number | null): void {
    this.#selected = this.#movesFrom(square).length ? square : null;
  }

  #choose(square: number, isTap: boolean): void {
    const moves = this.#movesFrom(this.#selected).filter(({ to }) => to === square);
    const { tool } = this.#choices;
    if (tool !== LOOK) this.#edit([[square, this.#scene.pieces[square] === tool ? '' : tool]]);
    else if (moves.length && !isTap) this.#play(moves);
    else {
      this.#select(square === this.#selected ? null : square);
      this.#offerMove(moves);
      this.#look(square);
    }
  }

  /** A tap on a piece's target only looks at it, and brings up a button that plays the move. */
  #offerMove(moves: Move[]): void {
    const play = byId('play');
    play.hidden = !moves[0];
    if (!moves[0]) return;
    const { position } = this.#line;
    const label = this.#moveList.labelOf(position, replay(position, moves[0].text)[0] as BoardRecord);
    play.replaceChildren(...(moves.length > 1 ? ['Promote'] : ['Play ', ...label]));
    play.onclick = () => this.#play(moves);
  }

  #canDrag(square: number): boolean {
    const scene = this.#scene;
    return isGame(scene.rules)
      ? this.#movesFrom(square).length > 0
      : isDetailed(scene) && Boolean(scene.pieces[square]);
  }

  #drag(from: number, point: Point): void {
    this.#board.drawDragged(from, point);
    if (this.#selected === from) return;
    this.#select(from);
    this.#offerMove([]);
    this.#look(from);
  }

  #drop(from: number, to: number | null): void {
    const moves = this.#movesFrom(from).filter((move) => move.to === to);
    this.#board.drawDragged(from, null);
    if (to === from) this.#look(from);
    else if (moves.length) this.#play(moves);
    else if (to === null || isGame(this.#scene.rules) || !this.#canDrag(from)) this.deselect();
    else
      this.#edit([
        [to, pieceAt(this.#scene, from)],
        [from, ''],
      ]);
  }

  #edit(changes: [square: number, piece: Piece][]): void {
    const { position } = this.#line;
    const board = changes.reduce((text, change) => withPiece(this.#scene, text, ...change), position.board);
    if (board !== position.board) this.#line.add({ ...position, board });
    this.draw();
  }

  /** Several moves between the same squares are promotions. */
  #play(moves: Move[]): void {
    const { position } = this.#line;
    if (moves.length > 1) offerPromotions(position, moves, (move) => this.#play([move]));
    else {
      for (const next of replay(position, moves[0]?.text ?? '')) this.#line.add(next);
      this.draw();
    }
  }
}
