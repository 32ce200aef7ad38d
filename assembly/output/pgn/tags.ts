// Gathers a game's tags, and writes them as the export format has them: the Seven Tag Roster, and then the others in
// the ASCII order of their names.

import { Buffer, output } from '../../core/buffers';
import {
  ascii,
  BACKSLASH,
  byteAt,
  copyBytes,
  CR,
  DASH,
  DOT,
  LF,
  LOWER,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  UNDERSCORE,
  writeAscii,
  writeByte,
} from '../../core/bytes';
import { writeLegacyText } from '../../core/legacy-text';
import { writeNumber } from '../../core/numbers';
import { Record } from '../../core/record';
import { findLineEndBefore, isDigit, isLetter, peek, skipBlanks, trimEnd } from '../../core/scan';
import { findClosingQuote, findOpeningQuote, isNameByte, skipSpaces } from '../../input/pgn/tag-pairs';
import { dialect } from '../../notation/dialect';
import { findClosingBrace } from '../../notation/movetext';
import { writeUtf8 } from '../utf8';
import { resetResult, resultText, takeResult } from './result';
import { append, UTF8_BYTES } from './text';

/** The names that readers act on: the roster, and then those that say how a game starts. */
const NAMES: StaticArray<string> = [
  'Event',
  'Site',
  'Date',
  'Round',
  'White',
  'Black',
  'Result',
  'FEN',
  'SetUp',
  'Variant',
];
const DATE: u32 = 2;
const RESULT: u32 = 6;
const FEN: u32 = 7;
const SET_UP: u32 = 8;
const VARIANT: u32 = 9;
const ORDINARY: u32 = 10;
const UNKNOWN_DATE = '????.??.??';

/** Offsets in `texts`: a name from `start`, and from `nameEnd` an escaped value. */
@unmanaged
class Tag {
  /** The place in the roster, or `ORDINARY`. */
  rank: u32;
  start: usize;
  nameEnd: usize;
  end: usize;
}

const TAG_BYTES: usize = offsetof<Tag>();
const list = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const texts = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const spare = changetype<Tag>(memory.data(<i32>TAG_BYTES, 16));
/** A bit for each tag of the roster that has a value. */
let filled: u32 = 0;

export function beginTags(): void {
  list.clear();
  texts.clear();
  filled = 0;
  resetResult();
}

function nameAt(index: u32): string {
  return unchecked(NAMES[index]);
}

/** The name's place in `NAMES`, whatever its case, or `ORDINARY`. */
function findName(start: usize, end: usize): u32 {
  for (let index: u32 = 0; index < ORDINARY; index++) {
    const name = nameAt(index);
    let same = 0;
    if (<usize>name.length != end - start) continue;
    while (same < name.length && (byteAt(start + same) | LOWER) == (name.charCodeAt(same) | LOWER)) same++;
    if (same == name.length) return index;
  }
  return ORDINARY;
}

/** A year, month and day with dots, dashes or slashes between, whose unknown digits are question marks. */
function isDate(start: usize, end: usize): bool {
  if (end - start != <usize>UNKNOWN_DATE.length) return false;
  for (let index = 0; index < UNKNOWN_DATE.length; index++) {
    const byte = byteAt(start + index);
    if (UNKNOWN_DATE.charCodeAt(index) == DOT ? byte - DASH > 2 : !isDigit(byte) && byte != ascii('?')) return false;
  }
  return true;
}

/** Makes room for a tag that is made from `bytes` of input, and starts its name with `name`. */
function openTag(rank: u32, name: string, bytes: usize): Tag {
  list.reserve(TAG_BYTES);
  texts.reserve(32 + bytes * UTF8_BYTES);
  const tag = changetype<Tag>(list.take(TAG_BYTES));
  tag.rank = rank < FEN ? rank : ORDINARY;
  tag.start = texts.used;
  texts.next = writeAscii(texts.next, name);
  tag.nameEnd = texts.used;
  filled |= 1 << rank;
  return tag;
}

function addConstantTag(name: u32, value: string): void {
  const tag = openTag(name, nameAt(name), value.length);
  texts.next = writeAscii(texts.next, value);
  tag.end = texts.used;
}

/** A name has only letters, digits and underscores, and starts with a letter. `number` stands in for one without any. */
function writeName(name: usize, at: usize, end: usize, number: u32): usize {
  while (at < end && !isNameByte(byteAt(at))) at++;
  while (end > at && !isNameByte(byteAt(end - 1))) end--;
  let out = isLetter(peek(at, end)) ? name : writeAscii(name, 'Field');
  if (at == end) return writeNumber(out, number);
  for (; at < end; at++) {
    if (isNameByte(byteAt(at))) out = writeByte(out, byteAt(at));
    else if (isNameByte(byteAt(at - 1))) out = writeByte(out, UNDERSCORE);
  }
  return out;
}

/** A string has no line breaks or other control codes. With `isEscaped`, the text is from a string itself. */
function writeString(out: usize, at: usize, end: usize, isEscaped: bool): usize {
  while (true) {
    const start = at;
    while (at < end && byteAt(at) >= SPACE && byteAt(at) != QUOTE && byteAt(at) != BACKSLASH) at++;
    out = isEscaped ? writeLegacyText(out, start, at) : writeUtf8(out, start, at, false);
    if (at == end) return out;
    let byte = byteAt(at++);
    if (isEscaped && byte == BACKSLASH && (peek(at, end) == QUOTE || peek(at, end) == BACKSLASH)) byte = byteAt(at++);
    if (byte >= SPACE) out = writeByte(writeByte(out, BACKSLASH), byte);
    else if (byte != CR || peek(at, end) != LF) out = writeByte(out, SPACE);
  }
}

