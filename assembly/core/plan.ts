// The plan of a job. src/engine/plan.ts writes these structures by field name.

import { Input, MaskLayout, Moves, Option, Output, Rules, Side } from '../abi';
import { BACKSLASH, byteAt, QUOTE, sameBytes, SPACE } from './bytes';
import { Step } from './step';

/** A length and its bytes, padded to four. Texts in a list follow one another. */
@unmanaged
export class Text {
  length: u32;


  @inline get start(): usize {
    return changetype<usize>(this) + 4;
  }


  @inline get end(): usize {
    return this.start + this.length;
  }


  @inline get next(): Text {
    return changetype<Text>((this.end + 3) & ~3);
  }


  @inline equals(start: usize, end: usize): bool {
    return this.length == end - start && sameBytes(this.start, start, this.length);
  }

  /** Whether it has no byte above `highest`, and none that JSON escapes. */
  isPlain(highest: u32): bool {
    for (let at = this.start; at < this.end; at++) {
      const byte = byteAt(at);
      if (byte < SPACE || byte > highest || byte == QUOTE || byte == BACKSLASH) return false;
    }
    return true;
  }
}


@unmanaged
export class Plan {
  rules: Rules;
  /** 2 for `GameRules`, else 1. */
  sides: u32;
  maskLayout: MaskLayout;
  input: Input;
  output: Output;
  options: u32;
  inputDelimiter: u32;
  outputDelimiter: u32;
  fieldCount: u32;
  /** The first fields are a table's columns or a record's keys. The rest may be paths into those, or EPD opcodes. */
  columnCount: u32;
  /** How many of the last fields have the name of an output result. They are there only to give a warning. */
  shadowedCount: u32;
  boardField: u32;
  side: Side;
  sideField: u32;
  /** How many JSON objects are open around the array of records. */
  wrapperDepth: u32;
  /** How many of the fields that are paths can lie one inside another. */
  pathOverlap: u32;
  moves: Moves;
  movesField: u32;
  /** The u32 numbers of the fields that may name a game's variant, and of those that may hold its first position. */
  variantFields: Text;
  startFields: Text;
  /** `--letters`: five texts or none. */
  letters: Text;
  letterCount: u32;
  /** `--first-rank`. */
  firstRank: u32;
  firstPly: u32;
  lastPly: u32;
  /** The size of the planes, and of the heat map. */
  width: u32;
  height: u32;
  heatWidth: u32;
  heatHeight: u32;
  safeShift: u32;
  sampleSeed: u32;
  /** The highest 32-bit hash that the sample keeps. */
  sampleBound: u32;
  /** Bits of `Want`: all that the plan reads, and what it reads of each row that is written. */
  wants: u32;
  writtenWants: u32;
  /** How many layers the planes make together. */
  layerCount: u32;
  file: Text;
  /** The comment that PGN output puts after each kept position. */
  mark: Text;
  /** A key for each field, and the keys that lead to the board. */
  keys: Text;
  pathLength: u32;
  path: Text;
  /** For `Input.Cells`: the u32 numbers of the fields that the plan reads, with the board's first. */
  cellFields: usize;
  cellFieldCount: u32;
  planeCount: u32;
  /** The planes' cells, which the columns' cells follow directly. */
  planeCells: usize;
  cells: usize;
  cellsEnd: usize;
  steps: usize;
  stepsEnd: usize;
  /** See `Program` in src/engine/program.ts. */
  recordTest: Step | null;
  refusal: Step | null;
  rowTest: Step | null;
  /** How far from their row the steps and the history planes read. */
  pliesBefore: u32;
  pliesAfter: u32;
  /** The offsets of the image's pointers. */
  relocations: usize;
  relocationCount: u32;

  // `loadPlan` and the readers derive the rest.
  areKeysIndexed: bool;
  hasNumberCells: bool;
  hasAdditions: bool;
  /** Whether a step is an `ever`, which must see every ply from the first. */
  readsWholeGames: bool;
  /** How many added columns can repeat text of the input. */
  addedTexts: u32;
  /** The size of the leading cells that repeat the input's columns in its own format, or 0. They are copied whole. */
  copiedBytes: usize;
  /** How many leading fields must be split out, because something reads them singly. */
  readFieldCount: u32;
  /** The most output bytes of a row, apart from what grows with its record's text. */
  rowBytes: usize;
  planeBytes: usize;
  blockSize: u32;


  @inline has(option: Option): bool {
    return (this.options & option) != 0;
  }


  @inline get isGame(): bool {
    return this.sides == 2;
  }


  @inline get readsOtherPlies(): bool {
    return (this.pliesBefore | this.pliesAfter) != 0;
  }

  /** History planes count as steps, since the rows that are there only for them must be hidden too. */
  @inline get hasSteps(): bool {
    return this.steps < this.stepsEnd || this.pliesBefore != 0;
  }
}

export const plan = changetype<Plan>(memory.data(offsetof<Plan>(), 4));
