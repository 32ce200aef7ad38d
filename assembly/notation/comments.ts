import { ascii, byteAt, COLON, COMMA, DASH, DOT, LOWER, OPEN_BRACE, PLUS, SPACE, writeByte, ZERO } from '../core/bytes';
import { writeLegacyText } from '../core/legacy-text';
import { floatOf, isDecimal, skipSign } from '../core/numbers';
import { findLineEndBefore, isDigit, peek, skipBlanks, skipDigits, trimEnd } from '../core/scan';
import { skipWord } from './characters';
import { findClosingBrace, findVariationEnd, OPEN_PARENTHESIS, opensLineComment, PERCENT } from './movetext';

/** Adds each line of a comment to the text from `start` to `out`, with a space between. */
function writeLines(start: usize, out: usize, at: usize, end: usize): usize {
  while ((at = skipBlanks(at, end)) < end) {
    const lineEnd = findLineEndBefore(at, end);
    out = writeLegacyText(out > start ? writeByte(out, SPACE) : out, at, trimEnd(at, lineEnd));
    at = lineEnd;
  }
  return out;
}

/** Writes the main line's comments on one line. The text must have been checked without a fault. */
export function writeComments(start: usize, at: usize, end: usize): usize {
  let out = start;
  for (; at < end; at++) {
    const opening = at;
    if (byteAt(at) == OPEN_PARENTHESIS) at = findVariationEnd(at, end);
    else if (byteAt(at) == OPEN_BRACE) out = writeLines(start, out, opening + 1, (at = findClosingBrace(at, end)));
    else if (opensLineComment(at)) {
      at = findLineEndBefore(at, end);
      if (byteAt(opening) != PERCENT) out = writeLines(start, out, opening + 1, at);
    }
  }
  return out;
}

/** Where the value of a command such as `[%clk ` starts, or 0. */
function findCommand(at: usize, end: usize, command: string): usize {
  for (; at < end; at++) {
    const after = byteAt(at) == ascii(command) ? skipWord(at, end, command) : 0;
    if (after) return skipBlanks(after, end);
  }
  return 0;
}

/** Larger numbers would not fit their columns. */
const MAX_THOUSANDTHS: i64 = 1e10 as i64;

/** Reads a decimal as exact thousandths, or NaN if there is none. With `hasColons`, each colon multiplies by 60. */
function readThousandths(at: usize, end: usize, hasColons: bool): f64 {
  const isNegative = peek(at, end) == DASH;
  if (isNegative || peek(at, end) == PLUS) at++;
  if (!isDigit(peek(at, end)) && !(peek(at, end) == DOT && isDigit(peek(at + 1, end)))) return NaN;
  let total: i64 = 0;
  do {
    let part: i64 = 0;
    for (; isDigit(peek(at, end)) && part < MAX_THOUSANDTHS; at++) part = part * 10 + byteAt(at) - ZERO;
    total = total * 60 + part * 1000;
    if (total >= MAX_THOUSANDTHS) return NaN;
  } while (hasColons && peek(at, end) == COLON && ++at);
  if (peek(at, end) == DOT) {
    for (let worth = 100; isDigit(peek(++at, end)); worth /= 10) total += (byteAt(at) - ZERO) * worth;
  }
  return <f64>(isNegative ? -total : total);
}

/** Seconds, or NaN. */
export function findClock(start: usize, end: usize): f64 {
  const value = findCommand(start, end, '[%clk ');
  return value ? readThousandths(value, end, true) / 1000 : NaN;
}

/** ChessBase writes a mate, or a result from a tablebase, as at least this many centipawns. */
const DECISIVE_CENTIPAWNS: f64 = 30_000;

/** Centipawns, or NaN. The value is in pawns, unless it is a whole number before a depth, as ChessBase writes it. */
export function findEvaluation(start: usize, end: usize): f64 {
  const value = findCommand(start, end, '[%eval ');
  if (!value) return NaN;
  const thousandths = readThousandths(value, end, false);
  let after = skipDigits(skipSign(value, end), end);
  if (peek(after, end) == COMMA && isDigit(peek(skipBlanks(after + 1, end), end)))
    return abs(thousandths) < DECISIVE_CENTIPAWNS * 1000 ? thousandths / 1000 : NaN;
  if (peek(after, end) == DOT) after = skipDigits(after + 1, end);
  const exponentEnd = (peek(after, end) | LOWER) == ascii('e') ? skipDigits(skipSign(after + 1, end), end) : 0;
  if (!exponentEnd || !isDecimal(value, exponentEnd)) return nearest(thousandths / 10);
  const pawns = floatOf(value, exponentEnd);
  return abs(pawns) * 1000 < <f64>MAX_THOUSANDTHS ? nearest(pawns * 100) : NaN;
}

/** Moves to mate, or NaN. */
export function findMate(start: usize, end: usize): f64 {
  const value = findCommand(start, end, '[%eval ');
  return value && peek(value, end) == ascii('#') ? trunc(readThousandths(value + 1, end, false) / 1000) : NaN;
}
