// The data of a NumPy array: for each board, a byte for each square of each plane.

import { CellType, Option, Plane } from '../abi';
import { BLOCK_SIZE, detailedRowAt } from '../core/block';
import { Board, BOARD_BYTES, WHITE } from '../core/board';
import { addBitsToBytes, asOnes, copyBytes } from '../core/bytes';
import { Cell, CELL_BYTES, needsMetBy } from '../core/cell';
import { listedMove, originOf, targetOf } from '../core/moves';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { dialect } from '../notation/dialect';
import { listSpelledMoves } from '../pipeline/legal-moves';
import { mirrorPieces } from '../pipeline/pov';
import { GameRules, RuleSet } from '../rules/rule-set';
import { areaOf, maskBits } from './cells';

/** 255 marks a bad record. */
const MAX_NUMBER: u32 = 254;

/** For each of `turnedRows`: its board, turned the other way than the row has it. */
const TURNED_BOARDS = memory.data(<i32>(BLOCK_SIZE * BOARD_BYTES), 16);
let turnedRows: u64 = 0;

/** For a plane or so, vector stores are quicker than `memory.fill`, which calls out of the module. */
function writeFilled(out: usize, value: u8, bytes: usize): usize {
  for (let offset: usize = 0; offset < bytes; offset += 16) v128.store(out + offset, i8x16.splat(value));
  return out + bytes;
}

function writeAttacked(out: usize, counts: usize, bytes: u32): usize {
  for (let offset: u32 = 0; offset < bytes; offset += 16) v128.store(out + offset, asOnes(v128.load(counts + offset)));
  return out + bytes;
}

function writeMaskPlane(out: usize, bits: usize, area: u32): usize {
  for (let square: u32 = 0; square < area; square += 16) {
    v128.store(out + square, i8x16.splat(0));
    addBitsToBytes(out + square, load<u16>(bits + (square >> 3)));
  }
  return out + area;
}

function writeLegal<R extends GameRules>(rules: R, out: usize, row: DetailedRow, area: u32, isLegal: bool): usize {
  const end = writeFilled(out, 0, area * area);
  for (let index = isLegal ? listSpelledMoves(rules, row) : 0; index--;)
    store<u8>(out + originOf(listedMove(index)) * area + targetOf(listedMove(index)), 1);
  return end;
}

/** An empty number is NaN, which becomes 0 as a negative one does. */
function numberOf(cell: Cell, row: DetailedRow): u8 {
  const address = cell.address(row);
  return cell.type == CellType.Boolean ? load<u8>(address) : <u8>min(<u32>load<f64>(address), MAX_NUMBER);
}

function turnedBoardOf(index: u32): Board {
  const board = changetype<Board>(TURNED_BOARDS + index * BOARD_BYTES);
  if ((turnedRows >> index) & 1) return board;
  turnedRows |= (<u64>1) << index;
  board.copyFrom(detailedRowAt(index).board);
  mirrorPieces(board);
  return board;
}

/** The block holds the plies before each row that is written: see pipeline/window.ts. */
function writeHistory<R extends GameRules>(rules: R, out: usize, index: u32, distance: u32, area: u32): usize {
  if (detailedRowAt(index).ply < distance) return writeFilled(out, 0, 2 * dialect.letters.length * area);
  const source = index - distance;
  // Each row is turned for its own mover, so one that the other side moves in lies the wrong way up.
  const isTurned = distance & 1 && plan.has(Option.PovMover);
  return rules.writePiecePlanes(out, isTurned ? turnedBoardOf(source) : detailedRowAt(source).board);
}


@inline
function writePlane<R extends RuleSet>(rules: R, out: usize, cell: Cell, index: u32): usize {
  const row = detailedRowAt(index);
  const area = areaOf(row);
  const hasValue = cell.isAvailable(needsMetBy(row));
  switch (cell.plane) {
    case Plane.Counts:
      return copyBytes(out, row.counts, row.counts + area * plan.sides);
    case Plane.Attacks:
      return writeAttacked(out, row.counts, area * plan.sides);
    case Plane.Pieces:
      return rules.writePiecePlanes(out, row.board);
    case Plane.Side:
      return writeFilled(out, <u8>(row.side == WHITE), area);
    case Plane.Legal:
      if (rules instanceof GameRules) return writeLegal(rules, out, row, area, hasValue);
      return unreachable();
    case Plane.Mask:
      return hasValue ? writeMaskPlane(out, maskBits(cell.address(row)), area) : writeFilled(out, 0, area);
    case Plane.Number:
      return writeFilled(out, hasValue ? numberOf(cell, row) : 0, area);
    case Plane.History:
      if (rules instanceof GameRules) return writeHistory(rules, out, index, cell.location, area);
      return unreachable();
    default:
      return unreachable();
  }
}

export function writePlanes<R extends RuleSet>(rules: R, out: usize, count: u32): usize {
  turnedRows = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (!row.isWritten) continue;
    if (row.fault) out = writeFilled(out, 255, plan.planeBytes);
    else
      for (let at = plan.planeCells; at < plan.cells; at += CELL_BYTES)
        out = writePlane(rules, out, changetype<Cell>(at), index);
  }
  return out;
}
