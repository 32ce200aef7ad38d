// A game's tag section: its tags become fields, and `FEN` and `Variant` say how the game starts.

import { Fault } from '../../abi';
import { scratch } from '../../core/buffers';
import {
  BACKSLASH,
  byteAt,
  CLOSE_BRACE,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SEMICOLON,
  writeByte,
} from '../../core/bytes';
import { isUtf8, writeLegacyText } from '../../core/legacy-text';
import { Field, FieldKind, Record } from '../../core/record';
import {
  contains,
  findByte,
  findLineEndBefore,
  isLetter,
  isWordByte,
  peek,
  skipBlanks,
  trimEnd,
} from '../../core/scan';
import { opensLineComment, PERCENT } from '../../notation/movetext';
import { findKey } from '../keys';
import { beginsGame, findCommentEnd, followsEmptyLine } from './bounds';
import { findJoin, opensTags } from './joins';
import {
  findClosingQuote,
  findMarks,
  findQuoteOnLine,
  haveSameName,
  isNamed,
  isPlainValue,
  isTagPair,
  skipSpaces,
} from './tag-pairs';
import { acceptVariant, refuseVariant } from './variants';

/** What `readTags` has found in the last tag section. */
@unmanaged
class Tags {
  /** The first tag's name, or 0 if there are no tags. */
  firstName: usize;
  hasEvent: bool;
  /** The values of `Result` and `Variant`, or 0. */
  result: usize;
  resultEnd: usize;
  variant: usize;
  variantEnd: usize;
  /** The name of the `Variant` tag if that is malformed, or 0. */
  malformedVariant: usize;
}

export const tags = changetype<Tags>(memory.data(offsetof<Tags>(), 4));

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

/** A malformed tag is passed over, unless the game cannot do without it. */
function readMalformedTag(record: Record, name: usize, end: usize): void {
  if (isNamed(name, end, 'fen')) return record.fail(Fault.BadTag, name);
  if (!isNamed(name, end, 'variant')) return;
  tags.malformedVariant = name;
  tags.variant = name + 'variant'.length;
  tags.variantEnd = end;
}


@inline
function readTag(record: Record, name: usize, opening: usize, closing: usize, hasFields: bool): void {
  const nameEnd = trimEnd(name, opening);
  const length = nameEnd - name;
  if (length == 3 && isNamed(name, nameEnd, 'fen')) {
    record.setBoardText(skipBlanks(opening + 1, closing), closing);
  } else if (length == 6 && isNamed(name, nameEnd, 'result')) {
    tags.result = skipBlanks(opening + 1, closing);
    tags.resultEnd = trimEnd(tags.result, closing);
  } else if (length == 7 && isNamed(name, nameEnd, 'variant')) {
    tags.variant = opening + 1;
    tags.variantEnd = closing;
  }
  const field = hasFields ? findKey(name, nameEnd) : -1;
  if (field >= 0) setValue(record.field(field), opening + 1, closing);
}

/** Whether the tag at `at` is another game's. A game may have no moves at all, or be cut off among its tags. */
@inline
function repeatsTag(floor: usize, at: usize, name: usize, end: usize): bool {
  const isEvent = isNamed(name, end, 'event');
  const repeatsEvent = isEvent && tags.hasEvent;
  if (isEvent) tags.hasEvent = true;
  if (!tags.firstName) {
    tags.firstName = name;
    return false;
  }
  const repeatsFirst = byteAt(name) == byteAt(tags.firstName) && haveSameName(tags.firstName, name);
  return (repeatsFirst && followsEmptyLine(floor, at)) || ((repeatsFirst || repeatsEvent) && opensTags(at, end));
}

/** Where another game starts inside the tag at `at`, or 0. In the first tag's name, there is no name to go by. */
function findJoinInTag(at: usize, opening: usize, closing: usize, end: usize): usize {
  const bracket = findByte(at + 1, opening, OPEN_BRACKET);
  const isInFirstName = bracket < opening && at < tags.firstName;
  return isInFirstName && opensTags(bracket, end) ? bracket : findJoin(at, closing, end, tags.firstName);
}

/** Where the comments at `at`, on the line of a tag pair, end if the tags may go on after them; else 0. */
function skipCommentsAmongTags(floor: usize, at: usize, end: usize): usize {
  while (peek(at, end) == OPEN_BRACE) {
    at = findCommentEnd(floor, at, end, tags.firstName);
    if (peek(at, end) != CLOSE_BRACE) return 0;
    at = skipSpaces(at + 1, end);
  }
  const next = skipBlanks(at, end);
  return isTagPair(next, end) || opensLineComment(next) ? at : 0;
}

/** Reads the tags from `start` on into the record and `tags`, and returns where they end. A line starts at `floor`. */
export function readTags(record: Record, floor: usize, start: usize, end: usize, hasFields: bool): usize {
  tags.firstName = tags.result = tags.resultEnd = tags.variant = tags.malformedVariant = 0;
  tags.hasEvent = false;
  let tagsEnd = start;
  let followsTag = true;
  for (let at = start, next = start; at < end; at = skipBlanks(next, end)) {
    const byte = byteAt(at);
    if (byte != OPEN_BRACKET) {
      followsTag = false;
      if (byte == PERCENT || byte == SEMICOLON) {
        if (findJoin(at, (next = findLineEndBefore(at, end)), end, tags.firstName)) break;
      } else if (byte != OPEN_BRACE || at == start || at != skipSpaces(tagsEnd, end)) break;
      else if (!(next = skipCommentsAmongTags(floor, at, end))) break;
      continue;
    }
    const name = skipSpaces(at + 1, end);
    if (!isLetter(peek(name, end)) || (!followsTag && beginsGame(floor, at)) || repeatsTag(floor, at, name, end)) break;
    const marks = findMarks(name);
    const laterMarks = marks & (marks - 1);
    let opening = name + <usize>ctz(marks);
    let closing = name + <usize>ctz(laterMarks);
    let join: usize = 0;
    if (!laterMarks || !isPlainValue(opening, closing, end)) {
      opening = findQuoteOnLine(name, end);
      closing = peek(opening, end) == QUOTE ? findClosingQuote(opening, end) : 0;
      if (closing) join = findJoinInTag(at, opening, closing, end);
    }
    if ((followsTag = closing != 0 && !join)) {
      readTag(record, name, opening, closing, hasFields);
      tagsEnd = next = skipSpaces(closing + 1, end) + 1;
    } else {
      readMalformedTag(record, name, (tagsEnd = next = join ? join : findLineEndBefore(at, end)));
      if (join) break;
    }
  }
  return tagsEnd;
}

/** Applies the `Variant` tag that was read last. A malformed one will do if its letters name the rules in use. */
export function applyVariantTag(record: Record): void {
  let value = tags.variant;
  const end = tags.variantEnd;
  if (tags.malformedVariant) {
    while (value < end && !isWordByte(byteAt(value))) value++;
    if (value == end || !acceptVariant(record, value, end)) record.fail(Fault.BadTag, tags.malformedVariant, 1);
  } else if (value && !acceptVariant(record, value, end)) {
    refuseVariant(record, value, end);
  }
}
