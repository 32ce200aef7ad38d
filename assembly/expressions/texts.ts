// The functions that make text, or make something of it.

import { byteAt, LOWER_A, SPACE, writeByte } from '../core/bytes';
import { EMPTY_KEY, hashText } from '../core/hash';
import { lowestRow, Step, storeText } from '../core/step';
import { dialect } from '../notation/dialect';

export function nameSquares(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    let out = step.listStart(index);
    for (let half: u32 = 0; half < 2; half++) {
      for (let rest = load<u64>(step.first.at(index) + half * 8); rest; rest &= rest - 1) {
        const square = half * 64 + <u32>ctz(rest);
        out = writeByte(out, LOWER_A + (square % dialect.files));
        out = writeByte(writeByte(out, dialect.firstRank + square / dialect.files), SPACE);
      }
    }
    storeText(step.at(index), step.listStart(index), max(out - 1, step.listStart(index)));
  }
}

/** The operand has one space between its words. */
export function countWords(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const end = step.first.end(index);
    let at = step.first.start(index);
    let count = <u32>(at < end);
    for (; at < end; at++) count += <u32>(byteAt(at) == SPACE);
    store<f64>(step.at(index), count);
  }
}

export function hashTexts(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const start = step.first.start(index);
    const end = step.first.end(index);
    v128.store(step.at(index), i64x2(start < end ? hashText(start, end) : EMPTY_KEY, 0));
  }
}
