// The table of rows that the host is told about: bad records, and for the report the first boards of each flaw.

import { Fault, FLAW_COUNT, Input, isMoveFault, MAX_EXAMPLES, Option } from '../abi';
import { BLOCK_SIZE, detailedRowAt, recordOf } from '../core/block';
import { input } from '../core/buffers';
import { byteAt, CR, writeByte } from '../core/bytes';
import { countLines } from '../core/lines';
import { plan } from '../core/plan';
import { DROPPED, Record } from '../core/record';
import { GameRow, Row } from '../core/row';
import { lowestRow } from '../core/step';
import { tally } from '../core/tally';
import { cellLengthAt } from '../input/cells';
import { cursor } from '../input/cursor';
import { numbering } from '../output/cells';
import { RuleSet } from '../rules/rule-set';

/** A bad record or, without a fault, a board whose flaw is in `found`. */
@unmanaged
export class Reject {
  /** `record` and `line` count from the chunk's start. */
  record: u32;
  line: u32;
  fault: Fault;
  found: i32;
  expected: i32;
  /** The ply of a row that is one of its record's several; else -1. */
  ply: i32;
  /** The record's text. */
  start: usize;
  length: usize;
  /** A copy of the text where reading stopped, or else the board of a record that was read well. */
  excerpt: usize;
  nearLength: u32;
  boardLength: u32;
}

const MAX_REJECTS: u32 = 4096;
const NEAR_BYTES: usize = 40;
/** Room for a FEN without its counters, and for the rows of a ChessCover board up to 15 squares a side. */
const EXCERPT_BYTES: u32 = 240;
export const REJECTS = memory.data(<i32>(MAX_REJECTS * offsetof<Reject>()), 4);
const EXCERPTS = memory.data(<i32>(MAX_REJECTS * EXCERPT_BYTES));
/** For each flaw, how many more of the chunk's boards to note. */
const EXAMPLES_LEFT = memory.data(FLAW_COUNT);

/** Line breaks are counted up to here. */
let linesCountedTo: usize = 0;

export function beginRejects(): void {
  linesCountedTo = input.start;
  memory.fill(EXAMPLES_LEFT + 1, <u8>MAX_EXAMPLES, FLAW_COUNT - 1);
}

export function hasRoomForRejects(): bool {
  return tally.rejects + BLOCK_SIZE <= MAX_REJECTS;
}

export function countLinesTo(at: usize): u32 {
  if (at > linesCountedTo) {
    // The padding would make a last CR look like half of a CRLF.
    tally.lines += countLines(linesCountedTo, at) + <u32>(at == cursor.end && byteAt(at - 1) == CR);
    linesCountedTo = at;
  }
  return tally.lines;
}

/** `at` is the address in the input that gives the entry its line. */
function addEntry(row: Row, at: usize): Reject {
  const reject = changetype<Reject>(REJECTS + tally.rejects * offsetof<Reject>());
  reject.record = numbering.firstInChunk + row.recordIndex;
  reject.line = countLinesTo(at);
  reject.fault = row.fault;
  reject.expected = reject.nearLength = reject.boardLength = 0;
  reject.ply = -1;
  reject.start = recordOf(row).start;
  reject.length = max(min(recordOf(row).end, cursor.end), reject.start) - reject.start;
  if (plan.input == Input.Cells) reject.length = cellLengthAt(reject.start);
  reject.excerpt = EXCERPTS + tally.rejects++ * EXCERPT_BYTES;
  return reject;
}

function addBadRecord(row: Row, record: Record): void {
  // A fault in unescaped or rearranged text has no address in the input, so its record's is used.
  const isInInput = record.faultAt - record.start <= record.end - record.start;
  const at = isInInput ? record.faultAt : record.start;
  const isInMoves = isMoveFault(record.fault);
  const isInTag = record.fault == Fault.UnsupportedVariant;
  const near = isInMoves || isInTag ? record.faultAt : at;
  const nearEnd = isInTag ? near + <usize>record.found : isInMoves ? record.movesEnd : record.end;
  const reject = addEntry(row, at);
  reject.found = record.found;
  reject.expected = record.expected;
  reject.nearLength = <u32>min(nearEnd - near, NEAR_BYTES);
  memory.copy(reject.excerpt, near, reject.nearLength);
}

function addBoard<R extends RuleSet>(rules: R, row: GameRow, found: u32): void {
  const reject = addEntry(row, recordOf(row).start);
  reject.found = found;
  reject.boardLength = <u32>(rules.writeBoard(reject.excerpt, row.board, EXCERPT_BYTES) - reject.excerpt);
  if (plan.firstPly != plan.lastPly && row.plies) reject.ply = row.ply;
}

/** Every bad record has a row, so they and the refused rows are noted in the input's order. */
export function noteRejects<R extends RuleSet>(rules: R, rows: u64): void {
  const notesFlaws = plan.has(Option.Report) && plan.isGame;
  for (; rows; rows &= rows - 1) {
    const row = detailedRowAt(lowestRow(rows));
    if (row.fault == Fault.Refused) {
      addBoard(rules, row, row.refusedBy);
    } else if (row.fault) {
      if (row.fault != DROPPED) addBadRecord(row, recordOf(row));
    } else if (notesFlaws && byteAt(EXAMPLES_LEFT + row.flaw)) {
      writeByte(EXAMPLES_LEFT + row.flaw, byteAt(EXAMPLES_LEFT + row.flaw) - 1);
      addBoard(rules, row, row.flaw);
    }
  }
}
