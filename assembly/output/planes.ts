// The data of a NumPy array: for each board, a byte for each square of each plane.

import { Plane, Rules } from '../abi';
import { rowAt } from '../core/block';
import { BLACK_PIECE, Board, kindLetters } from '../core/board';
import { copyBytes, matches } from '../core/bytes';
import { upperCase } from '../core/cover-letters';
import { plan } from '../core/plan';
import { Row } from '../core/row';
import { areaOf } from './cells';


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

export function putPlanes(out: usize, row: Row): usize {
  const area = areaOf(row);
  const counts = row.counts;
  const countBytes = area * sideCount();
  for (let index: u32 = 0; index < plan.planeCount; index++) {
    if (planeAt(index) == Plane.Counts) {
      out = copyBytes(out, counts, counts + countBytes);
    } else if (planeAt(index) == Plane.Attacks) {
      for (let offset: u32 = 0; offset < countBytes; offset += 16)
        v128.store(out + offset, asOnes(v128.load(counts + offset)));
      out += countBytes;
    } else if (planeAt(index) == Plane.Pieces) {
      out = plan.rules == Rules.ChessCover ? putCoverPieces(out, row.board) : putPieces(out, row.board, area);
    } else {
      unreachable();
    }
  }
  return out;
}

function putUnknownPlanes(out: usize): usize {
  const bytes = plan.layerCount * plan.width * plan.height;
  memory.fill(out, 255, bytes);
  return out + bytes;
}

export function writePlanes(out: usize, count: u32): usize {
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (row.isWritten) out = row.fault ? putUnknownPlanes(out) : putPlanes(out, row);
  }
  return out;
}
