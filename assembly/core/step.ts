import { Needs, Op } from '../abi';
import { Cell } from './cell';

/** One instruction of the compiled expressions, with its values for the block of rows. */
@unmanaged
export class Step {
  /** Sets of rows: those that the step has run on, those where it is true, and those that its caller waits for. */
  doneRows: u64;
  trueRows: u64;
  wantedRows: u64;
  caller: Step | null;

  op: Op;
  /** A row that lacks this has the empty value: NaN, no text, or false. */
  needs: Needs;
  /** Bits of `Order`. */
  orders: u32;
  /** The operands. A missing operand points to the step itself. */
  first: Step;
  second: Step;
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

export function lowestRow(rows: u64): u32 {
  return <u32>ctz(rows);
}
