// Most files hold boards of one size. Once two in a row agree, the next ones are checked against a template of their
// text, a vector at a time, in place of a row at a time.

import { recordAt } from '../../core/block';
import { Board } from '../../core/board';
import { byteAt } from '../../core/bytes';
import { plan } from '../../core/plan';
import { cursor } from '../../input/cursor';
import { nearestCoverLetters } from './letters';
import { placeRows } from './parse';

/** A template is checked in steps of this many bytes, the last of which overlaps the one before. */
const STEP: usize = 32;
/** Enough for 32×32 with CRLF. */
const MAX_BYTES: usize = 1104;
/** Ones where the text has letters, and its line breaks elsewhere. */
const LETTERS = memory.data(<i32>MAX_BYTES, 16);
const BREAKS = memory.data(<i32>MAX_BYTES, 16);


@unmanaged
class Template {
  /** From the first letter to the end of the blank line. Zero until there is a template. */
  length: usize;
  width: u32;
  height: u32;
  stride: usize;
  /** The length of the last board that did not match. */
  mismatchLength: usize;
}

const template = changetype<Template>(memory.data(offsetof<Template>(), 4));

/** Notes a regular board that did not match the template. Two of one length in a row make a new template. */
export function updateTemplate(board: Board): void {
  const length = (board.height + 1) * board.stride - board.width;
  const isRepeat = length == template.mismatchLength;
  template.mismatchLength = length;
  if (!isRepeat || length < STEP || length > MAX_BYTES) return;
  // A file in lower case never fits, and must not pay for a new template at each board.
  if (length == template.length && board.width == template.width && board.stride == template.stride) return;
  for (let offset: usize = 0; offset < length; offset++) {
    // The blank line is the end of one more row.
    const file = (offset < board.height * board.stride ? offset : offset + board.width) % board.stride;
    store<u8>(LETTERS + offset, file < board.width ? 0xff : 0);
    store<u8>(BREAKS + offset, file < board.width ? 0 : byteAt(board.rows + file));
  }
  template.length = length;
  template.width = board.width;
  template.height = board.height;
  template.stride = board.stride;
}

function mismatches(bytes: v128, letters: v128, breaks: v128): v128 {
  return v128.xor(v128.or(v128.and(nearestCoverLetters(bytes), letters), breaks), bytes);
}


@inline
function mismatchesOfStep(start: usize, offset: usize): v128 {
  return v128.or(
    mismatches(v128.load(start + offset), v128.load(offset, LETTERS), v128.load(offset, BREAKS)),
    mismatches(v128.load(start + offset, 16), v128.load(offset, LETTERS + 16), v128.load(offset, BREAKS + 16)),
  );
}

/**
 * Reads the boards at the cursor that fit the template, as the records from `count` on, and returns the new count.
 * It calls nothing, so that its constants stay in registers.
 */
export function readRepeatedRecords(count: u32): u32 {
  const length = template.length;
  const width = template.width;
  const height = template.height;
  const stride = template.stride;
  const end = cursor.end;
  const maxCount = length ? plan.blockSize : 0;
  let start = cursor.at;
  for (; count < maxCount && start + length <= end; count++, start += length) {
    let wrong = mismatchesOfStep(start, length - STEP);
    for (let offset: usize = 0; offset < length - STEP; offset += STEP)
      wrong = v128.or(wrong, mismatchesOfStep(start, offset));
    if (v128.any_true(wrong)) break;
    const record = recordAt(count);
    record.begin(start, start + length - 2 * (stride - width));
    placeRows(record.board, start, stride, width, height);
  }
  cursor.at = start;
  return count;
}
