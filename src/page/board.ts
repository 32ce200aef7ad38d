// The board on the page: draws its layers, its marks, and a piece that is being dragged.

import type { Inspection, Scene } from '../render/scene.js';
import {
  boardLabels,
  COLOURS,
  centredText,
  centreOf,
  onSquare,
  type Point,
  squareRect,
  translate,
  UNIT,
} from '../render/svg.js';
import { kingArt, type PixelEncoder, pixelImage } from '../render/svg-board.js';
import { HUES, inspectionArt, targetArt, tintArt, type View } from '../render/views.js';
import { range } from '../rules/coordinates.js';
import type { MoveNotation } from '../rules/presentation.js';
import { PRESENTATIONS, pieceArt } from '../rules/presentations.js';
import { byId } from './dom.js';

/** A piece that was clicked, and where it may go. */
interface SelectedPiece {
  square: number;
  targets: number[];
}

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

/** Each side's names of the files, along its own edge of the board. */
function fileNames(scene: Scene, notation: MoveNotation, size: number): string {
  const names = [true, false].flatMap((white) => {
    const y = white === Boolean(scene.isFlipped) ? -0.75 * size : scene.height * UNIT + 0.75 * size;
    const attributes = `class="file ${white ? 'white' : 'black'}" lang="${notation.language}"`;
    return range(scene.width).map((file) =>
      centredText({ x: centreOf(scene, file).x, y }, size, attributes, notation.fileName(file, white)),
    );
  });
  return names.join('');
}

function layersOf(scene: Scene, view: View, moved: number[]): string[] {
  const pieces = scene.pieces.map(
    (piece, square) => piece && `<g id="piece-${square}">${onSquare(scene, square, pieceArt(scene.rules, piece))}</g>`,
  );
  return [
    PRESENTATIONS[scene.rules].boardArt.background(scene),
    marks(view.tints),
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
  #scene!: Scene;

  /** Without a `view`, the board is drawn as pixels. `moved` are the squares of the last move. */
  draw(scene: Scene, view: View | null, moved: number[], notation: MoveNotation | undefined): void {
    this.#scene = scene;
    const size = { width: scene.width * UNIT, height: scene.height * UNIT };
    const labelSize = view ? Math.round(Math.max(size.width, size.height, 6 * UNIT) / 38) : 0;
    const namesHeight = notation ? 2 * labelSize : 0;
    const [width, height] = [size.width + 2 * labelSize, size.height + 2 * labelSize + 2 * namesHeight];
    const ratio = view ? width / height : Math.min(Math.max(width / height, 1 / MAX_ASPECT_RATIO), MAX_ASPECT_RATIO);
    const layers = view
      ? [boardLabels(scene, labelSize, 'class="label"', namesHeight), ...layersOf(scene, view, moved)]
      : [pixelImage(scene, size, paintPixels, ''), '<g id="pointing"></g>'];
    const frame = `<rect id="frame" width="${size.width}" height="${size.height}"/>`;
    const names = notation ? fileNames(scene, notation, 1.4 * labelSize) : '';
    this.#svg.setAttribute('viewBox', `${-2 * labelSize} ${-namesHeight} ${width} ${height}`);
    this.#svg.setAttribute('preserveAspectRatio', 'none');
    document.body.style.setProperty('--ratio', String(ratio));
    document.body.style.setProperty('--files', String(scene.width));
    this.#svg.innerHTML = `${frame}${names}${layers.join('')}<g id="hand"></g><g id="held"></g>`;
  }

  /** The view's marks fade while those of a piece are shown. `cursor` is the square that is looked at. */
  highlight(inspection: Inspection | null, selected: SelectedPiece | null, cursor: number | null): void {
    const scene = this.#scene;
    const outline = cursor === null ? '' : squareRect(scene, cursor, 'class="cursor"');
    const selectionTint = selected ? tintArt(scene, selected.square, COLOURS.green, 0.5) : '';
    // While a piece is selected, another square shows only its attackers.
    const shown =
      inspection && selected && selected.square !== inspection.square ? { ...inspection, attacks: [] } : inspection;
    byId('pointing').innerHTML = selectionTint + (shown ? inspectionArt(scene, shown) : '');
    byId('hand').innerHTML = (selected?.targets.map((square) => targetArt(scene, square)).join('') ?? '') + outline;
    this.#svg.classList.toggle('busy', Boolean(selected ?? inspection?.attacks.length));
  }

  /** Draws the piece of a square at `point`, or back in its place. */
  drawDragged(square: number, point: Point | null): void {
    const { rules, pieces } = this.#scene;
    this.#svg.querySelector(`#piece-${square}`)?.classList.toggle('lifted', point !== null);
    byId('held').innerHTML = point && pieces[square] ? translate(point, pieceArt(rules, pieces[square])) : '';
  }
}
