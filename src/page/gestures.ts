// Turns the pointer, a finger and the keys on the board into squares that are looked at, chosen or dragged.

import type { Scene } from '../render/scene.js';
import { centreOf, type Point, squareAt, UNIT } from '../render/svg.js';
import { byId } from './dom.js';

interface GestureHandlers {
  scene(): Scene;
  look(square: number | null): void;
  /** A finger cannot look without touching, so its tap must not count for as much as a click. */
  choose(square: number, isTap: boolean): void;
  canDrag(square: number): boolean;
  /** The piece on `from` is held at `point`. */
  drag(from: number, point: Point): void;
  /** `to` is null if the piece is put back. */
  drop(from: number, to: number | null): void;
}

interface Press {
  square: number;
  point: Point;
  isDragged: boolean;
}

const ARROW_KEYS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-UNIT, 0],
  ArrowRight: [UNIT, 0],
  ArrowUp: [0, -UNIT],
  ArrowDown: [0, UNIT],
};
/** A piece follows the pointer after the first distance. Short of the second, a finger has only slipped. */
const [LIFT_DISTANCE, MOVE_DISTANCE] = [0.2 * UNIT, 0.5 * UNIT];

const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export class Gestures {
  readonly #svg = byId<SVGSVGElement>('board');
  readonly #handlers: GestureHandlers;
  /** The square that was looked at last. */
  #cursor: number | null = null;
  /** The last event of a mouse that is over the board. */
  #mouse: PointerEvent | null = null;
  #press: Press | null = null;

  constructor(handlers: GestureHandlers) {
    this.#handlers = handlers;
    const svg = this.#svg;
    svg.addEventListener('pointerdown', (event) => this.#onDown(event));
    svg.addEventListener('pointermove', (event) => this.#onMove(event));
    svg.addEventListener('pointerup', (event) => this.#onUp(event));
    svg.addEventListener('pointercancel', () => this.#putBack());
    svg.addEventListener('pointerleave', ({ pointerType }) => {
      this.#mouse = null;
      if (pointerType === 'mouse') this.#look(null);
    });
    // A finger on a piece that can move drags it, and anywhere else scrolls the page.
    const holdPage = (event: Event): unknown =>
      this.#press && handlers.canDrag(this.#press.square) && event.preventDefault();
    svg.addEventListener('touchstart', holdPage, { passive: false });
    // After a click the arrow keys should step through the game, so only Tab gives the board the focus.
    svg.addEventListener('mousedown', (event) => {
      event.preventDefault();
      (document.activeElement as HTMLElement | null)?.blur();
    });
    svg.addEventListener('focus', () => {
      const scene = handlers.scene();
      this.#look(squareAt(scene, { x: 0, y: (scene.height - 1) * UNIT }));
    });
    svg.addEventListener('blur', () => this.#look(null));
    svg.addEventListener('keydown', (event) => this.#onKey(event));
  }

  /** Looks again at the square of the keyboard's cursor or under a resting mouse, as after the board has changed. */
  refresh(): void {
    if (document.activeElement === this.#svg) this.#look(this.#cursor);
    else this.#look(this.#mouse && this.#squareUnder(this.#mouse));
  }

  #pointOf({ clientX, clientY }: PointerEvent): Point {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
  }

  #squareUnder(event: PointerEvent): number | null {
    return squareAt(this.#handlers.scene(), this.#pointOf(event));
  }

  #look(square: number | null): void {
    this.#cursor = square;
    this.#handlers.look(square);
  }

  #putBack(): void {
    if (this.#press?.isDragged) this.#handlers.drop(this.#press.square, null);
    this.#press = null;
  }

  #onDown(event: PointerEvent): void {
    this.#putBack();
    const square = this.#squareUnder(event);
    if (square === null || event.button || !event.isPrimary) return;
    this.#press = { square, point: this.#pointOf(event), isDragged: false };
    this.#svg.setPointerCapture(event.pointerId);
  }

  #onMove(event: PointerEvent): void {
    const [press, point, square] = [this.#press, this.#pointOf(event), this.#squareUnder(event)];
    if (event.pointerType === 'mouse') this.#mouse = event;
    if (press && this.#handlers.canDrag(press.square)) press.isDragged ||= distance(press.point, point) > LIFT_DISTANCE;
    if (press?.isDragged) this.#handlers.drag(press.square, point);
    if ((press?.isDragged || event.pointerType === 'mouse') && square !== this.#cursor) this.#look(square);
  }

  #onUp(event: PointerEvent): void {
    const press = this.#press;
    if (!press) return;
    const square = this.#squareUnder(event);
    const hasMoved = square !== press.square && distance(press.point, this.#pointOf(event)) >= MOVE_DISTANCE;
    this.#press = null;
    if (hasMoved) this.#handlers.drop(press.square, square);
    else if (press.isDragged) this.#handlers.drop(press.square, press.square);
    else {
      this.#cursor = press.square;
      this.#handlers.choose(press.square, event.pointerType !== 'mouse');
    }
  }

  #onKey(event: KeyboardEvent): void {
    const step = ARROW_KEYS[event.key];
    const [scene, cursor] = [this.#handlers.scene(), this.#cursor ?? 0];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const { x, y } = centreOf(scene, cursor);
      this.#look(squareAt(scene, { x: x + step[0], y: y + step[1] }) ?? cursor);
    } else if (event.key === 'Enter' || event.key === ' ') this.#handlers.choose(cursor, false);
    else return;
    event.preventDefault();
  }
}
