import { Input, Rules } from '../abi';
import { output } from '../core/buffers';
import { FEN_BYTES } from '../core/fen-text';
import { putRandomGrid } from '../rules/chesscover/generate';
import { putRandomFen, startGames } from './games';
import { PGN_BYTES, putRandomGame } from './pgn';
import { seedRandom } from './random';
import { putRandomCase } from '../rules/xiangqi/uva/generate';

export function startGenerating(rules: Rules, format: Input, seed: f64): void {
  seedRandom(<u64>seed);
  if (format == Input.Fen) startGames(rules);
}

/** Writes the next `count` boards to the output, and returns its length. */
export function generate(rules: Rules, format: Input, width: u32, height: u32, count: u32): usize {
  output.clear();
  output.reserve(count * (format == Input.Pgn ? PGN_BYTES : FEN_BYTES + (width + 1) * height));
  for (let out = output.next; count; count--) {
    if (format == Input.Grid) out = putRandomGrid(out, width, height);
    else if (format == Input.Uva) out = putRandomCase(out);
    else if (format == Input.Fen) out = putRandomFen(out, rules);
    else if (format == Input.Pgn) out = putRandomGame(out, rules);
    else unreachable();
    output.next = out;
  }
  return output.used;
}
