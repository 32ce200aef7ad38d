// Tells moves from other text by their look, where no board is at hand to play them on.

import { ascii, byteAt, DOT, OPEN_BRACE } from '../core/bytes';
import { findLineEndBefore, isBlank, isDigit, isLetter } from '../core/scan';
import { characterAt, codeOf, skipWord, widthOf } from './characters';
import { findClosingBrace, opensLineComment, skipAnnotation, skipCommonFiller } from './movetext';

/** A move has at most this many letters before its first digit, as `Крxe4` and `Hcxe6` do. */
const MAX_LETTERS = 5;
const FIRST_WIDE_LETTER: u32 = 0xc0;
const FIRST_CHINESE: u32 = 0x2e80;

/** Such as `炮二平五` and `前兵七进一`, whose third or fourth character is a direction. */
function looksChinese(at: usize, end: usize): bool {
  if (codeOf(characterAt(at, end)) < FIRST_CHINESE) return false;
  for (let index = 0; index < 4; index++, at += widthOf(characterAt(at, end))) {
    if (index >= 2 && isDirection(codeOf(characterAt(at, end)))) return true;
  }
  return false;
}

function isDirection(code: u32): bool {
  return code == ascii('进') || code == ascii('進') || code == ascii('退') || code == ascii('平');
}

/** Up to `maxLetters` letters or figurines and then a digit, as in `Nf3` and `C2=5`; castling; or Chinese. */
function looksLikeMove(start: usize, end: usize, maxLetters: i32): bool {
  for (let at = start, letters = 0; letters <= maxLetters; letters++, at += widthOf(characterAt(at, end))) {
    const code = codeOf(characterAt(at, end));
    if (letters && isDigit(code)) return true;
    if (!isLetter(code) && code - FIRST_WIDE_LETTER >= FIRST_CHINESE - FIRST_WIDE_LETTER) break;
  }
  return skipWord(start, end, 'O-O') != 0 || looksChinese(start, end);
}

/** Whether a move follows the blanks at `at`, and with `skipsDots` the dots among them. */
function leadsToMove(at: usize, end: usize, skipsDots: bool): bool {
  for (; at < end; at += widthOf(characterAt(at, end))) {
    const code = codeOf(characterAt(at, end));
    if (!isBlank(code) && !(skipsDots && code == DOT)) return looksLikeMove(at, end, MAX_LETTERS);
  }
  return false;
}

/** Whether the text starts with `1.` and a move. */
export function startsWithFirstMove(at: usize, end: usize): bool {
  const after = skipWord(at, end, '1.');
  return after != 0 && leadsToMove(after, end, false);
}

/** Tells a game without tags from a preface: it starts with a move, or has one after a move number. */
export function holdsMoves(start: usize, end: usize): bool {
  if (looksLikeMove(skipCommonFiller(start, end), end, 2)) return true;
  let hasOpenComment = false;
  for (let at = start; at < end; at++) {
    if (byteAt(at) == OPEN_BRACE && !hasOpenComment) {
      const closing = findClosingBrace(at, end);
      if (!(hasOpenComment = closing == end)) at = closing;
    } else if (opensLineComment(at)) {
      at = findLineEndBefore(at, end);
    } else if (isDigit(codeOf(characterAt(at, end)))) {
      const after = skipWord(at + widthOf(characterAt(at, end)), end, '.');
      if (after && leadsToMove(after, end, true)) return true;
    }
  }
  return false;
}

/** Whether the text has nothing but comments and annotations, and so neither a move nor a result. */
export function isOnlyAnnotation(at: usize, end: usize): bool {
  while ((at = skipCommonFiller(at, end)) < end) if (!(at = skipAnnotation(at, end))) return false;
  return true;
}
