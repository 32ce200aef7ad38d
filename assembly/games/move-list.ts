// The parsed moves that check.ts leaves for replay.ts.

import { BLOCK_SIZE } from '../core/block';
import { Ply, PLY_BYTES } from '../core/ply';
import { Row } from '../core/row';
import { Game, GAME_BYTES } from './game';

const HEAD_BYTES: usize = 16;


@unmanaged
export class MoveList {
  /** An array of `moveCount + 1` plies; or 0 for a record that is bad or has no game. */
  plies: usize;
  moveCount: u32;
  /** The first position's side to move, plus twice its move number. */
  firstTurn: u32;

  /** The ply and the squares that the replay has reached. */
  @inline get game(): Game {
    return changetype<Game>(changetype<usize>(this) + HEAD_BYTES);
  }


  @inline moveNumberAt(ply: u32): u32 {
    return (this.firstTurn + ply) >> 1;
  }


  @inline plyAt(index: u32): Ply {
    return changetype<Ply>(this.plies + index * PLY_BYTES);
  }
}

const MOVE_LISTS = memory.data(<i32>(BLOCK_SIZE * (HEAD_BYTES + GAME_BYTES)), 16);

/** Takes a record, or one of its rows. */
export function moveListOf(row: Row): MoveList {
  return changetype<MoveList>(MOVE_LISTS + row.recordIndex * (HEAD_BYTES + GAME_BYTES));
}
