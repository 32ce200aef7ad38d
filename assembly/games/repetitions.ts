// The `repetitions` column, which is counted for a whole game before its first row is made.

import { SLOT_BYTES } from '../core/block';
import { BOARD_BYTES } from '../core/board';
import { Buffer } from '../core/buffers';
import { mix } from '../core/hash';
import { DetailedRow } from '../core/row';
import { GameRules } from '../rules/rule-set';
import { MoveList } from './move-list';

/** For each ply of the game: its key, and how many plies before it have the same. */
const entries = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
const ENTRY_BYTES: usize = 12;

/** A hash table of the addresses of each key's latest entry. */
const table = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));

const scratchRow = changetype<DetailedRow>(memory.data(<i32>SLOT_BYTES, 16) + BOARD_BYTES);

/** The game must be at its start. */
export function countRepetitions<R extends GameRules>(rules: R, moveList: MoveList): void {
  const count = moveList.moveCount + 1;
  const slots: u32 = 1 << (32 - clz(count + (count >> 1)));
  entries.clear();
  entries.reserve(count * ENTRY_BYTES);
  table.reserve(slots * 4);
  memory.fill(table.start, 0, slots * 4);

  const board = scratchRow.board;
  board.copyFrom(moveList.game.board);
  rules.loadGame(board);
  for (let ply: u32 = 0; ply < count; ply++) {
    if (ply) rules.playMove(board, moveList.plyAt(ply - 1).move);
    const key = mix(rules.hashPosition(scratchRow), board.side);
    let slot = (<u32>key) & (slots - 1);
    let latest: usize;
    while ((latest = load<usize>(table.start + slot * 4)) && load<u64>(latest) != key) slot = (slot + 1) & (slots - 1);
    const entry = entries.take(ENTRY_BYTES);
    store<u64>(entry, key);
    store<u32>(entry, latest ? load<u32>(latest, 8) + 1 : 0, 8);
    store<usize>(table.start + slot * 4, entry);
  }
}

/** For the game that was counted last. */
export function repetitionsAt(ply: u32): u32 {
  return load<u32>(entries.start + ply * ENTRY_BYTES, 8);
}
