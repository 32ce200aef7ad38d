import { byteAt, writeByte } from './bytes';

/** The length of the UTF-8 character at `at`; or, negated, the length of the invalid prefix that one U+FFFD replaces. */
export function measureCharacter(at: usize, end: usize): i32 {
  const lead = byteAt(at);
  if (lead < 0xc2 || lead > 0xf4) return -1;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let low: u32 = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  let high: u32 = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (let index = 1; index < length; index++) {
    if (at + index >= end || byteAt(at + index) < low || byteAt(at + index) > high) return -index;
    low = 0x80;
    high = 0xbf;
  }
  return length;
}

export function writeCharacter(out: usize, code: u32): usize {
  if (code < 0x80) return writeByte(out, code);
  if (code < 0x800) out = writeByte(out, 0xc0 | (code >> 6));
  else {
    if (code < 0x10000) out = writeByte(out, 0xe0 | (code >> 12));
    else out = writeByte(writeByte(out, 0xf0 | (code >> 18)), 0x80 | ((code >> 12) & 63));
    out = writeByte(out, 0x80 | ((code >> 6) & 63));
  }
  return writeByte(out, 0x80 | (code & 63));
}
