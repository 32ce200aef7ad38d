// Reads and writes the core's classes by field name. The build gives their offsets.

import { STRUCTS } from './binary.js';

type Struct = keyof typeof STRUCTS;
/** Values of 32-bit fields. An undefined one is 0. */
type Fields = Record<string, number | undefined>;

export function offsetOf(struct: Struct, field: string): number {
  const offset = STRUCTS[struct].offsets[field];
  if (offset === undefined) throw new Error(`the core's ${struct} has no field ${field}`);
  return offset;
}

/** Builds a memory image for the core. A pointer in it is an offset, to which the core adds the image's address. */
export class ImageWriter {
  readonly #words: [at: number, value: number][] = [];
  readonly #texts: [at: number, bytes: Uint8Array][] = [];
  readonly #relocations: number[] = [];
  #length = 0;

  #reserve(bytes: number): number {
    const start = this.#length;
    this.#length += (bytes + 3) & ~3;
    return start;
  }

  #point(at: number, target: number): void {
    this.#words.push([at, target]);
    this.#relocations.push(at);
  }

  /** Makes room for an array, and returns a function that gives the offset of each element, and of the end. */
  allocate(struct: Struct, count: number): (index: number) => number {
    const { size } = STRUCTS[struct];
    const start = this.#reserve(count * size);
    return (index) => start + index * size;
  }

  set(struct: Struct, at: number, numbers: Fields, pointers: Fields): void {
    for (const [field, value = 0] of Object.entries(numbers)) this.#words.push([at + offsetOf(struct, field), value]);
    for (const [field, target] of Object.entries(pointers))
      if (target !== undefined) this.#point(at + offsetOf(struct, field), target);
  }

  /** Adds a `Text`, which is a length and then the bytes, and returns where those start and end. */
  text(bytes: Uint8Array): [start: number, end: number] {
    this.#words.push([this.#reserve(4), bytes.length]);
    const start = this.#reserve(bytes.length);
    this.#texts.push([start, bytes]);
    return [start, start + bytes.length];
  }

  /** Adds a list of `Text`s, and returns its offset. */
  texts(list: Uint8Array[]): number {
    const first = this.#length;
    for (const bytes of list) this.text(bytes);
    return first;
  }

  /** Adds an array of pointers, and returns its offset. */
  pointers(targets: number[]): number {
    const first = this.#length;
    for (const target of targets) this.#point(this.#reserve(4), target);
    return first;
  }

  /** Ends the image with the table of its pointers. It must start with a `Plan`. */
  finish(): Uint8Array {
    this.set('Plan', 0, { relocations: this.#length, relocationCount: this.#relocations.length }, {});
    for (const at of this.#relocations) this.#words.push([this.#reserve(4), at]);
    const image = new Uint8Array(this.#length);
    const view = new DataView(image.buffer);
    for (const [at, value] of this.#words) view.setUint32(at, value, true);
    for (const [at, bytes] of this.#texts) image.set(bytes, at);
    return image;
  }
}
