import { CellType, isFatalFault, MaskLayout } from '../abi';
import { recordAt, recordOf, rowAt } from '../core/block';
import { scratch } from '../core/buffers';
import { BACKSLASH, bitsOf } from '../core/bytes';
import { wordLength } from '../core/cell';
import { floatOf, isDecimal } from '../core/numbers';
import { plan } from '../core/plan';
import { DROPPED, Record } from '../core/record';
import { Row } from '../core/row';
import { contains } from '../core/scan';
import { lowestRow, Step, storeText } from '../core/step';
import { unescape } from '../input/json/strings';
import { indexOf } from '../output/cells';
import { GameRules, RuleSet } from '../rules/rule-set';

/** A field's step keeps the text of record N at this offset in its value number N. */
const RECORD_TEXT_OFFSET: usize = 8;

/** Turns an infinite number into NaN, the empty value. */
export function finiteOrEmpty(value: f64): f64 {
  return value + (value - value);
}

export function readNumbers(step: Step, rows: u64): void {
  const cell = step.cell;
  for (; rows; rows &= rows - 1) {
    const row = rowAt(lowestRow(rows));
    let value: f64;
    if (cell.type == CellType.Count) value = load<u32>(cell.address(row));
    else if (cell.type == CellType.Index) value = <f64>(<i64>indexOf(row));
    else value = load<f64>(cell.address(row));
    store<f64>(step.at(lowestRow(rows)), value);
  }
}

export function readMasks(step: Step, rows: u64): void {
  const cell = step.cell;
  const used = i64x2(-1, plan.maskLayout == MaskLayout.Bits90 && cell.type == CellType.Mask ? -1 : 0);
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    v128.store(step.at(index), v128.and(v128.load(cell.address(rowAt(index))), used));
  }
}

/** A bit for each of 32 squares whose piece is among `pieces`. */
@inline
function findPieces(pieces: v128, squares: usize): u64 {
  return (
    bitsOf(i8x16.swizzle(pieces, v128.load(squares))) | (bitsOf(i8x16.swizzle(pieces, v128.load(squares, 16))) << 16)
  );
}

export function readPieces<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  if (!(rules instanceof GameRules)) return;
  const area = rules.files * rules.ranks;
  const forWhite = step.first.values;
  const forBlack = step.second.values;
  const out = step.values;
  for (; rows; rows &= rows - 1) {
    const board = rowAt(lowestRow(rows)).board;
    const pieces = v128.load(select<usize>(forBlack, forWhite, board.side));
    const low = findPieces(pieces, board.squares) | (findPieces(pieces, board.squares + 32) << 32);
    const high = area > 64 ? findPieces(pieces, board.squares + 64) & (((<u64>1) << (area - 64)) - 1) : 0;
    v128.store(out + lowestRow(rows) * 16, i64x2(low, high));
  }
}

/** The rows of `withBoard` have no `error`, even if they have since been refused or hidden. */
export function readTexts(step: Step, rows: u64, withBoard: u64): void {
  const cell = step.cell;
  if (cell.type == CellType.Word && cell.location == offsetof<Row>('fault')) {
    for (let rest = rows & withBoard; rest; rest &= rest - 1) step.setEmpty(lowestRow(rest));
    rows &= ~withBoard;
  }
  for (; rows; rows &= rows - 1) {
    const row = rowAt(lowestRow(rows));
    const at = step.at(lowestRow(rows));
    if (cell.type == CellType.Word) storeText(at, cell.word(row), cell.word(row) + wordLength(cell.word(row)));
    else if (cell.type == CellType.File) storeText(at, plan.file.start, plan.file.end);
    else store<u64>(at, load<u64>(cell.address(row)));
  }
}

function hasFields(record: Record): bool {
  return record.fault != DROPPED && !isFatalFault(record.fault);
}

/** Runs once for a block of records, so that a string is not unescaped for each position of a game. */
export function findFieldTexts(step: Step, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const at = step.at(index) + RECORD_TEXT_OFFSET;
    storeText(at, 0, 0);
    if (!hasFields(recordAt(index))) continue;
    const field = recordAt(index).field(step.cell.location);
    const start = field.start + field.quoteBytes;
    const end = field.end - field.quoteBytes;
    if (field.quoteBytes && contains(start, end, BACKSLASH)) storeText(at, unescape(start, end), scratch.next);
    else storeText(at, start, end);
  }
}

export function readFieldTexts(step: Step, rows: u64): void {
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    store<u64>(step.at(index), load<u64>(step.at(rowAt(index).recordIndex), RECORD_TEXT_OFFSET));
  }
}

function parseFieldNumber(record: Record, field: u32): f64 {
  if (!hasFields(record)) return NaN;
  const start = record.field(field).trimmedStart;
  const end = record.field(field).trimmedEnd;
  return isDecimal(start, end) ? finiteOrEmpty(floatOf(start, end)) : NaN;
}

export function readFieldNumbers(step: Step, rows: u64): void {
  let last: Record | null = null;
  let value: f64 = 0;
  for (; rows; rows &= rows - 1) {
    const record = recordOf(rowAt(lowestRow(rows)));
    if (record != last) value = parseFieldNumber(record, step.cell.location);
    last = record;
    store<f64>(step.at(lowestRow(rows)), value);
  }
}
