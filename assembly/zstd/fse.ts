// The decoding tables of Finite State Entropy. A state is the address of its entry.

import { highestBit } from './bits';
import { check } from './check';
import { FSE_ENTRY_BYTES, MAX_FSE_LOG } from './frame';

const MAX_SYMBOLS = 64;


@unmanaged
export class State {
  /** The symbol's value is this and some extra bits from the stream. */
  base: u32;
  extraMask: u32;
  /** The next state is this and some entries more, by further bits. */
  firstNext: usize;
  nextMask: u16;
  extraBits: u8;
  nextBits: u8;


  @inline next(bits: u64): State {
    return stateAt(this.firstNext, (<u32>bits) & this.nextMask);
  }
}


@inline
export function stateAt(table: usize, index: u32): State {
  return changetype<State>(table + index * FSE_ENTRY_BYTES);
}

/** How many states each symbol has, as an i16. A count of -1 stands for one state, and a share of less than one. */
export const COUNTS = memory.data(2 * MAX_SYMBOLS, 2);

/** The logarithm of the size of the table that is described at `at`. */
export function describedLog(at: usize): u32 {
  return 5 + (load<u8>(at) & 15);
}

function forwardBitsAt(position: u32, count: u32): u32 {
  return (load<u32>(position >> 3) >> (position & 7)) & ((1 << count) - 1);
}

/** Reads a table's description into `COUNTS`, and returns its end. */
export function readCounts(start: usize, end: usize, symbolCount: u32, maxLog: u32): usize {
  check(describedLog(start) <= maxLog);
  memory.fill(COUNTS, 0, 2 * MAX_SYMBOLS);
  let position = <u32>start * 8 + 4;
  for (let symbol: u32 = 0, left: u32 = 1 << describedLog(start); left; symbol++) {
    check(symbol < symbolCount);
    // The value is at most `left + 1`, and the smallest values take a bit less than the others.
    const shortBits = highestBit(left + 1);
    const shortValues: u32 = (2 << shortBits) - (left + 2);
    let value = forwardBitsAt(position, shortBits);
    if (value >= shortValues) {
      value = forwardBitsAt(position++, shortBits + 1);
      if (value >> shortBits) value -= shortValues;
    }
    position += shortBits;
    store<i16>(COUNTS + 2 * symbol, value - 1);
    left -= value ? value - 1 : 1;
    for (let moreZeros: u32 = value == 1 ? 3 : 0; moreZeros == 3 && symbol < symbolCount; position += 2)
      symbol += moreZeros = forwardBitsAt(position, 2);
  }
  check(position <= <u32>end * 8);
  return (position + 7) >> 3;
}

const SYMBOL_OF_STATE = memory.data(1 << MAX_FSE_LOG);
const BASES = memory.data(4 * MAX_SYMBOLS, 4);

/** Shares out the states among the symbols, and changes each count of -1 to 1. */
function spreadSymbols(size: u32, symbolCount: u32): void {
  let firstRare = size;
  for (let symbol: u32 = 0; symbol < symbolCount; symbol++)
    if (load<i16>(COUNTS + 2 * symbol) < 0) store<u8>(SYMBOL_OF_STATE + --firstRare, symbol);
  for (let symbol: u32 = 0, index: u32 = 0; symbol < symbolCount; symbol++) {
    const count = <i32>load<i16>(COUNTS + 2 * symbol);
    store<i16>(COUNTS + 2 * symbol, abs(count));
    for (let left = count; left > 0; left--) {
      store<u8>(SYMBOL_OF_STATE + index, symbol);
      do index = (index + (size >> 1) + (size >> 3) + 3) & (size - 1);
      while (index >= firstRare);
    }
  }
}

/**
 * Builds a table from `COUNTS`. `extraBits` has a byte for each symbol. The values start at `base`, and each symbol's
 * follow those of the symbol before.
 */
export function buildTable(table: usize, log: u32, symbolCount: u32, extraBits: usize, base: u32): void {
  const size: u32 = 1 << log;
  spreadSymbols(size, symbolCount);
  for (let symbol: u32 = 0; symbol < symbolCount; symbol++) {
    store<u32>(BASES + 4 * symbol, base);
    base += 1 << (<u32>load<u8>(extraBits + symbol));
  }
  for (let index: u32 = 0; index < size; index++) {
    const symbol = <u32>load<u8>(SYMBOL_OF_STATE + index);
    const rank = <u32>load<u16>(COUNTS + 2 * symbol);
    store<u16>(COUNTS + 2 * symbol, rank + 1);
    const nextBits = log - highestBit(rank);
    const state = stateAt(table, index);
    state.base = load<u32>(BASES + 4 * symbol);
    state.extraBits = load<u8>(extraBits + symbol);
    state.extraMask = (1 << (<u32>state.extraBits)) - 1;
    state.firstNext = changetype<usize>(stateAt(table, (rank << nextBits) - size));
    state.nextBits = <u8>nextBits;
    state.nextMask = <u16>(((<u32>1) << nextBits) - 1);
  }
}
