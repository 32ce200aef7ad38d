// The data of a NumPy array: for each board, a byte for each square of each plane.

import { Plane } from '../abi';
import { detailedRowAt } from '../core/block';
import { WHITE } from '../core/board';
import { addBitsToBytes, asOnes, copyBytes } from '../core/bytes';
import { Cell, CELL_BYTES, needsMetBy } from '../core/cell';
import { listedMove, originOf, targetOf } from '../core/moves';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { listSpelledMoves } from '../pipeline/legal-moves';
import { GameRules, RuleSet } from '../rules/rule-set';
import { areaOf, maskBits } from './cells';

function writeFilled(out: usize, value: u8, bytes: usize): usize {
  memory.fill(out, value, bytes);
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


@inline
function writePlane<R extends RuleSet>(rules: R, out: usize, cell: Cell, row: DetailedRow): usize {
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
    default:
      return unreachable();
  }
}

export function writePlanes<R extends RuleSet>(rules: R, out: usize, count: u32): usize {
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (!row.isWritten) continue;
    if (row.fault) out = writeFilled(out, 255, plan.planeBytes);
    else
      for (let at = plan.planeCells; at < plan.cells; at += CELL_BYTES)
        out = writePlane(rules, out, changetype<Cell>(at), row);
  }
  return out;
}