/** A value that cannot have the meaning of its name, or that comes second, gets `input_` before that name. */
function addTag(nameStart: usize, nameEnd: usize, start: usize, end: usize, number: u32, isFromTag: bool): void {
  texts.reserve(32 + nameEnd - nameStart);
  const name = findName(texts.next, writeName(texts.next, nameStart, nameEnd, number));
  if (start == end || (name == RESULT && takeResult(start, end))) return;
  // The tags that say how the game starts are written anew.
  if (isFromTag && name >= FEN && name != ORDINARY) return;
  const isInRoster = name < RESULT && !((filled >> name) & 1) && (name != DATE || isDate(start, end));
  const prefix = isInRoster ? nameAt(name) : name == ORDINARY ? '' : 'input_';
  const tag = openTag(isInRoster ? name : ORDINARY, prefix, nameEnd - nameStart + end - start);
  if (!isInRoster) texts.next = writeName(texts.next, nameStart, nameEnd, number);
  tag.nameEnd = texts.used;
  const value = texts.next;
  texts.next = writeString(value, start, end, isFromTag);
  tag.end = texts.used;
  if (tag.rank != DATE) return;
  writeByte(value + 4, DOT);
  writeByte(value + 7, DOT);
}

export function addFieldTag(record: Record, index: u32, nameStart: usize, nameEnd: usize): void {
  const field = record.field(index);
  addTag(nameStart, nameEnd, field.trimmedStart, field.trimmedEnd, index + 1, false);
}

/** Adds the well-formed tag pairs of a tag section. */
export function addTagPairs(at: usize, end: usize): void {
  while ((at = skipBlanks(at, end)) < end) {
    const opening = findOpeningQuote(at, end);
    const closing = opening ? findClosingQuote(opening, end) : 0;
    if (closing) {
      const value = skipBlanks(opening + 1, closing);
      addTag(at, opening, value, trimEnd(value, closing), 0, true);
      at = skipSpaces(closing + 1, end) + 1;
    } else {
      at = byteAt(at) == OPEN_BRACE ? findClosingBrace(at, end) + 1 : findLineEndBefore(at, end);
    }
  }
}

export function addVariantTag(isChess960: bool): void {
  const variant = isChess960 ? 'Chess960' : dialect.variantTag;
  if (variant.length) addConstantTag(VARIANT, variant);
}

export function addFenTags(start: usize, end: usize): void {
  addConstantTag(SET_UP, '1');
  const tag = openTag(FEN, nameAt(FEN), end - start);
  texts.next = copyBytes(texts.next, start, end);
  tag.end = texts.used;
}

function tagAt(index: usize): Tag {
  return changetype<Tag>(list.start + index * TAG_BYTES);
}

function copyTag(to: Tag, from: Tag): void {
  v128.store(changetype<usize>(to), v128.load(changetype<usize>(from)));
}

function compareNames(left: Tag, right: Tag): i32 {
  if (left.rank != right.rank) return left.rank - right.rank;
  const leftLength = left.nameEnd - left.start;
  const rightLength = right.nameEnd - right.start;
  const order = memory.compare(texts.start + left.start, texts.start + right.start, min(leftLength, rightLength));
  return order ? order : <i32>(leftLength - rightLength);
}

/** Shell's sort, since a JSON record may have very many members. Tags of one name keep their order. */
function sortTags(count: usize): void {
  for (let gap = count; gap > 1;) {
    gap = max<usize>((gap * 5) / 11, 1);
    for (let index = gap; index < count; index++) {
      copyTag(spare, tagAt(index));
      let at = index;
      for (; at >= gap; at -= gap) {
        const before = tagAt(at - gap);
        const order = compareNames(before, spare);
        if (order ? order < 0 : before.start < spare.start) break;
        copyTag(tagAt(at), before);
      }
      copyTag(tagAt(at), spare);
    }
  }
}

/** From the second on, `copy` is added to the name. */
function appendTag(tag: Tag, copy: u32): void {
  const text = texts.start;
  output.reserve(32 + tag.end - tag.start);
  let out = copyBytes(writeByte(output.next, OPEN_BRACKET), text + tag.start, text + tag.nameEnd);
  if (copy > 1) out = writeNumber(writeByte(out, UNDERSCORE), copy);
  output.next = writeAscii(copyBytes(writeAscii(out, ' "'), text + tag.nameEnd, text + tag.end), '"]\n');
}

/** Completes the roster, and writes the tag section. */
export function appendTags(): void {
  for (let name: u32 = 0; name <= RESULT; name++)
    if (!((filled >> name) & 1))
      addConstantTag(name, name == RESULT ? resultText() : name == DATE ? UNKNOWN_DATE : '?');
  const count = list.used / TAG_BYTES;
  sortTags(count);
  for (let index: usize = 0, copy: u32 = 0; index < count; index++) {
    copy = index && !compareNames(tagAt(index - 1), tagAt(index)) ? copy + 1 : 1;
    appendTag(tagAt(index), copy);
  }
  append('\n');
}
