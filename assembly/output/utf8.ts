import { Warning } from '../abi';
import { ascii, BACKSLASH, bitsOf, byteAt, LF, matches, writeByte, QUOTE, SPACE, TAB, writeAscii } from '../core/bytes';
import { warn } from '../core/tally';
import { measureCharacter } from '../core/utf8';

const REPLACEMENT: u32 = 0xbdbfef;
export const REPLACEMENT_BYTES: usize = 3;
/** The most bytes that escaping one byte for JSON makes. */
export const ESCAPED_BYTES: usize = 6;

function writeEscape(out: usize, byte: u32): usize {
  out = writeByte(out, BACKSLASH);
  if (byte >= SPACE) return writeByte(out, byte);
  if (byte == LF || byte == TAB) return writeByte(out, byte == LF ? ascii('n') : ascii('t'));
  return writeByte(writeAscii(out, byte < 16 ? 'u000' : 'u001'), '0123456789abcdef'.charCodeAt(byte & 15));
}

/** With `escapes`, the text is escaped for the inside of a JSON string. */
export function writeUtf8(out: usize, at: usize, end: usize, escapes: bool): usize {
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
      out = writeEscape(out, byteAt(at++));
      continue;
    }
    const length = measureCharacter(at, end);
    if (length < 0) warn(Warning.NotUtf8);
    store<u32>(out, length < 0 ? REPLACEMENT : load<u32>(at));
    out += length < 0 ? REPLACEMENT_BYTES : length;
    at += abs(length);
  }
  return out;
}

/** The fast path for text that is likely to be ASCII. It writes up to 31 bytes too many. */
@inline
export function copyUtf8(out: usize, start: usize, end: usize): usize {
  let seen = i8x16.splat(0);
  let done: usize = 0;
  do {
    const first = v128.load(start + done);
    const second = v128.load(start + done, 16);
    v128.store(out + done, first);
    v128.store(out + done, second, 16);
    seen = v128.or(seen, v128.or(first, second));
  } while (start + (done += 32) < end);
  return bitsOf(seen) ? writeUtf8(out, start, end, false) : out + end - start;
}
