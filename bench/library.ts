// The group `library`: `rows({ boards })` against chessops, in this process. Each makes an object of the default columns
// from each FEN of one array.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Chess } from 'chessops/chess';
import { parseFen } from 'chessops/fen';
import type { SquareSet } from 'chessops/squareSet';
import { BenchFailure } from '../dist/src/commands/bench/result.js';
import { type Estimate, ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import { analyze, rows } from '../dist/src/index.js';
import { CHESS } from './datasets.js';
import { mapsOf } from './peers/chessops-cells.mjs';
import { statusOf } from './peers/label-lines.mjs';
import type { Session, Task } from './session.js';
import { type Target, target } from './targets.js';

/** The share of the count that `rows` takes. chessops and `analyze` take a tenth of that again. */
const SHARE = 1 / 20;

/** The masks stay `SquareSet`s, so that chessops is not charged for making a `bigint`. */
function chessopsRow(board: string) {
  const setup = parseFen(board).unwrap();
  const status = Chess.fromSetup(setup).unwrap(statusOf, () => 'illegal');
  const { safe, white, black } = mapsOf(setup);
  return { board, safe, status, whiteAttacks: white, blackAttacks: black };
}

async function requireSameRows(boards: string[]): Promise<void> {
  const maskOf = ({ hi, lo }: SquareSet): bigint => (BigInt(hi >>> 0) << 32n) | BigInt(lo >>> 0);
  let count = 0;
  for await (const row of rows({ boards, threads: 1 })) {
    const peer = chessopsRow(boards[count++] as string);
    const expected = { ...peer, whiteAttacks: maskOf(peer.whiteAttacks), blackAttacks: maskOf(peer.blackAttacks) };
    if (!isDeepStrictEqual({ ...row }, expected)) throw new BenchFailure(`rows and chessops differ on ${peer.board}`);
  }
  if (count !== boards.length) throw new BenchFailure(`rows gave ${count} rows for ${boards.length} boards`);
}

/** Samples boards a second. `sumSafe` must use every row, so that no work is optimised away. */
function rateOf(boards: string[], sumSafe: (boards: string[]) => number | Promise<number>): Task {
  return async () => {
    const started = performance.now();
    if (!(await sumSafe(boards))) throw new BenchFailure('no board had a safe square');
    return (1000 * boards.length) / (performance.now() - started);
  };
}

async function sumByRows(boards: string[]): Promise<number> {
  let sum = 0;
  for await (const row of rows({ boards, threads: 1 })) sum += row.safe;
  return sum;
}

const sumOneByOne = (solve: (board: string) => { safe: number }) => (boards: string[]) =>
  boards.reduce((sum, board) => sum + solve(board).safe, 0);

export async function library(session: Session): Promise<Target[]> {
  const input = await session.datasets.generated(CHESS.boards, session.count * SHARE);
  const boards = readFileSync(input, 'latin1').trimEnd().split('\n');
  const prefix = boards.slice(0, Math.ceil(boards.length / 10));
  await requireSameRows(prefix);
  const [ours, chessops, analyzed] = await session.estimate('the library', [
    rateOf(boards, sumByRows),
    rateOf(prefix, sumOneByOne(chessopsRow)),
    rateOf(prefix, sumOneByOne(analyze)),
  ]);
  const thousands = (name: string, rate: Estimate): Target => target(name, scaled(rate, 1e-3), ' k/s');
  return [
    thousands('rows({ boards }), one thread', ours),
    thousands('The same objects from chessops', chessops),
    target('rows({ boards }): against chessops', ratio(ours, chessops), '×', { min: 10 }),
    thousands('analyze, every result', analyzed),
  ];
}
