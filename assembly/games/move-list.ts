// The parsed moves that check.ts leaves for replay.ts.

import { BLOCK_SIZE } from '../core/block';
import { Record } from '../core/record';
import { Game, GAME_BYTES } from './game';

/** A position of a game: the text that follows the move before it, and the move that is played from it. */
@unmanaged
export class Ply {
  annotationStart: usize;
  annotationEnd: usize;
  move: u32;
  /** The same move as the `move` column spells it. */
  spelled: u32;
}

export const PLY_BYTES: usize = offsetof<Ply>();

const HEAD_BYTES: usize = 16;


@unmanaged
export class MoveList {
  /** An array of `moveCount + 1` plies; or 0 for a record that is bad or has no game. */
  plies: usize;
  moveCount: u32;

  /** The position that the replay has reached. */
  @inline get game(): Game {
    return changetype<Game>(changetype<usize>(this) + HEAD_BYTES);
  }


  @inline plyAt(index: u32): Ply {
    return changetype<Ply>(this.plies + index * PLY_BYTES);
  }
}

const MOVE_LISTS = memory.data(<i32>(BLOCK_SIZE * (HEAD_BYTES + GAME_BYTES)), 16);

export function moveListOf(record: Record): MoveList {
  return changetype<MoveList>(MOVE_LISTS + record.recordIndex * (HEAD_BYTES + GAME_BYTES));
}
