import { Warning } from '../../abi';
import { scratch, warn } from '../../core/buffers';
import {
  ascii,
  BACKSLASH,
  bitsOf,
  byteAt,
  isDigit,
  LOWER,
  matches,
  put,
  QUOTE,
  SLASH,
  SPACE,
  ZERO,
} from '../../core/bytes';
import { putCharacter } from '../../core/characters';

const NOT_HEX: u32 = 0x10000;

function hexAt(at: usize): u32 {
  let value: u32 = 0;
  for (let offset: usize = 0; offset < 4; offset++) {
    const byte = byteAt(at + offset);
    const letter = (byte | LOWER) - ascii('a');
    if (!isDigit(byte) && letter >= 6) return NOT_HEX;
    value = (value << 4) | (isDigit(byte) ? byte - ZERO : letter + 10);
  }
  return value;
}

/** The byte that a one-letter escape stands for, or 0. */
function unescapeLetter(letter: u32): u32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == SLASH) return letter;
  if (letter == ascii('n')) return 0x0a;
  if (letter == ascii('t')) return 0x09;
  if (letter == ascii('r')) return 0x0d;
  if (letter == ascii('b')) return 0x08;
  return letter == ascii('f') ? 0x0c : 0;
}

/** The first quote, backslash or control byte. */
@inline
export function findStringStop(at: usize): usize {
  let found: u32;
  do {
    const bytes = v128.load(at);
    const controls = i8x16.eq(i8x16.min_u(bytes, i8x16.splat(<i8>(SPACE - 1))), bytes);
    found = bitsOf(v128.or(v128.or(matches(bytes, QUOTE), matches(bytes, BACKSLASH)), controls));
    at += 16;
  } while (!found);
  return at - 16 + ctz(found);
}

/** The end of a well-formed string whose first stop is at `at`, or 0. */
export function finishString(at: usize): usize {
  while (byteAt(at) == BACKSLASH) {
    const letter = byteAt(at + 1);
    if (letter == ascii('u') ? hexAt(at + 2) == NOT_HEX : !unescapeLetter(letter)) break;
    at = findStringStop(at + 2);
  }
  return byteAt(at) == QUOTE ? at + 1 : 0;
}

/** Adds the text between a well-formed string's quotes to `scratch`, and returns where it starts there. */
export function unescape(at: usize, end: usize): usize {
  const start = scratch.next;
  let out = start;
  while (at < end) {
    if (byteAt(at) != BACKSLASH) {
      out = put(out, byteAt(at++));
    } else if (byteAt(at + 1) != ascii('u')) {
      out = put(out, unescapeLetter(byteAt(at + 1)));
      at += 2;
    } else {
      let code = hexAt(at + 2);
      at += 6;
      const hasNext = at < end && byteAt(at) == BACKSLASH && byteAt(at + 1) == ascii('u');
      if (code - 0xd800 < 0x400 && hasNext && hexAt(at + 2) - 0xdc00 < 0x400) {
        code = 0x10000 + ((code - 0xd800) << 10) + hexAt(at + 2) - 0xdc00;
        at += 6;
      } else if (code - 0xd800 < 0x800) {
        code = 0xfffd;
        warn(Warning.NotUtf8);
      }
      out = putCharacter(out, code);
    }
  }
  scratch.next = out;
  return start;
}
