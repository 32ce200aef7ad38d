// Sends each rule set to its solver and its move generator.

import { Rules } from '../abi';
import { Board, BOARD_BYTES } from '../core/board';
import { MAX_MOVES, MOVES } from '../core/moves';
import { plan } from '../core/plan';
import { listChessMoves } from '../rules/chess/moves';
import { isChessCheck, loadChessGame, playChessMove } from '../rules/chess/play';
import { findChessThreats, solveChess } from '../rules/chess/solve';
import { solveChessCover } from '../rules/chesscover/solve';
import { listXiangqiMoves } from '../rules/xiangqi/moves';
import { isXiangqiCheck, loadXiangqiGame, playXiangqiMove } from '../rules/xiangqi/play';
import { findXiangqiThreats, solveXiangqi } from '../rules/xiangqi/solve';

export function solveBoards(count: u32): void {
  if (plan.rules == Rules.ChessCover) solveChessCover(count);
  else if (plan.rules == Rules.Xiangqi) solveXiangqi(count);
  else if (plan.rules == Rules.Chess) solveChess(count);
  else unreachable();
}

export function findThreats(rules: Rules, board: Board, square: u32): v128 {
  if (rules == Rules.Chess) return findChessThreats(board, square);
  if (rules == Rules.Xiangqi) return findXiangqiThreats(board, square);
  return unreachable();
}

export function listMoves(rules: Rules, board: Board): u32 {
  if (rules == Rules.Chess) return listChessMoves(board);
  if (rules == Rules.Xiangqi) return listXiangqiMoves(board);
  return unreachable();
}

/** Makes a board the one that moves are read and played on, until another is loaded or solved. False if it is illegal. */
export function loadGame(rules: Rules, board: Board): bool {
  if (rules == Rules.Chess) return loadChessGame(board);
  if (rules == Rules.Xiangqi) return loadXiangqiGame(board);
  return unreachable();
}

export function isCheck(rules: Rules, board: Board): bool {
  if (rules == Rules.Chess) return isChessCheck(board.side);
  if (rules == Rules.Xiangqi) return isXiangqiCheck(board.side);
  return unreachable();
}


@inline
export function playMove(rules: Rules, board: Board, move: u32): void {
  if (rules == Rules.Chess) playChessMove(board, move);
  else if (rules == Rules.Xiangqi) playXiangqiMove(board, move);
  else unreachable();
}

const MAX_DEPTH: u32 = 6;
const PLY_BYTES: usize = BOARD_BYTES + MAX_MOVES * 4;
const PLIES = memory.data(<i32>(MAX_DEPTH * PLY_BYTES), 16);

/** How many ways there are to play `depth` moves from a legal board: what published perft tables list. */
export function countPaths(rules: Rules, board: Board, depth: u32): f64 {
  if (depth > MAX_DEPTH) return NaN;
  const count = listMoves(rules, board);
  if (depth <= 1) return count;
  const next = changetype<Board>(PLIES + (depth - 1) * PLY_BYTES);
  const moves = changetype<usize>(next) + BOARD_BYTES;
  memory.copy(moves, MOVES, count * 4);
  let paths: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    next.copyFrom(board);
    loadGame(rules, next);
    playMove(rules, next, load<u32>(moves + index * 4));
    paths += countPaths(rules, next, depth - 1);
  }
  return paths;
}
