// A game's tag section: its tags become fields, and `FEN` and `Variant` say how the game starts.

import { Fault } from '../../abi';
import { scratch } from '../../core/buffers';
import {
  ascii,
  BACKSLASH,
  byteAt,
  LOWER,
  OPEN_BRACKET,
  writeByte,
  QUOTE,
  sameBytes,
  SEMICOLON,
} from '../../core/bytes';
import { isUtf8, writeLegacyText } from '../../core/legacy-text';
import { Field, FieldKind, Record } from '../../core/record';
import {
  contains,
  findLineEndBefore,
  isLetter,
  isWordByte,
  peek,
  skipBlanks,
  skipLetters,
  trimEnd,
} from '../../core/scan';
import { dialect } from '../../notation/dialect';
import { PERCENT } from '../../notation/movetext';
import { findKey } from '../keys';
import { beginsGame, followsEmptyLine } from './bounds';
import { findClosingQuote, findQuoteOnLine, isNameByte, skipSpaces } from './tag-pairs';

/** The values of `Variant` that suit any rules, in the form of `dialect.variants`. */
const STANDARD = ' standard normal fromposition ';

/** Whether the text's letters and digits spell one of `words`, each of which ends with a space. */
function isAmong(start: usize, end: usize, words: string): bool {
  for (let index = 0; index < words.length; index++) {
    let at = start;
    for (; at < end; at++) {
      const byte = byteAt(at);
      if (!isWordByte(byte) && byte < 0x80) continue;
      if ((byte | LOWER) != words.charCodeAt(index)) break;
      index++;
    }
    if (at == end && words.charCodeAt(index) == 0x20) return true;
    while (words.charCodeAt(index) != 0x20) index++;
  }
  return false;
}

function readVariant(record: Record, start: usize, end: usize): void {
  record.isChess960 = isAmong(start, end, dialect.chess960Variants);
  if (record.isChess960 || isAmong(start, end, STANDARD) || isAmong(start, end, dialect.variants)) return;
  record.fail(Fault.UnsupportedVariant, start, <i32>(end - start));
}

function setValue(field: Field, start: usize, end: usize): void {
  if (!contains(start, end, BACKSLASH) && isUtf8(start, end)) return field.set(FieldKind.Text, start, end);
  const text = scratch.next;
  const textEnd = writeLegacyText(text, start, end);
  let out = text;
  for (let at = text; at < textEnd; at++) {
    const next = peek(at + 1, textEnd);
    if (byteAt(at) == BACKSLASH && (next == QUOTE || next == BACKSLASH)) at++;
    out = writeByte(out, byteAt(at));
  }
  field.set(FieldKind.Text, text, (scratch.next = out));
}


@inline
function isNamed(name: usize, end: usize, word: string): bool {
  const after = (byteAt(name) | LOWER) == ascii(word) ? skipLetters(name, end, word) : 0;
  return after != 0 && !isNameByte(byteAt(after));
}

/** Returns where the tag ends, or 0 if it is malformed. Only a tag that the game cannot do without is then a fault. */
function readTag(record: Record, name: usize, end: usize, hasFields: bool): usize {
  const opening = findQuoteOnLine(name, end);
  const closing = peek(opening, end) == QUOTE ? findClosingQuote(opening, end) : 0;
  const isFen = isNamed(name, end, 'fen');
  const isVariant = isNamed(name, end, 'variant');
  if (!closing) {
    if (isFen || isVariant) record.fail(Fault.BadTag, name);
    return 0;
  }
  const nameEnd = trimEnd(name, opening);
  if (isFen && nameEnd - name == 3) record.setBoardText(skipBlanks(opening + 1, closing), closing);
  if (isVariant && nameEnd - name == 7) readVariant(record, opening + 1, closing);
  const field = hasFields ? findKey(name, nameEnd) : -1;
  if (field >= 0) setValue(record.field(field), opening + 1, closing);
  return skipSpaces(closing + 1, end) + 1;
}

function haveSameName(first: usize, other: usize): bool {
  let length: usize = 0;
  while (isNameByte(byteAt(other + length))) length++;
  return sameBytes(first, other, length) && !isNameByte(byteAt(first + length));
}

/**
 * Reads the tags from `start` on, and returns where the last one ends. A line starts at `floor`. A game may have no
 * moves at all, so the first tag's name after an empty line begins another game.
 */
export function readTags(record: Record, floor: usize, start: usize, end: usize, hasFields: bool): usize {
  const firstName = skipSpaces(start + 1, end);
  let tagsEnd = start;
  let followsTag = true;
  for (let at = start; at < end;) {
    const byte = byteAt(at);
    let next: usize = 0;
    if (byte == OPEN_BRACKET) {
      const name = skipSpaces(at + 1, end);
      if (!isLetter(peek(name, end)) || (!followsTag && beginsGame(floor, at))) break;
      if (at > tagsEnd + 1 && haveSameName(firstName, name) && followsEmptyLine(floor, at)) break;
      next = readTag(record, name, end, hasFields);
      tagsEnd = next ? next : findLineEndBefore(at, end);
    } else if (byte != PERCENT && byte != SEMICOLON) {
      break;
    }
    followsTag = next != 0;
    at = skipBlanks(next ? next : findLineEndBefore(at, end), end);
  }
  return tagsEnd;
}
