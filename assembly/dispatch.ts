// The entry points that depend on the rule set. No other file outside rules/ tests for one.

import { Input, Rules } from './abi';
import { recordAt } from './core/block';
import { plan } from './core/plan';
import { countPaths } from './games/perft';
import { generateRecords } from './generate/boards';
import { processChunk } from './pipeline/chunk';
import { Chess } from './rules/chess/index';
import { ChessCover } from './rules/chesscover/index';
import { Xiangqi } from './rules/xiangqi/index';

const chess = changetype<Chess>(0);
const xiangqi = changetype<Xiangqi>(0);
const chessCover = changetype<ChessCover>(0);

const THREATS = memory.data(16, 16);

export function advance(outputLimit: usize): bool {
  switch (plan.rules) {
    case Rules.Chess:
      return processChunk(chess, outputLimit);
    case Rules.Xiangqi:
      return processChunk(xiangqi, outputLimit);
    case Rules.ChessCover:
      return processChunk(chessCover, outputLimit);
    default:
      return unreachable();
  }
}

export function generate(rules: Rules, format: Input, width: u32, height: u32, count: u32): usize {
  switch (rules) {
    case Rules.Chess:
      return generateRecords(chess, format, width, height, count);
    case Rules.Xiangqi:
      return generateRecords(xiangqi, format, width, height, count);
    case Rules.ChessCover:
      return generateRecords(chessCover, format, width, height, count);
    default:
      return unreachable();
  }
}

// `threatsAt` and `perft` use the board that was processed last, which must be legal.

/** Returns the address of the mask. */
export function threatsAt(square: u32): usize {
  if (plan.rules == Rules.Chess) v128.store(THREATS, chess.findThreats(recordAt(0).board, square));
  else if (plan.rules == Rules.Xiangqi) v128.store(THREATS, xiangqi.findThreats(recordAt(0).board, square));
  else unreachable();
  return THREATS;
}

export function perft(depth: u32): f64 {
  if (plan.rules == Rules.Chess) return countPaths(chess, recordAt(0).board, depth);
  if (plan.rules == Rules.Xiangqi) return countPaths(xiangqi, recordAt(0).board, depth);
  return unreachable();
}
