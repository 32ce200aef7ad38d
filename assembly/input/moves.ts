// Finds the text of each record's moves, and the board that they start from.

import { Moves, Warning } from '../abi';
import { recordAt } from '../core/block';
import { scratch } from '../core/buffers';
import {
  BACKSLASH,
  byteAt,
  CLOSE_BRACKET,
  DOT,
  OPEN_BRACE,
  OPEN_BRACKET,
  SEMICOLON,
  SPACE,
  writeAscii,
  writeByte,
  ZERO,
} from '../core/bytes';
import { plan } from '../core/plan';
import { Field, FieldKind, Record } from '../core/record';
import { contains, findLineEndBefore, isBlank, isDigit, isLetter, peek, skipBlanks, trimEnd } from '../core/scan';
import { lowestRow } from '../core/step';
import { warn } from '../core/tally';
import { skipWord } from '../notation/characters';
import { dialect } from '../notation/dialect';
import { startsWithFirstMove } from '../notation/likely-moves';
import { skipPass } from '../notation/parsed-move';
import { setJsonBoard } from './json/fields';
import { unescape } from './json/strings';
import { findGameEnd } from './pgn/bounds';
import { trimResult } from './pgn/result';
import { isTagPair } from './pgn/tag-pairs';
import { applyVariantTag, readTags, tags } from './pgn/tags';
import { readVariantField } from './pgn/variants';

/** Whether the text is a list of moves. A list of JSON objects is not, though it would parse as comments. */
function isList(start: usize, end: usize): bool {
  if (end - start < 2 || byteAt(start) != OPEN_BRACKET || byteAt(end - 1) != CLOSE_BRACKET) return false;
  return byteAt(skipBlanks(start + 1, end)) != OPEN_BRACE;
}

/** Such as `e4;e5;Nf3`, which PGN would take for one move and a comment. */
function isSemicolonSeparated(start: usize, end: usize): bool {
  let at = start;
  while (byteAt(at) != SEMICOLON && byteAt(at) != DOT && peek(at, end) > SPACE) at++;
  return at > start && peek(at, end) == SEMICOLON && findLineEndBefore(at, end) == end;
}

/** A field holds one game. Returns where it ends. `firstName` is 0 if it has no tags. */
function findEndInField(start: usize, end: usize, firstName: usize): usize {
  const next = findGameEnd(start, start, end, firstName);
  if (next < end) warn(Warning.SecondGame);
  return next;
}

/** A field holds moves as text, as a list in brackets, or as a whole game with its tags. Returns whether it has tags. */
function setMoves(record: Record, start: usize, end: usize): bool {
  start = skipBlanks(start, end);
  end = trimEnd(start, end);
  const hasTags = byteAt(start) == OPEN_BRACKET && isTagPair(start, end);
  const tagsStart = start;
  if (hasTags) {
    record.setBoardText(start, start);
    start = readTags(record, start, start, end, false);
    applyVariantTag(record);
    end = findEndInField(start, end, tags.firstName);
  } else if (isList(start, end)) {
    start++;
    end--;
    if (contains(start, end, BACKSLASH)) {
      start = unescape(start, end);
      end = scratch.next;
    }
  } else if (contains(start, end, SEMICOLON) && isSemicolonSeparated(start, end)) {
    const copy = scratch.take(end - start);
    for (let at = start; at < end; at++) writeByte(copy + (at - start), byteAt(at) == SEMICOLON ? SPACE : byteAt(at));
    start = copy;
    end = scratch.next;
  } else {
    // Transcripts for language models have a semicolon before each game.
    if (peek(start, end) == SEMICOLON && startsWithFirstMove(skipBlanks(start + 1, end), end)) start++;
    end = findEndInField(start, end, 0);
  }
  record.tagsStart = hasTags ? tagsStart : start;
  record.movesStart = start;
  record.movesEnd = end;
  if (hasTags) trimResult(record);
  return hasTags;
}

function setMovesOfField(record: Record, field: Field): bool {
  if (!field.quoteBytes) return setMoves(record, field.start, field.end);
  if (!contains(field.start, field.end, BACKSLASH)) return setMoves(record, field.start + 1, field.end - 1);
  const text = unescape(field.start + 1, field.end - 1);
  return setMoves(record, text, scratch.next);
}


@inline
function lacksBoard(record: Record): bool {
  return skipBlanks(record.boardStart, record.boardEnd) == record.boardEnd;
}

function readGameFields(record: Record): void {
  for (let at = plan.startFields.start; at < plan.startFields.end && lacksBoard(record); at += 4) {
    const field = record.field(load<u32>(at));
    if (field.kind == FieldKind.Json) setJsonBoard(record, field.start, field.end, true);
    else if (field.kind == FieldKind.Text) record.setBoardText(field.start, field.end);
  }
  if (lacksBoard(record)) record.boardEnd = record.boardStart;
  for (let at = plan.variantFields.start; at < plan.variantFields.end; at += 4)
    readVariantField(record, record.field(load<u32>(at)));
}

/** Runs before the boards are parsed. A game without a board of its own gets the start position. */
export function findMovesAndStarts(count: u32): void {
  const usualStart = scratch.next;
  const usualEnd = (scratch.next = writeAscii(usualStart, dialect.startFen));
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const start = record.boardStart;
    const end = record.boardEnd;
    if (plan.moves == Moves.InPlaceOfBoard) record.setBoardText(start, start);
    if (record.fault) continue;
    if (plan.moves == Moves.InPlaceOfBoard) {
      setMoves(record, start, end);
    } else if (plan.moves == Moves.InField && !setMovesOfField(record, record.field(plan.movesField))) {
      // An empty board without moves is a fault.
      if (lacksBoard(record) && skipBlanks(record.movesStart, record.movesEnd) == record.movesEnd) continue;
    }
    readGameFields(record);
    if (record.boardStart == record.boardEnd && !record.fault) record.setBoardText(usualStart, usualEnd);
  }
}

/** The end of a letter and a rank's digits, or 0. */
function skipSquare(at: usize, end: usize): usize {
  return isLetter(peek(at, end)) && isDigit(peek(at + 1, end)) ? at + 2 + <usize>(peek(at + 2, end) == ZERO) : 0;
}

/** Such as `e2e4`, `H2-E2` and `h10g8`. */
function isCoordinateMove(at: usize, end: usize): bool {
  const joint = skipSquare(at, end);
  return joint != 0 && skipSquare(joint + <usize>!isLetter(peek(joint, end)), end) != 0;
}

/** The start of the moves, if the text after a FEN is the word `moves` and a move; else 0. */
export function findMovesInComment(record: Record): usize {
  const end = record.commentEnd;
  const keywordEnd = plan.moves == Moves.AfterFen ? skipWord(record.commentStart, end, 'moves') : 0;
  if (!keywordEnd || !isBlank(peek(keywordEnd, end))) return 0;
  const start = skipBlanks(keywordEnd, end);
  return isCoordinateMove(start, end) || skipPass(start, end) ? start : 0;
}

/** Runs after the boards are parsed. Returns a bit for each of those FENs whose line continues with moves. */
export function findMovesAfterFens(unusualFens: u64): u64 {
  let games: u64 = 0;
  for (let rest = unusualFens; rest; rest &= rest - 1) {
    const index = lowestRow(rest);
    const record = recordAt(index);
    if (record.fault || !(record.movesStart = findMovesInComment(record))) continue;
    record.movesEnd = record.commentEnd;
    games |= (<u64>1) << index;
  }
  return games;
}
