// The page's state, and how each action of the user changes it.

import { describeBoard } from '../commands/show/describe.js';
import { explainPin, inspect } from '../commands/show/inspect.js';
import { squaresOf, withPiece } from '../commands/show/queries.js';
import type { Game } from '../commands/show/record.js';
import { analyze } from '../library/analyze.js';
import type { Scene } from '../render/scene.js';
import { isDetailed, legendOf } from '../render/svg-board.js';
import { countsView, pinsView, safetyView, type View } from '../render/views.js';
import { isGame, RULE_SETS, type RuleSet } from '../rules/index.js';
import { pieceArt, pieceName } from '../rules/presentations.js';
import { namesIn } from '../schema/names.js';
import { BoardView } from './board.js';
import { button, byId, type Choice, icon, toggleGroup } from './dom.js';
import { Line } from './line.js';
import { MoveList } from './move-list.js';
import { legalMoves, type Move, parseMove, play } from './moves.js';
import { showHeading, showNotes } from './notes.js';

const VIEWS = {
  safe: { label: 'Safe squares', draw: safetyView },
  counts: { label: 'Counts', draw: countsView },
  pins: { label: 'Pins', draw: pinsView },
  plain: { label: 'Plain', draw: (): View => ({ legend: [] }) },
};

const LOOK = 'look';
const HOVER_HINT = 'Point at a piece to see what it attacks, or at a square to see its attackers.';

/** What a click can do on a board that is edited and not played: place a piece, empty the square, or only look. */
function toolsOf(rules: RuleSet): Choice<string>[] {
  const kinds = [...RULE_SETS[rules].pieceKinds].reverse();
  const pieces = kinds.map((kind): Choice<string> => [kind, pieceName(rules, kind), pieceArt(rules, kind)]);
  return [...pieces, ['', 'Empty'], [LOOK, 'Look']];
}

export class Explorer {
  readonly #board = new BoardView({ hover: (square) => this.#hover(square), click: (square) => this.#click(square) });
  #line!: Line;
  #moveList!: MoveList;
  #scene!: Scene;
  #moves: Move[] = [];
  #view: keyof typeof VIEWS = 'safe';
  /** The tool that a click applies: see `toolsOf`. */
  #tool = 'Q';
  #isFlipped = false;
  /** The text below the board while no square is pointed at. */
  #caption = '';
  /** The square of the piece that is about to move. */
  #selected: number | null = null;

  load(game: Game, origin: string | null, ply?: number): void {
    this.#line = new Line(game, ply);
    this.#isFlipped = false;
    const scene = describeBoard(this.#line.position, null);
    this.#moveList = new MoveList(this.#line, scene, () => this.#draw());
    showHeading(game, origin);

    const isPlayed = isGame(scene.rules);
    const views = isDetailed(scene) ? namesIn(VIEWS).filter((name) => isPlayed || name !== 'pins') : [];
    if (!views.includes(this.#view)) this.#view = 'safe';
    const choices = views.map((name): Choice<typeof name> => [name, VIEWS[name].label]);
    toggleGroup(byId('views'), choices, this.#view, (view) => {
      this.#view = view;
      this.#draw();
    });
    toggleGroup(byId('tools'), isPlayed ? [] : toolsOf(scene.rules), this.#tool, (tool) => {
      this.#tool = tool;
    });
    byId('flip').hidden = !isPlayed;
    this.#draw();
  }

  /** Stops at either end of the line. */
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

  deselect(): void {
    this.#selected = null;
    this.#hover(this.#board.focusedSquare);
  }

  #draw(): void {
    const { position, ply, lastPly } = this.#line;
    const scene = { ...describeBoard(position, null), isFlipped: this.#isFlipped };
    this.#scene = scene;
    this.#moves = legalMoves(scene, position);
    const { board, rules } = position;
    const pinned = this.#view === 'pins' && isGame(rules) ? analyze(board, { rules }).pins : null;
    const pins = squaresOf(pinned).map((square) => explainPin(scene, square));
    const view = isDetailed(scene) ? VIEWS[this.#view].draw(scene, pins) : null;
    const lastMove = position.last_move ? parseMove(scene, position.last_move) : null;
    this.#board.draw(scene, view, lastMove ? [lastMove.from, lastMove.to] : []);
    this.#caption = pinned === 0n ? 'No piece is pinned.' : pins.map(({ reason }) => reason).join(' ');
    showNotes(scene, position, legendOf(scene, view?.legend));
    this.#moveList.update();
    // A button that is `disabled` would lose the focus.
    for (const id of ['first', 'back']) byId(id).setAttribute('aria-disabled', String(!ply));
    for (const id of ['next', 'last']) byId(id).setAttribute('aria-disabled', String(ply === lastPly));
    this.deselect();
  }

  #selectedMoves(): Move[] {
    return this.#moves.filter(({ from }) => from === this.#selected);
  }

  #hint(): string {
    if (!isGame(this.#scene.rules)) return `${HOVER_HINT} Click a square to change it.`;
    return this.#moves.length ? `${HOVER_HINT} Click a piece to move it.` : HOVER_HINT;
  }

  #hover(square: number | null): void {
    const shown = square ?? this.#selected;
    const inspection = shown === null ? null : inspect(this.#scene, shown);
    const selected =
      this.#selected === null ? null : { square: this.#selected, targets: this.#selectedMoves().map(({ to }) => to) };
    this.#board.highlight(inspection, selected);
    const text = inspection?.summary ?? this.#caption;
    byId('readout').textContent = text || this.#hint();
    byId('readout').classList.toggle('hint', !text);
  }

  #click(square: number): void {
    const moves = this.#selectedMoves().filter(({ to }) => to === square);
    if (!isGame(this.#scene.rules)) this.#edit(square);
    else if (moves.length > 1) this.#offerPromotions(moves);
    else if (moves[0]) void this.#play(moves[0]);
    else {
      this.#selected = square !== this.#selected && this.#moves.some(({ from }) => from === square) ? square : null;
      this.#hover(square);
    }
  }

  #edit(square: number): void {
    if (this.#tool === LOOK) return;
    const { position } = this.#line;
    const piece = this.#scene.pieces[square] === this.#tool ? '' : this.#tool;
    const board = withPiece(this.#scene, position.board, square, piece);
    if (board === position.board) return;
    this.#line.add({ ...position, board });
    this.#draw();
  }

  async #play(move: Move): Promise<void> {
    const { position } = this.#line;
    const next = await play(position, move);
    // The user may have stepped elsewhere meanwhile.
    if (this.#line.position !== position) return;
    this.#line.add(next);
    this.#draw();
  }

  #offerPromotions(moves: Move[]): void {
    const dialog = byId<HTMLDialogElement>('promotion');
    const { rules, side } = this.#line.position;
    const rankOf = ({ promotion }: Move): number => RULE_SETS[rules].pieceKinds.indexOf(promotion.toUpperCase());
    const buttons = moves
      .toSorted((a, b) => rankOf(b) - rankOf(a))
      .map((move) => {
        const piece = side === 'w' ? move.promotion.toUpperCase() : move.promotion;
        const choice = button(() => this.#play(move), icon(pieceArt(rules, piece)));
        choice.title = pieceName(rules, piece);
        return choice;
      });
    dialog.replaceChildren(...buttons);
    dialog.showModal();
  }
}
