// The search of `mates`: a plain one, which leaves a position at the first move that settles it.

import { MAX_MOVES } from '../abi';
import { Board, BOARD_BYTES } from '../core/board';
import { listedMove, listMove } from '../core/moves';
import { GameRules } from '../rules/rule-set';

/** The plies of a mate in three, but for the last, which the rule set finds by itself. */
const MAX_PLIES: u32 = 4;

/** The search pauses once it has listed this many moves, which takes some tens of milliseconds. */
const MOVES_BETWEEN_PAUSES: u32 = 1 << 20;

/** A position on the search's path. Its moves follow it, and then the board after the move that is being tried. */
@unmanaged
class Frame {
  count: u32;
  /** The move that last settled a position at this ply. It often settles the next one too, so it is tried first. */
  killer: u32;


  @inline get moves(): usize {
    return changetype<usize>(this) + 16;
  }


  @inline get child(): Board {
    return changetype<Board>(this.moves + MAX_MOVES * 4);
  }


  @inline get next(): Frame {
    return changetype<Frame>(changetype<usize>(this) + FRAME_BYTES);
  }


  @inline moveAt(index: u32): u32 {
    return load<u32>(this.moves + index * 4);
  }


  @inline setMove(index: u32, move: u32): void {
    store<u32>(this.moves + index * 4, move);
  }
}

const FRAME_BYTES: usize = 16 + MAX_MOVES * 4 + BOARD_BYTES;

const root = changetype<Frame>(memory.data(<i32>(MAX_PLIES * FRAME_BYTES), 16));


@unmanaged
class Search {
  /** Set when the search has run long, so that the core returns and the host can see a signal. */
  isPaused: bool;
  work: u32;
  /** Of the first moves from the position that is being searched: how many have been tried, and how many mate. */
  tried: u32;
  found: u32;

  resume(): void {
    this.isPaused = false;
    this.work = 0;
  }

  /** Forgets a search that paused. */
  abandon(): void {
    this.isPaused = false;
    this.tried = this.found = 0;
  }
}

export const search = changetype<Search>(memory.data(offsetof<Search>(), 4));

function listInto<R extends GameRules>(rules: R, frame: Frame, board: Board): void {
  frame.count = rules.listMoves(board);
  search.work += frame.count + 1;
  for (let index: u32 = 0; index < frame.count; index++) frame.setMove(index, listedMove(index));
}

function putKillerFirst(frame: Frame): void {
  for (let index: u32 = 1; index < frame.count; index++) {
    if (frame.moveAt(index) != frame.killer) continue;
    frame.setMove(index, frame.moveAt(0));
    frame.setMove(0, frame.killer);
  }
}

function playInto<R extends GameRules>(rules: R, frame: Frame, board: Board, move: u32): Board {
  const child = frame.child;
  child.copyFrom(board);
  rules.loadGame(child);
  rules.playMove(child, move);
  return child;
}

/** Whether the side to move can force mate in at most `depth` moves. */
function wins<R extends GameRules>(rules: R, frame: Frame, board: Board, depth: u32): bool {
  search.work += 32;
  if (rules.listMatingMoves(board)) return true;
  if (depth == 1) return false;
  listInto(rules, frame, board);
  putKillerFirst(frame);
  for (let index: u32 = 0; index < frame.count; index++) {
    if (!loses(rules, frame.next, playInto(rules, frame, board, frame.moveAt(index)), depth - 1)) continue;
    frame.killer = frame.moveAt(index);
    return true;
  }
  return false;
}

/** Whether the side to move is mated, or cannot avoid mate in at most `depth` of the other side's moves. */
function loses<R extends GameRules>(rules: R, frame: Frame, board: Board, depth: u32): bool {
  listInto(rules, frame, board);
  if (!frame.count) return !rules.isDraw(board);
  putKillerFirst(frame);
  for (let index: u32 = 0; index < frame.count; index++) {
    if (wins(rules, frame.next, playInto(rules, frame, board, frame.moveAt(index)), depth)) continue;
    frame.killer = frame.moveAt(index);
    return false;
  }
  return true;
}

/**
 * Writes the moves that force mate in at most `depth` to MOVES, as `listMoves` would, and returns their number. If it
 * pauses, the next call must be for the same board.
 */
export function listForcedMates<R extends GameRules>(rules: R, board: Board, depth: u32): u32 {
  if (depth == 1) return rules.listMatingMoves(board);
  if (!search.tried) listInto(rules, root, board);
  while (search.tried < root.count) {
    if ((search.isPaused = search.work > MOVES_BETWEEN_PAUSES)) return 0;
    const move = root.moveAt(search.tried++);
    if (loses(rules, root.next, playInto(rules, root, board, move), depth - 1)) root.setMove(search.found++, move);
  }
  const found = search.found;
  search.abandon();
  if (found) rules.listMoves(board);
  for (let index: u32 = 0; index < found; index++) listMove(index, root.moveAt(index));
  return found;
}
