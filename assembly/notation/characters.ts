// The characters of moves and comments. A byte that starts no UTF-8 character is read as Latin-1.

import { ascii, byteAt, DASH, DOT, SPACE } from '../core/bytes';
import { isWordByte, peek } from '../core/scan';

/** A character is its code in the low 16 bits, and its length in bytes above that. */
export function codeOf(character: u32): u32 {
  return character & 0xffff;
}

export function widthOf(character: u32): usize {
  return character >> 16;
}

export const FIRST_FIGURINE: u32 = 0x2654;

/** From ♔ to ♟. */
export function isFigurine(code: u32): bool {
  return code - FIRST_FIGURINE < 12;
}

/** Any dash, also the two of Windows-1252. The longest stand for signs too, so they are not folded. */
export function isDash(code: u32): bool {
  return code == DASH || code - 0x2014 < 2 || code - 0x96 < 2 || code == 0x2043 || code == 0xfe58 || code == 0xfe63;
}

/** Full-width forms, and the blanks, dashes and dots of word processors, become ASCII. */
@inline
function foldToAscii(code: u32): u32 {
  if (code - 0xff01 < 0x5e) return code - 0xfee0;
  if (code - 0x3003 < 0xce00) return code;
  if (code == 0xa0 || code == 0x3000 || code == 0xfeff || code - 0x2000 <= 0xb) return SPACE;
  if (code - 0x2010 <= 3 || code == 0x2212) return DASH;
  return code == 0x2026 || code == 0x3002 ? DOT : code;
}

function wideCharacterAt(at: usize, end: usize): u32 {
  const bytes = load<u32>(at);
  if ((bytes & 0xc0c0f0) == 0x8080e0 && at + 3 <= end) {
    return foldToAscii(((bytes & 0xf) << 12) | ((bytes >> 2) & 0xfc0) | ((bytes >> 16) & 0x3f)) | (3 << 16);
  }
  if ((bytes & 0xc0e0) == 0x80c0 && at + 2 <= end) {
    return foldToAscii(((bytes & 0x1f) << 6) | ((bytes >> 8) & 0x3f)) | (2 << 16);
  }
  return foldToAscii(bytes & 0xff) | (1 << 16);
}

/** The character's code is 0 past the end of the text. */
@inline
export function characterAt(at: usize, end: usize): u32 {
  const byte = peek(at, end);
  return byte < 0x80 ? byte | (1 << 16) : wideCharacterAt(at, end);
}

/** Where `word` ends, if the text has it at `at`; else 0. */
export function skipWord(at: usize, end: usize, word: string): usize {
  if (byteAt(at) < 0x80 && byteAt(at) != ascii(word)) return 0;
  for (let index = 0; index < word.length; index++) {
    const character = characterAt(at, end);
    if (codeOf(character) != word.charCodeAt(index)) return 0;
    at += widthOf(character);
  }
  return at;
}

/** Like `skipWord`, but no letter or digit may follow. */
export function skipWholeWord(at: usize, end: usize, word: string): usize {
  const after = skipWord(at, end, word);
  return after && !isWordByte(peek(after, end)) ? after : 0;
}
