import { Input } from '../abi';
import { output } from '../core/buffers';
import { FEN_BYTES } from '../notation/fen';
import { writeRandomGrid } from '../rules/chesscover/generate';
import { GameRules, RuleSet } from '../rules/rule-set';
import { writeRandomCase } from '../rules/xiangqi/uva/generate';
import { startGames, writeRandomFen } from './games';
import { PGN_BYTES, writeRandomGame } from './pgn';
import { seedRandom } from './random';

let areGamesStarted = false;

export function startGenerating(seed: f64): void {
  seedRandom(<u64>seed);
  areGamesStarted = false;
}

function writeRandomRecord<R extends RuleSet>(rules: R, out: usize, format: Input, width: u32, height: u32): usize {
  if (format == Input.Grid) return writeRandomGrid(out, width, height);
  if (format == Input.Uva) return writeRandomCase(out);
  if (rules instanceof GameRules) {
    rules.useDialect();
    if (format == Input.Pgn) return writeRandomGame(rules, out);
    if (!areGamesStarted) startGames(rules);
    areGamesStarted = true;
    if (format == Input.Fen) return writeRandomFen(rules, out);
  }
  return unreachable();
}

/** Writes the next `count` records to the output, and returns its length. */
export function generateRecords<R extends RuleSet>(
  rules: R,
  format: Input,
  width: u32,
  height: u32,
  count: u32,
): usize {
  output.clear();
  output.reserve(count * (format == Input.Pgn ? PGN_BYTES : FEN_BYTES + (width + 1) * height));
  for (; count; count--) output.next = writeRandomRecord(rules, output.next, format, width, height);
  return output.used;
}
