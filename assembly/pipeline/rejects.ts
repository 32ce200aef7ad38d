// The table of rows that the host is told about: bad records, and for the report the first boards of each flaw.

import { EXAMPLES, Fault, FLAW_COUNT, NEAR_BYTES, Option, Reject, Rules, SHOWN_BOARD_BYTES, Tally } from '../abi';
import { BLOCK, detailedRowAt, recordOf } from '../core/block';
import { Board } from '../core/board';
import { addToTally, input, tally } from '../core/buffers';
import { byteAt, CR, put, SLASH } from '../core/bytes';
import { putPosition } from '../core/fen-text';
import { countLines } from '../core/lines';
import { plan } from '../core/plan';
import { DROPPED, Record } from '../core/record';
import { GameRow, Row } from '../core/row';
import { cursor } from '../input/cursor';
import { numbering } from '../output/cells';

const MAX_REJECTS: u32 = 4096;
export const REJECTS = memory.data(<i32>(MAX_REJECTS * Reject.Slots * 4), 4);
/** For each flaw, how many more of the chunk's boards to note. */
const EXAMPLES_LEFT = memory.data(FLAW_COUNT);

/** Line breaks are counted up to here. */
let linesCountedTo: usize = 0;

export function beginRejects(): void {
  linesCountedTo = input.start;
  memory.fill(EXAMPLES_LEFT + 1, <u8>EXAMPLES, FLAW_COUNT - 1);
}


@inline
export function hasRoomForRejects(): bool {
  return tally(Tally.Rejects) + BLOCK <= MAX_REJECTS;
}

export function countLinesTo(at: usize): u32 {
  if (at > linesCountedTo) {
    // The padding would make a last CR look like half of a CRLF.
    addToTally(Tally.Lines, countLines(linesCountedTo, at) + <u32>(at == cursor.end && byteAt(at - 1) == CR));
    linesCountedTo = at;
  }
  return tally(Tally.Lines);
}

/** `at` is the place in the input that gives its line. */
function addEntry(row: Row, at: usize): usize {
  const reject = REJECTS + tally(Tally.Rejects) * Reject.Slots * 4;
  memory.fill(reject, 0, Reject.Near * 4);
  store<u32>(reject + Reject.Record * 4, numbering.firstInChunk + row.recordIndex);
  store<u32>(reject + Reject.Line * 4, countLinesTo(at));
  store<u32>(reject + Reject.Fault * 4, row.fault);
  store<i32>(reject + Reject.Ply * 4, -1);
  store<u32>(reject + Reject.Start * 4, recordOf(row).start - input.start);
  store<u32>(reject + Reject.End * 4, recordOf(row).end - input.start);
  addToTally(Tally.Rejects, 1);
  return reject;
}

function addBadRecord(row: Row, record: Record): void {
  // A fault in unescaped or rearranged text has no place in the input but its record's.
  const isInInput = record.faultAt - record.start <= record.end - record.start;
  const at = isInInput ? record.faultAt : record.start;
  const isInMoves = record.fault >= Fault.BadMove && record.fault <= Fault.VariationTooDeep;
  const isInTag = record.fault == Fault.UnsupportedVariant;
  const near = isInMoves || isInTag ? record.faultAt : at;
  const nearEnd = isInTag ? near + <usize>record.found : isInMoves ? record.movesEnd : record.end;
  const nearLength = min<usize>(nearEnd - near, NEAR_BYTES);
  const reject = addEntry(row, at);
  store<i32>(reject + Reject.Found * 4, record.found);
  store<i32>(reject + Reject.Expected * 4, record.expected);
  store<u32>(reject + Reject.NearLength * 4, nearLength);
  memory.copy(reject + Reject.Near * 4, near, nearLength);
}

/** Writes nothing if it would not fit. */
function putCoverRows(out: usize, board: Board): usize {
  if ((board.width + 1) * board.height > <u32>SHOWN_BOARD_BYTES) return out;
  for (let rank: u32 = 0; rank < board.height; rank++) {
    memory.copy(out, board.rows + rank * board.stride, board.width);
    out = put(out + board.width, SLASH);
  }
  return out - 1;
}

function addBoard(row: GameRow, found: u32): void {
  const reject = addEntry(row, recordOf(row).start);
  const text = reject + Reject.Board * 4;
  const end = plan.rules == Rules.ChessCover ? putCoverRows(text, row.board) : putPosition(text, row.board, plan.rules);
  store<u32>(reject + Reject.Found * 4, found);
  store<u32>(reject + Reject.BoardLength * 4, end - text);
  if (plan.firstPly != plan.lastPly && row.plies) store<i32>(reject + Reject.Ply * 4, row.ply);
}

/** Every bad record has a row, so they and the refused rows are noted in the input's order. */
export function noteRejects(count: u32): void {
  const notesFlaws = plan.has(Option.Report) && plan.rules != Rules.ChessCover;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.fault == Fault.Refused) {
      addBoard(row, row.refusedBy);
    } else if (row.fault) {
      if (row.fault != DROPPED) addBadRecord(row, recordOf(row));
    } else if (notesFlaws && byteAt(EXAMPLES_LEFT + row.flaw)) {
      put(EXAMPLES_LEFT + row.flaw, byteAt(EXAMPLES_LEFT + row.flaw) - 1);
      addBoard(row, row.flaw);
    }
  }
}
