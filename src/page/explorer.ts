// What the page is showing, and what each of the reader's acts does to that.

import { describeBoard } from '../commands/show/describe.js';
import { explainPin, inspect } from '../commands/show/inspect.js';
import { squaresOf, withCoverPiece } from '../commands/show/queries.js';
import type { Game } from '../commands/show/record.js';
import { analyze } from '../library/analyze.js';
import { pieceArt } from '../rules/chess/piece-art.js';
import { pieceName, type Scene } from '../render/scene.js';
import { isDetailed, keyOf } from '../render/svg-board.js';
import { countsView, pinsView, plainView, safetyView } from '../render/views.js';
import { RULE_SETS } from '../rules/index.js';
import { Board } from './board.js';
import { button, byId, icon, offerChoices } from './dom.js';
import { Line } from './line.js';
import { MoveList } from './move-list.js';
import { legalMoves, type Move, parseMove, play } from './moves.js';
import { showHeading, showNotes } from './notes.js';

type ViewName = 'safe' | 'counts' | 'pins' | 'plain';

const VIEWS: [ViewName, string][] = [
  ['safe', 'Safe squares'],
  ['counts', 'Counts'],
  ['pins', 'Pins'],
  ['plain', 'Plain'],
];
const LOOK = 'look';
const TOOLS: [tool: string, label: string, art?: string][] = [
  ...[...RULE_SETS.chesscover.pieceKinds]
    .reverse()
    .map((kind): [string, string, string] => [kind, pieceName('chesscover', kind), pieceArt('chesscover', kind)]),
  ['', 'Empty'],
  [LOOK, 'Look'],
];
const POINT_HINT = 'Point at a piece to see what it attacks, or at a square to see its attackers.';

export class Explorer {
  readonly #board = new Board({ point: (square) => this.#point(square), click: (square) => this.#click(square) });
  #line!: Line;
  #moveList!: MoveList;
  #scene!: Scene;
  #moves: Move[] = [];
  #view: ViewName = 'safe';
  /** What a click puts on a ChessCover square. */
  #tool = 'Q';
  #isFlipped = false;
  /** What the view has to say while nothing is pointed at. */
  #caption = '';
  /** The square of the piece that is about to move. */
  #held: number | null = null;

  load(game: Game, origin: string | null, ply?: number): void {
    this.#line = new Line(game, ply);
    this.#isFlipped = false;
    const scene = describeBoard(this.#line.position, null);
    this.#moveList = new MoveList(this.#line, scene, () => this.#draw());
    showHeading(game, origin);

    const isCover = scene.rules === 'chesscover';
    const views = isDetailed(scene) ? VIEWS.filter(([name]) => !isCover || name !== 'pins') : [];
    if (!views.some(([name]) => name === this.#view)) this.#view = 'safe';
    offerChoices(byId('views'), views, this.#view, (view) => {
      this.#view = view;
      this.#draw();
    });
    offerChoices(byId('tools'), isCover ? TOOLS : [], this.#tool, (tool) => {
      this.#tool = tool;
    });
    byId('flip').hidden = isCover;
    this.#draw();
  }

  /** By so many plies, or as far as it goes. */
  step(plies: number): void {
    this.#line.goTo(this.#line.ply + plies);
    this.#draw();
  }

  returnToGame(): void {
    this.#line.returnToGame();
    this.#draw();
  }

  flip(): void {
    this.#isFlipped = !this.#isFlipped;
    this.#draw();
  }

  letGo(): void {
    this.#held = null;
    this.#point(this.#board.focusedSquare);
  }

  #draw(): void {
    const { position, ply, lastPly } = this.#line;
    const scene = { ...describeBoard(position, null), isFlipped: this.#isFlipped };
    this.#scene = scene;
    this.#moves = legalMoves(scene, position);
    const { board, rules } = position;
    const pinned = this.#view === 'pins' && rules !== 'chesscover' ? analyze(board, { rules }).pins : null;
    const pins = squaresOf(pinned).map((square) => explainPin(scene, square));
    const views = { safe: safetyView, counts: countsView, pins: () => pinsView(scene, pins), plain: plainView };
    const view = isDetailed(scene) ? views[this.#view](scene) : null;
    const lastMove = position.last_move ? parseMove(scene, position.last_move) : null;
    this.#board.draw(scene, view, lastMove ? [lastMove.from, lastMove.to] : []);
    this.#caption = pinned === 0n ? 'No piece is pinned.' : pins.map(({ reason }) => reason).join(' ');
    showNotes(scene, position, view?.key ?? keyOf(scene));
    this.#moveList.update();
    // A button that is `disabled` would lose the focus.
    for (const id of ['first', 'back']) byId(id).setAttribute('aria-disabled', String(!ply));
    for (const id of ['next', 'last']) byId(id).setAttribute('aria-disabled', String(ply === lastPly));
    this.letGo();
  }

  #movesOfHeld(): Move[] {
    return this.#moves.filter(({ from }) => from === this.#held);
  }

  #hint(): string {
    if (this.#scene.rules === 'chesscover') return `${POINT_HINT} Click a square to change it.`;
    return this.#moves.length ? `${POINT_HINT} Click a piece to move it.` : POINT_HINT;
  }

  #point(square: number | null): void {
    const shown = square ?? this.#held;
    const inspection = shown === null ? null : inspect(this.#scene, shown);
    const hand = this.#held === null ? null : { square: this.#held, targets: this.#movesOfHeld().map(({ to }) => to) };
    this.#board.highlight(inspection, hand);
    const words = inspection?.summary ?? this.#caption;
    byId('readout').textContent = words || this.#hint();
    byId('readout').classList.toggle('hint', !words);
  }

  #click(square: number): void {
    const moves = this.#movesOfHeld().filter(({ to }) => to === square);
    if (this.#scene.rules === 'chesscover') this.#edit(square);
    else if (moves.length > 1) this.#offerPromotions(moves);
    else if (moves[0]) void this.#play(moves[0]);
    else {
      this.#held = square !== this.#held && this.#moves.some(({ from }) => from === square) ? square : null;
      this.#point(square);
    }
  }

  #edit(square: number): void {
    if (this.#tool === LOOK) return;
    const { position } = this.#line;
    const piece = this.#scene.pieces[square] === this.#tool ? '' : this.#tool;
    const board = withCoverPiece(this.#scene, position.board, square, piece);
    if (board === position.board) return;
    this.#line.add({ ...position, board });
    this.#draw();
  }

  async #play(move: Move): Promise<void> {
    const { position } = this.#line;
    const next = await play(position, move);
    if (this.#line.position !== position) return;
    this.#line.add(next);
    this.#draw();
  }

  #offerPromotions(moves: Move[]): void {
    const dialog = byId<HTMLDialogElement>('promotion');
    const isWhite = this.#line.position.side === 'w';
    const rankOf = ({ promotion }: Move): number => RULE_SETS.chess.pieceKinds.indexOf(promotion.toUpperCase());
    const buttons = moves
      .toSorted((a, b) => rankOf(b) - rankOf(a))
      .map((move) => {
        const piece = isWhite ? move.promotion.toUpperCase() : move.promotion;
        const choice = button(() => this.#play(move), icon(pieceArt('chess', piece)));
        choice.title = pieceName('chess', piece);
        return choice;
      });
    dialog.replaceChildren(...buttons);
    dialog.showModal();
  }
}
