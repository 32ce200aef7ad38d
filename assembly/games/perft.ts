import { MAX_MOVES } from '../abi';
import { Board, BOARD_BYTES } from '../core/board';
import { MOVES } from '../core/moves';
import { GameRules } from '../rules/rule-set';

const MAX_DEPTH: u32 = 6;
const PLY_BYTES: usize = BOARD_BYTES + MAX_MOVES * 4;
const PLIES = memory.data(<i32>(MAX_DEPTH * PLY_BYTES), 16);

/** Perft: the number of move sequences of length `depth` from a legal board. */
export function countPaths<R extends GameRules>(rules: R, board: Board, depth: u32): f64 {
  if (depth > MAX_DEPTH) return NaN;
  const count = rules.listMoves(board);
  if (depth <= 1) return count;
  const next = changetype<Board>(PLIES + (depth - 1) * PLY_BYTES);
  const moves = changetype<usize>(next) + BOARD_BYTES;
  memory.copy(moves, MOVES, count * 4);
  let paths: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    next.copyFrom(board);
    rules.loadGame(next);
    rules.playMove(next, load<u32>(moves + index * 4));
    paths += countPaths(rules, next, depth - 1);
  }
  return paths;
}
