import { Warning } from '../../abi';
import { scratch } from '../../core/buffers';
import {
  ascii,
  BACKSLASH,
  bitsOf,
  byteAt,
  loadSplat,
  LOWER,
  writeByte,
  QUOTE,
  SLASH,
  SPACE,
  ZERO,
} from '../../core/bytes';
import { isDigit } from '../../core/scan';
import { warn } from '../../core/tally';
import { writeCharacter } from '../../core/utf8';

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

/** Flipping one bit puts the quote just above the control bytes, in the place of the space. */
@inline
function findStops(bytes: v128): u32 {
  const flipped = v128.xor(bytes, loadSplat(QUOTE ^ SPACE));
  return bitsOf(
    v128.or(i8x16.eq(i8x16.min_u(flipped, loadSplat(SPACE)), flipped), i8x16.eq(bytes, loadSplat(BACKSLASH))),
  );
}

/** The first quote, backslash or control byte. */
@inline
export function findStringStop(at: usize): usize {
  let found = findStops(v128.load(at));
  if (found) return at + ctz(found);
  at += 16;
  while (true) {
    const low = findStops(v128.load(at)) | (findStops(v128.load(at, 16)) << 16);
    const high = findStops(v128.load(at, 32)) | (findStops(v128.load(at, 48)) << 16);
    if (low | high) return at + <usize>ctz((<u64>low) | ((<u64>high) << 32));
    at += 64;
  }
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
      out = writeByte(out, byteAt(at++));
    } else if (byteAt(at + 1) != ascii('u')) {
      out = writeByte(out, unescapeLetter(byteAt(at + 1)));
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
      out = writeCharacter(out, code);
    }
  }
  scratch.next = out;
  return start;
}
