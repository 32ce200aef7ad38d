// PGN's own encoding is Latin-1, but most files are UTF-8, and joined files hold both. Each text is tested separately.

import { Warning } from '../abi';
import { bitsOf, byteAt, copyBytes } from './bytes';
import { warn } from './tally';
import { measureCharacter, writeCharacter } from './utf8';

/** What Windows puts at 0x80 to 0x9f, where Latin-1 has only control codes. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function isUtf8(at: usize, end: usize): bool {
  while (at < end) {
    const plain = ctz(bitsOf(v128.load(at)) | 0x10000);
    at += plain;
    if (plain == 16 || at >= end) continue;
    const length = measureCharacter(at, end);
    if (length < 0) return false;
    at += length;
  }
  return true;
}

/** Copies a text as UTF-8. */
export function writeLegacyText(out: usize, start: usize, end: usize): usize {
  if (isUtf8(start, end)) return copyBytes(out, start, end);
  warn(Warning.Latin1);
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    out = writeCharacter(out, byte - 0x80 < 32 ? WINDOWS_1252.charCodeAt(byte - 0x80) : byte);
  }
  return out;
}
