// Finds the text of each record's moves, and the board that they start from.

import { Moves } from '../abi';
import { recordAt } from '../core/block';
import { scratch } from '../core/buffers';
import {
  BACKSLASH,
  byteAt,
  CLOSE_BRACKET,
  DOT,
  OPEN_BRACE,
  OPEN_BRACKET,
  writeByte,
  SEMICOLON,
  SPACE,
  writeAscii,
} from '../core/bytes';
import { plan } from '../core/plan';
import { Field, Record } from '../core/record';
import { contains, findLineEndBefore, isBlank, isDigit, isLetter, peek, skipBlanks, trimEnd } from '../core/scan';
import { lowestRow } from '../core/step';
import { skipWord } from '../notation/characters';
import { dialect } from '../notation/dialect';
import { skipPass } from '../notation/parsed-move';
import { unescape } from './json/strings';
import { isTagPair } from './pgn/tag-pairs';
import { readTags } from './pgn/tags';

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

/** A field holds moves as text, as a list in brackets, or as a whole game with its tags. */
function setMoves(record: Record, start: usize, end: usize): void {
  start = skipBlanks(start, end);
  end = trimEnd(start, end);
  if (isTagPair(start, end)) {
    record.setBoardText(start, start);
    start = readTags(record, start, start, end, false);
  } else if (isList(start, end)) {
    start++;
    end--;
    if (contains(start, end, BACKSLASH)) {
      start = unescape(start, end);
      end = scratch.next;
    }
  } else if (isSemicolonSeparated(start, end)) {
    const copy = scratch.take(end - start);
    for (let at = start; at < end; at++) writeByte(copy + (at - start), byteAt(at) == SEMICOLON ? SPACE : byteAt(at));
    start = copy;
    end = scratch.next;
  }
  record.movesStart = start;
  record.movesEnd = end;
}

function setMovesOfField(record: Record, field: Field): void {
  if (!field.quoteBytes) return setMoves(record, field.start, field.end);
  if (!contains(field.start, field.end, BACKSLASH)) return setMoves(record, field.start + 1, field.end - 1);
  const text = unescape(field.start + 1, field.end - 1);
  setMoves(record, text, scratch.next);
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
    } else if (plan.moves == Moves.InField) {
      setMovesOfField(record, record.field(plan.movesField));
      // An empty board beside the moves is a fault.
      if (record.boardStart == start) continue;
    }
    if (record.boardStart == record.boardEnd && !record.fault) record.setBoardText(usualStart, usualEnd);
  }
}

/** Such as `e2e4` and `H2-E2`. */
function isCoordinateMove(at: usize, end: usize): bool {
  const target = at + 2 + <usize>!isLetter(peek(at + 2, end));
  return (
    isLetter(peek(at, end)) &&
    isDigit(peek(at + 1, end)) &&
    isLetter(peek(target, end)) &&
    isDigit(peek(target + 1, end))
  );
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
