// The sums behind the report. The host reads and clears them.

import { MAX_HEAT_SIDE, SAFE_BINS, Sums } from '../abi';
import { rowAt } from '../core/block';
import { Board } from '../core/board';
import { addBitsToBytes, byteAt } from '../core/bytes';
import { plan } from '../core/plan';
import { Analysis } from '../core/row';
import { maskBits } from './cells';

export const SUMS = memory.data(Sums.End * 4, 16);

const HEAT_SQUARES: usize = MAX_HEAT_SIDE * MAX_HEAT_SIDE;
/** The two heat maps of one block, whose sums fit a byte. */
const BLOCK_HEAT = memory.data(<i32>(2 * HEAT_SQUARES), 16);

function increase(slot: usize, amount: u32): void {
  store<u32>(SUMS + slot * 4, load<u32>(SUMS + slot * 4) + amount);
}


@inline
function addHeat(heat: usize, bits: usize, area: u32): void {
  for (let square: u32 = 0; square < area; square += 16) addBitsToBytes(heat + square, load<u16>(bits + (square >> 3)));
}

/** Each square of the heat map takes the board's square that is under its middle. */
function addRescaledHeat(board: Board, bits: usize): void {
  increase(Sums.Rescaled, 1);
  for (let rank: u32 = 0; rank < plan.heatHeight; rank++) {
    const first = (((2 * rank + 1) * board.height) / (2 * plan.heatHeight)) * board.width;
    for (let file: u32 = 0; file < plan.heatWidth; file++) {
      const square = first + ((2 * file + 1) * board.width) / (2 * plan.heatWidth);
      increase(Sums.WhiteHeat + rank * plan.heatWidth + file, (byteAt(bits + (square >> 3)) >> (square & 7)) & 1);
    }
  }
}

export function addToSums(count: u32): void {
  const area = plan.heatWidth * plan.heatHeight;
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (row.fault) continue;
    const board = row.board;
    const white = maskBits(changetype<usize>(row) + offsetof<Analysis>('whiteAttacks'));
    increase(Sums.SafeBins + min<u32>(row.safe >> plan.safeShift, SAFE_BINS - 1), 1);
    if (board.width == plan.heatWidth && board.height == plan.heatHeight) addHeat(BLOCK_HEAT, white, area);
    else addRescaledHeat(board, white);
    if (!plan.isGame) continue;
    increase(Sums.Flaws + row.flaw, 1);
    addHeat(BLOCK_HEAT + HEAT_SQUARES, changetype<usize>(row) + offsetof<Analysis>('blackAttacks'), area);
  }
  for (let square: usize = 0; square < area; square++) {
    increase(Sums.WhiteHeat + square, load<u8>(BLOCK_HEAT + square));
    increase(Sums.BlackHeat + square, load<u8>(BLOCK_HEAT + HEAT_SQUARES + square));
  }
  memory.fill(BLOCK_HEAT, 0, 2 * HEAT_SQUARES);
}
