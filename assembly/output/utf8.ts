// Copies text for outputs that must be UTF-8.

import { Warning } from '../abi';
import { warn } from '../core/buffers';
import { ascii, BACKSLASH, bitsOf, byteAt, LF, matches, put, putAscii, QUOTE, SPACE, TAB } from '../core/bytes';

const REPLACEMENT: u32 = 0xbdbfef;

/** The length of the character at `at`; or, negated, that of the broken start that one U+FFFD stands for. */
function measureCharacter(at: usize, end: usize): i32 {
  const lead = byteAt(at);
  if (lead < 0xc2 || lead > 0xf4) return -1;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let least: u32 = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  let most: u32 = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (let index = 1; index < length; index++) {
    if (at + index >= end || byteAt(at + index) < least || byteAt(at + index) > most) return -index;
    least = 0x80;
    most = 0xbf;
  }
  return length;
}

function putEscape(out: usize, byte: u32): usize {
  out = put(out, BACKSLASH);
  if (byte >= SPACE) return put(out, byte);
  if (byte == LF || byte == TAB) return put(out, byte == LF ? ascii('n') : ascii('t'));
  return put(putAscii(out, byte < 16 ? 'u000' : 'u001'), '0123456789abcdef'.charCodeAt(byte & 15));
}

/** With `escapes`, the text is made fit for the inside of a JSON string. */
export function putUtf8(out: usize, at: usize, end: usize, escapes: bool): usize {
  while (at < end) {
    const bytes = v128.load(at);
    // As signed bytes, everything beyond ASCII is less than a space too.
    const special = v128.or(
      i8x16.lt_s(bytes, i8x16.splat(<i8>SPACE)),
      v128.or(matches(bytes, QUOTE), matches(bytes, BACKSLASH)),
    );
    const plain = min<usize>(ctz(bitsOf(escapes ? special : bytes) | 0x10000), end - at);
    v128.store(out, bytes);
    out += plain;
    at += plain;
    if (plain == 16 || at == end) continue;
    if (byteAt(at) < 0x80) {
      out = putEscape(out, byteAt(at++));
      continue;
    }
    const length = measureCharacter(at, end);
    if (length < 0) warn(Warning.NotUtf8);
    store<u32>(out, length < 0 ? REPLACEMENT : load<u32>(at));
    out += length < 0 ? 3 : length;
    at += abs(length);
  }
  return out;
}
