// The data of a NumPy array: for each board, a byte for each square of each plane.

import { Plane, Rules } from '../abi';
import { detailedRowAt } from '../core/block';
import { BLACK_PIECE, Board, kindLetters, WHITE } from '../core/board';
import { addBitsToBytes, copyBytes, matches } from '../core/bytes';
import { Cell, CELL_BYTES, reachOf } from '../core/cell';
import { upperCase } from '../rules/chesscover/letters';
import { originOf, targetOf } from '../core/moves';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { listedMove, listSpelledMoves } from '../pipeline/legal-moves';
import { areaOf, maskBits } from './cells';


@inline
function sideCount(): u32 {
  return plan.rules == Rules.ChessCover ? 1 : 2;
}


@inline
function planeAt(index: u32): Plane {
  return load<Plane>(plan.planes + index * 4);
}


@inline
function asOnes(bytes: v128): v128 {
  return i8x16.min_u(bytes, i8x16.splat(1));
}

function putCoverPieces(out: usize, board: Board): usize {
  const letters = kindLetters(Rules.ChessCover);
  for (let kind = 0; kind < letters.length; kind++) {
    const letter = letters.charCodeAt(kind);
    for (let rank = board.height; rank; rank--, out += board.width) {
      const text = board.rows + (rank - 1) * board.stride;
      for (let file: u32 = 0; file < board.width; file += 16) {
        v128.store(out + file, asOnes(matches(upperCase(v128.load(text + file)), letter)));
      }
    }
  }
  return out;
}

function putPieces(out: usize, board: Board, area: u32): usize {
  const kinds = <u32>kindLetters(plan.rules).length;
  for (let colour: u32 = 0; colour <= BLACK_PIECE; colour += BLACK_PIECE) {
    for (let kind: u32 = 1; kind <= kinds; kind++, out += area) {
      for (let square: u32 = 0; square < area; square += 16) {
        v128.store(out + square, asOnes(matches(v128.load(board.squares + square), kind | colour)));
      }
    }
  }
  return out;
}

function putFilled(out: usize, value: u8, bytes: usize): usize {
  memory.fill(out, value, bytes);
  return out + bytes;
}

function putAttacked(out: usize, counts: usize, bytes: u32): usize {
  for (let offset: u32 = 0; offset < bytes; offset += 16) v128.store(out + offset, asOnes(v128.load(counts + offset)));
  return out + bytes;
}

function putMaskPlane(out: usize, bits: usize, area: u32): usize {
  for (let square: u32 = 0; square < area; square += 16) {
    v128.store(out + square, i8x16.splat(0));
    addBitsToBytes(out + square, load<u16>(bits + (square >> 3)));
  }
  return out + area;
}

function putLegal(out: usize, row: DetailedRow, area: u32, isLegal: bool): usize {
  const end = putFilled(out, 0, area * area);
  for (let index = isLegal ? listSpelledMoves(row) : 0; index--;)
    store<u8>(out + originOf(listedMove(index)) * area + targetOf(listedMove(index)), 1);
  return end;
}


@inline
function putPlane(out: usize, plane: Plane, cell: Cell, row: DetailedRow): usize {
  const area = areaOf(row);
  const hasValue = cell.isWithin(reachOf(row));
  switch (plane) {
    case Plane.Counts:
      return copyBytes(out, row.counts, row.counts + area * sideCount());
    case Plane.Attacks:
      return putAttacked(out, row.counts, area * sideCount());
    case Plane.Pieces:
      return plan.rules == Rules.ChessCover ? putCoverPieces(out, row.board) : putPieces(out, row.board, area);
    case Plane.Side:
      return putFilled(out, <u8>(row.side == WHITE), area);
    case Plane.Legal:
      return putLegal(out, row, area, hasValue);
    case Plane.Mask:
      return hasValue ? putMaskPlane(out, maskBits(cell.address(row)), area) : putFilled(out, 0, area);
    default:
      return unreachable();
  }
}

function putPlanes(out: usize, row: DetailedRow): usize {
  for (let index: u32 = 0; index < plan.planeCount; index++)
    out = putPlane(out, planeAt(index), changetype<Cell>(plan.planeCells + index * CELL_BYTES), row);
  return out;
}

export function writePlanes(out: usize, count: u32): usize {
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.isWritten) out = row.fault ? putFilled(out, 255, plan.planeBytes) : putPlanes(out, row);
  }
  return out;
}
