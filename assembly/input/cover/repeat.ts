// Most files hold boards of one size. Once two in a row agree, the next ones are checked against a template of their
// text, a vector at a time, in place of a row at a time.

import { byteAt } from '../../core/bytes';
import { nearestCoverLetters } from '../../core/cover-letters';
import { Board } from '../../core/board';

/** Enough for 16×16 with CRLF. */
const MOST_BYTES: usize = 304;
/** Ones where the text has letters, and its line breaks elsewhere. */
const LETTERS = memory.data(<i32>MOST_BYTES, 16);
const BREAKS = memory.data(<i32>MOST_BYTES, 16);


@unmanaged
@final
class Template {
  /** The lanes of the last vector that belong to the text. */
  tail: v128;
  /** From the first letter to the first byte of the blank line. Zero until there is a template. */
  length: usize;
  width: u32;
  height: u32;
  stride: usize;
  /** The same for the last board that did not fit. */
  misfitLength: usize;
}

export const template = changetype<Template>(memory.data(offsetof<Template>(), 16));

/** Takes note of a tidy board that did not fit the template. */
export function learnShape(board: Board): void {
  const length = board.height * board.stride + 1;
  const isRepeat = length == template.misfitLength;
  template.misfitLength = length;
  if (!isRepeat || length > MOST_BYTES) return;
  // A file in lower case never fits, and must not pay for a new template at each board.
  if (length == template.length && board.width == template.width && board.stride == template.stride) return;
  for (let offset: usize = 0; offset < length; offset++) {
    const isLetter = offset % board.stride < board.width && offset < length - 1;
    store<u8>(LETTERS + offset, isLetter ? 0xff : 0);
    store<u8>(BREAKS + offset, isLetter ? 0 : byteAt(board.rows + offset));
  }
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  template.tail = i8x16.le_s(lanes, i8x16.splat(<i8>((length - 1) & 15)));
  template.length = length;
  template.width = board.width;
  template.height = board.height;
  template.stride = board.stride;
}


@inline
export function fitsTemplate(start: usize): bool {
  const length = template.length;
  if (!length) return false;
  let wrong = i8x16.splat(0);
  let latest = wrong;
  let offset: usize = 0;
  do {
    const bytes = v128.load(start + offset);
    const expected = v128.or(
      v128.and(nearestCoverLetters(bytes), v128.load(offset, LETTERS)),
      v128.load(offset, BREAKS),
    );
    wrong = v128.or(wrong, latest);
    latest = v128.xor(expected, bytes);
  } while ((offset += 16) < length);
  return !v128.any_true(v128.or(wrong, v128.and(latest, template.tail)));
}
