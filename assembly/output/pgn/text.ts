// Appends to the output. PGN makes room piece by piece, since a row does not tell how much of its game it brings.

import { output } from '../../core/buffers';
import { byteAt, CLOSE_BRACE, OPEN_BRACE, SPACE, writeAscii, writeByte } from '../../core/bytes';
import { CLOSE_PARENTHESIS, OPEN_PARENTHESIS } from '../../notation/movetext';

/** The most bytes of UTF-8 that a byte of input becomes. */
export const UTF8_BYTES: u64 = 3;

export function append(text: string): void {
  output.reserve(text.length);
  output.next = writeAscii(output.next, text);
}

/** PGN has no escapes in a comment, so braces become parentheses, and control codes become spaces. */
export function appendCommentText(start: usize, end: usize): void {
  output.reserve(end - start);
  for (let at = start; at < end; at++) {
    let byte = max(byteAt(at), SPACE);
    if (byte == OPEN_BRACE) byte = OPEN_PARENTHESIS;
    if (byte == CLOSE_BRACE) byte = CLOSE_PARENTHESIS;
    output.next = writeByte(output.next, byte);
  }
}
