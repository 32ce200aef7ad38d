// Dispatches on the input format.

import { hasOnlyGames, Input, Moves, Warning } from '../abi';
import { recordAt } from '../core/block';
import { scratch } from '../core/buffers';
import { copyBytes, SLASH, SPACE, writeByte } from '../core/bytes';
import { plan } from '../core/plan';
import { FieldKind, Record } from '../core/record';
import { findLineEndBefore, skipBlanks, trimEnd } from '../core/scan';
import { warn } from '../core/tally';
import { findGridCut, readGrid } from '../rules/chesscover/grid';
import { RuleSet } from '../rules/rule-set';
import { readUva } from '../rules/xiangqi/uva/cases';
import { findDamagedUvaCut, findUvaCut } from '../rules/xiangqi/uva/tokens';
import { readCells } from './cells';
import { findCsvCut } from './csv/quotes';
import { readCsv } from './csv/rows';
import { cursor } from './cursor';
import { readFenLines } from './fen/lines';
import { findJsonArrayCut, findJsonGapCut } from './json/bounds';
import { readJsonArray, readJsonLines } from './json/records';
import { findGapCut, findLineCut } from './lines';
import { findMovesAfterFens, findMovesAndStarts } from './moves';
import { checkNumbers } from './number-fields';
import { findPgnCut } from './pgn/bounds';
import { findLastGame, readPgn } from './pgn/games';

function readWholeText(): u32 {
  if (cursor.isClosed) return 0;
  recordAt(0).begin(cursor.at, cursor.end);
  cursor.at = cursor.end;
  cursor.isClosed = true;
  return 1;
}

/** Finds the next block of records, and returns how many there are: 0 only at the end of the chunk. */
export function readRecords(): u32 {
  switch (plan.input) {
    case Input.Grid:
      return readGrid();
    case Input.Uva:
      return readUva();
    case Input.Fen:
      return readFenLines();
    case Input.Csv:
      return readCsv();
    case Input.JsonLines:
      return readJsonLines();
    case Input.JsonArray:
      return readJsonArray();
    case Input.Pgn:
      return readPgn();
    case Input.Cells:
      return readCells();
    case Input.Board:
      return readWholeText();
    default:
      return unreachable();
  }
}

/** Parses the boards, as `RuleSet.parseBoards` does. The readers of `grid` and `uva` have done so already. */
function parseBoards<R extends RuleSet>(rules: R, count: u32): u64 {
  if (plan.input == Input.Grid || plan.input == Input.Uva) return 0;
  const unusualFens = rules.parseBoards(count);
  if (plan.hasNumberCells) checkNumbers(count);
  return unusualFens;
}

function warnOfShadowedFields(record: Record): void {
  for (let field = plan.fieldCount - plan.shadowedCount; field < plan.fieldCount && !record.fault; field++)
    if (record.field(field).kind != FieldKind.Absent) warn(Warning.LateField);
}

/** Parses the boards, and returns a bit for each record that has moves to play from its board. */
export function parseRecords<R extends RuleSet>(rules: R, count: u32): u64 {
  for (let index: u32 = 0; index < count && plan.shadowedCount; index++) warnOfShadowedFields(recordAt(index));
  const areAllGames = hasOnlyGames(plan.moves);
  if (areAllGames) findMovesAndStarts(count);
  const unusualFens = parseBoards(rules, count);
  return areAllGames ? u64.MAX_VALUE : plan.moves == Moves.AfterFen ? findMovesAfterFens(unusualFens) : 0;
}

/** Puts the text of a board that could not be read on one line. */
export function flattenBoardText(record: Record): void {
  const separator = plan.input == Input.Grid ? SLASH : SPACE;
  const end = trimEnd(record.boardStart, record.boardEnd);
  let out = scratch.next;
  for (let at = skipBlanks(record.boardStart, end); at < end;) {
    const lineEnd = findLineEndBefore(at, end);
    out = copyBytes(out, at, trimEnd(at, lineEnd));
    at = skipBlanks(lineEnd, end);
    if (at < end) out = writeByte(out, separator);
  }
  record.setBoardText(scratch.next, out);
  scratch.next = out;
}

/**
 * The last place in a window where the input can be cut between records, or 0. CSV and JSON arrays need a
 * window that starts at a record; the other formats can be cut by looking near the window's end.
 */
export function findCut(start: usize, end: usize, startsAtRecord: bool): usize {
  switch (plan.input) {
    case Input.Grid:
      return findGridCut(start, end, startsAtRecord);
    case Input.Uva:
      return findUvaCut(start, end);
    case Input.Csv:
      return findCsvCut(start, end, plan.inputDelimiter);
    case Input.JsonArray:
      return findJsonArrayCut(start, end);
    case Input.Pgn:
      return findPgnCut(start, end, startsAtRecord);
    case Input.Fen:
    case Input.JsonLines:
      return findLineCut(start, end);
    default:
      return unreachable();
  }
}

/**
 * For a window as long as the longest record in which `findCut` shows nothing: a cut among bad records, blank lines
 * or games without tags, or 0. These cuts are kept apart because a shard ends at a cut, which must stay the same from
 * release to release.
 */
export function findFallbackCut(start: usize, end: usize): usize {
  if (plan.input == Input.Uva) return max(findDamagedUvaCut(start, end), findGapCut(start, end));
  if (plan.input == Input.Pgn) return findLastGame(start, end);
  return plan.input == Input.JsonArray ? findJsonGapCut(start, end) : 0;
}
