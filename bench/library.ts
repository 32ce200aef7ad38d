// `rows({ boards })` against chessops, in this process: each makes an object of the default columns from each FEN of one array.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Chess } from 'chessops/chess';
import { parseFen } from 'chessops/fen';
import { BenchFailure } from '../dist/src/commands/bench/result.js';
import { ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import { analyze, rows } from '../dist/src/index.js';
import { mapsOf } from './peers/chessops-cells.mjs';
import { statusOf } from './peers/label-lines.mjs';
import { target } from './targets.mjs';
import { inTurn } from './timing.mjs';

/** Of the headline's count. The slower two take a tenth of that again. */
const SHARE = 1 / 20;

/** Its masks stay its own sets, so that it is not charged for making a `bigint`. */
function chessopsRow(board) {
  const setup = parseFen(board).unwrap();
  const status = Chess.fromSetup(setup).unwrap(statusOf, () => 'illegal');
  const { safe, white, black } = mapsOf(setup);
  return { board, safe, status, whiteAttacks: white, blackAttacks: black };
}

async function requireSameRows(boards) {
  const maskOf = ({ hi, lo }) => (BigInt(hi >>> 0) << 32n) | BigInt(lo >>> 0);
  let count = 0;
  for await (const row of rows({ boards, threads: 1 })) {
    const peer = chessopsRow(boards[count++]);
    const expected = { ...peer, whiteAttacks: maskOf(peer.whiteAttacks), blackAttacks: maskOf(peer.blackAttacks) };
    if (!isDeepStrictEqual({ ...row }, expected)) throw new BenchFailure(`rows and chessops differ on ${peer.board}`);
  }
  if (count !== boards.length) throw new BenchFailure(`rows gave ${count} rows for ${boards.length} boards`);
}

/** `sumSafe` must use every row. Gives boards a second. */
const rateOf = (boards, sumSafe) => async () => {
  const started = performance.now();
  if (!(await sumSafe(boards))) throw new BenchFailure('no board had a safe square');
  return (1000 * boards.length) / (performance.now() - started);
};

async function byRows(boards) {
  let sum = 0;
  for await (const row of rows({ boards, threads: 1 })) sum += row.safe;
  return sum;
}

const oneByOne = (solve) => (boards) => boards.reduce((sum, board) => sum + solve(board).safe, 0);

export async function library(context) {
  const input = await context.datasets.generated({ rules: 'chess', to: 'fen' }, Math.ceil(context.count * SHARE));
  const boards = readFileSync(input, 'latin1').trimEnd().split('\n');
  const prefix = boards.slice(0, Math.ceil(boards.length / 10));
  await requireSameRows(prefix);
  const takers = [rateOf(boards, byRows), rateOf(prefix, oneByOne(chessopsRow)), rateOf(prefix, oneByOne(analyze))];
  const [ours, chessops, analyzed] = await inTurn('the library', takers, context);
  const thousands = (name, rate) => target(name, scaled(rate, 1e-3), ' k/s');
  return [
    thousands('rows({ boards }), one thread', ours),
    thousands('The same objects from chessops', chessops),
    target('rows({ boards }): against chessops', ratio(ours, chessops), '×', { least: 10 }),
    thousands('analyze, every result', analyzed),
  ];
}
