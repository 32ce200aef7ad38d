// The board on the page: draws its layers, and turns pointer and key events into squares.

import type { Inspection, Scene } from '../render/scene.js';
import { boardLabels, COLOURS, centreOf, onSquare, squareAt, squareRect, UNIT } from '../render/svg.js';
import { kingArt, type PixelEncoder, pixelImage } from '../render/svg-board.js';
import { HUES, inspectionArt, targetArt, tintArt, type View } from '../render/views.js';
import { PRESENTATIONS, pieceArt } from '../rules/presentations.js';
import { byId } from './dom.js';

interface BoardEvents {
  hover(square: number | null): void;
  click(square: number): void;
}

/** A piece that was clicked, and where it may go. */
interface SelectedPiece {
  square: number;
  targets: number[];
}

const ARROW_KEYS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-UNIT, 0],
  ArrowRight: [UNIT, 0],
  ArrowUp: [0, -UNIT],
  ArrowDown: [0, UNIT],
};
/** A board of pixels is stretched so that its longer side is at most this many times the shorter. */
const MAX_ASPECT_RATIO = 16;

const paintPixels: PixelEncoder = ({ width, height }, palette, pixel) => {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const colours = palette.map((colour) => Number.parseInt(`${colour.slice(1)}ff`, 16));
  const image = new ImageData(width, height);
  const pixels = new DataView(image.data.buffer);
  for (let at = 0; at < width * height; at++)
    pixels.setUint32(4 * at, colours[pixel(at % width, Math.floor(at / width))] as number);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas.toDataURL();
};

const marks = (art = ''): string => `<g class="marks">${art}</g>`;

function layersOf(scene: Scene, view: View, moved: number[], labelSize: number): string[] {
  const pieces = scene.pieces.map((piece, square) => piece && onSquare(scene, square, pieceArt(scene.rules, piece)));
  return [
    PRESENTATIONS[scene.rules].boardArt.background(scene),
    marks(view.tints),
    boardLabels(scene, labelSize, 'class="label"'),
    ...moved.map((square) => tintArt(scene, square, HUES.move, 0.6)),
    marks(view.below),
    marks(kingArt(scene)),
    '<g id="pointing"></g>',
    ...pieces,
    marks(view.above),
  ];
}

export class BoardView {
  readonly #svg = byId<SVGSVGElement>('board');
  readonly #events: BoardEvents;
  #scene!: Scene;
  /** The square that the pointer or the arrow keys were last on. */
  #cursor: number | null = null;

  constructor(events: BoardEvents) {
    this.#events = events;
    const svg = this.#svg;
    svg.addEventListener('pointermove', (event) => {
      if (event.pointerType !== 'touch' && this.#squareUnder(event) !== this.#cursor)
        this.#moveCursor(this.#squareUnder(event));
    });
    svg.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'touch' || this.#moveCursor(null));
    // After a click the arrow keys should step through the game, so only Tab gives the board the focus.
    svg.addEventListener('mousedown', (event) => {
      event.preventDefault();
      (document.activeElement as HTMLElement | null)?.blur();
    });
    svg.addEventListener('click', (event) => {
      this.#moveCursor(this.#squareUnder(event));
      if (this.#cursor !== null) events.click(this.#cursor);
    });
    svg.addEventListener('focus', () =>
      this.#moveCursor(squareAt(this.#scene, { x: 0, y: (this.#scene.height - 1) * UNIT })),
    );
    svg.addEventListener('blur', () => this.#moveCursor(null));
    svg.addEventListener('keydown', (event) => this.#onKey(event));
  }

  /** The cursor's square, while the board has the keyboard focus. */
  get focusedSquare(): number | null {
    return document.activeElement === this.#svg ? this.#cursor : null;
  }

  #squareUnder({ clientX, clientY }: MouseEvent): number | null {
    return squareAt(this.#scene, new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse()));
  }

  #moveCursor(square: number | null): void {
    this.#cursor = square;
    this.#events.hover(square);
  }

  #onKey(event: KeyboardEvent): void {
    const step = ARROW_KEYS[event.key];
    const cursor = this.#cursor ?? 0;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const { x, y } = centreOf(this.#scene, cursor);
      this.#moveCursor(squareAt(this.#scene, { x: x + step[0], y: y + step[1] }) ?? cursor);
    } else if (event.key === 'Enter' || event.key === ' ') this.#events.click(cursor);
    else return;
    event.preventDefault();
  }

  /** Without a `view`, the board is drawn as pixels. `moved` are the squares of the last move. */
  draw(scene: Scene, view: View | null, moved: number[]): void {
    this.#scene = scene;
    const size = { width: scene.width * UNIT, height: scene.height * UNIT };
    const labelSize = view ? Math.round(Math.max(size.width, size.height, 6 * UNIT) / 38) : 0;
    const [width, height] = [size.width + 2 * labelSize, size.height + 2 * labelSize];
    const ratio = view ? width / height : Math.min(Math.max(width / height, 1 / MAX_ASPECT_RATIO), MAX_ASPECT_RATIO);
    const layers = view
      ? layersOf(scene, view, moved, labelSize)
      : [pixelImage(scene, size, paintPixels, ''), '<g id="pointing"></g>'];
    this.#svg.setAttribute('viewBox', `${-2 * labelSize} 0 ${width} ${height}`);
    this.#svg.setAttribute('preserveAspectRatio', 'none');
    this.#svg.style.setProperty('--ratio', String(ratio));
    this.#svg.style.setProperty('--files', String(scene.width));
    this.#svg.innerHTML = `${layers.join('')}<g id="hand"></g>`;
  }

  /** The view's marks fade while those of a piece are shown. */
  highlight(inspection: Inspection | null, selected: SelectedPiece | null): void {
    const scene = this.#scene;
    const cursor = this.#cursor === null || !inspection ? '' : squareRect(scene, this.#cursor, 'class="cursor"');
    const selectionTint = selected ? tintArt(scene, selected.square, COLOURS.green, 0.5) : '';
    // While a piece is selected, another square shows only its attackers.
    const shown =
      inspection && selected && selected.square !== inspection.square ? { ...inspection, attacks: [] } : inspection;
    byId('pointing').innerHTML = selectionTint + (shown ? inspectionArt(scene, shown) : '');
    byId('hand').innerHTML = (selected?.targets.map((square) => targetArt(scene, square)).join('') ?? '') + cursor;
    this.#svg.classList.toggle('busy', Boolean(selected ?? inspection?.attacks.length));
  }
}
