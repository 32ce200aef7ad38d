import { Needs, Op } from '../abi';
import { Cell } from './cell';

/** One instruction of the compiled expressions, with its values for the block of rows. */
@unmanaged
export class Step {
  /** Sets of rows: those that the step has run on, those where it is true, and those that its caller waits for. */
  doneRows: u64;
  trueRows: u64;
  wantedRows: u64;
  /** For `Op.Ever`: its values for this block's first rows, which the block before found, and for the next block's. */
  carriedRows: u64;
  rowsToCarry: u64;
  caller: Step | null;

  op: Op;
  /** A row that lacks this has the empty value: NaN, no text, or false. */
  needs: Needs;
  /** Bits of `Want`: the results that a row must have before the step runs on it. */
  wants: u32;
  /** Bits of `Order`. */
  orders: u32;
  /** For a shift: how many rows later its operand is read. */
  distance: i32;
  /** 1 if its values are numbers. */
  isNumber: u32;
  /** The operands. A missing operand points to the step itself. */
  first: Step;
  second: Step;
  third: Step;
  /** The column or field that the step reads. */
  cell: Cell;
  /** An f64, a mask, or a start and an end, for each row. A constant has one value, and a stride of 0. */
  values: usize;
  stride: usize;


  @inline markTrue(rows: u64): void {
    this.trueRows |= rows;
  }


  @inline at(index: u32): usize {
    return this.values + index * this.stride;
  }

  /** Where a step that makes a list writes its text. */
  @inline listStart(index: u32): usize {
    return this.at(index) + 16;
  }

  /** NaN, no text, no squares or `EMPTY_KEY`. */
  @inline setEmpty(index: u32): void {
    store<f64>(this.at(index), this.isNumber ? NaN : 0);
    if (this.stride > 8) store<u64>(this.at(index), 0, 8);
  }


  @inline copyValue(index: u32, from: usize): void {
    store<u64>(this.at(index), load<u64>(from));
    if (this.stride > 8) store<u64>(this.at(index), load<u64>(from, 8), 8);
  }


  @inline number(index: u32): f64 {
    return load<f64>(this.at(index));
  }


  @inline mask(index: u32): v128 {
    return v128.load(this.at(index));
  }


  @inline start(index: u32): usize {
    return load<usize>(this.at(index));
  }


  @inline end(index: u32): usize {
    return load<usize>(this.at(index), 4);
  }
}

export const STEP_BYTES: usize = offsetof<Step>();

export function storeText(at: usize, start: usize, end: usize): void {
  store<usize>(at, start);
  store<usize>(at, end, 4);
}

/** A set of rows has a bit for each, with the block's first row lowest. `count` is at least 1. */
export function firstRows(count: u32): u64 {
  return u64.MAX_VALUE >> (64 - count);
}

/** The `count` rows from `first` on. */
export function rowRange(first: u32, count: u32): u64 {
  return count ? firstRows(count) << first : 0;
}

export function lowestRow(rows: u64): u32 {
  return <u32>ctz(rows);
}

/** The number of the block's rows up to the last of these. */
export function countUpToLast(rows: u64): u32 {
  return 64 - <u32>clz(rows);
}
