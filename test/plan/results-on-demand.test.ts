// A result is computed only for the rows that need it, and must be the same whichever those are.
import { describe, expect, it } from 'vitest';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { Random, times } from '../support/random.js';
import { linesOf, type Row, rowsOf, runOn } from '../support/rows.js';

const random = new Random(23);
const RESULTS = `index ply board move last_move move_index move_from move_to piece captured status safe white_attacks
  moves checkers pinned pins hanging flaw key halfmove signature legal_moves own_pieces side`.split(/\s+/);
const hasSquares = (mask: unknown): boolean => BigInt(mask as string) !== 0n;

const TESTS: [string, (row: Row, before?: Row) => unknown][] = [
  ['ply % 9 == 0', ({ ply }) => (ply as number) % 9 === 0],
  ['status == "check"', ({ status }) => status === 'check'],
  ['ply % 2 == 1 and checkers', ({ ply, checkers }) => (ply as number) % 2 && hasSquares(checkers)],
  ['safe > 25 or checkers', ({ safe, checkers }) => (safe as number) > 25 || hasSquares(checkers)],
  ['prev(checkers) or checkers', (row, before) => hasSquares(before?.checkers ?? '0') || hasSquares(row.checkers)],
  ['ply % 7 < 2 and moves > prev(moves)', (row, before) => (row.ply as number) % 7 < 2 && row.moves > before?.moves],
  ['captured != "" and prev(halfmove) > 1', ({ captured }, before) => captured && (before?.halfmove as number) > 1],
];

describe.each([
  ['chess', times(12, (index) => asPgn(chessGame(random, index % 3 === 0), 'SAN')), [...RESULTS, 'move_san']],
  ['Xiangqi', times(12, () => asPgn(xiangqiGame(random, false), 'ICCS')), RESULTS],
])('games of %s', (_, games, columns) => {
  const pgn = games.join('');

  it.each(['white', 'mover'])('give a test the rows that they give without one, under --pov %s', async (pov) => {
    const all = await rowsOf(pgn, { columns, pov });
    for (const [where, passes] of TESTS) {
      const expected = all.filter((row, index) => passes(row, row.ply ? all[index - 1] : undefined));
      expect(expected.length, where).toBeGreaterThan(0);
      expect(await rowsOf(pgn, { columns, pov, where }), where).toEqual(expected);
    }
  });

  it('count the statuses of the rows that are never solved as their FENs do', async () => {
    const fens = (await rowsOf(pgn, { columns: 'board' })).map(({ board }) => board).join('\n');
    const [ofGames, ofFens] = [await runOn(pgn, { where: 'ply > 999' }), await runOn(fens)];
    expect(ofFens.summary.status.check).toBeGreaterThan(0);
    expect(ofGames.summary.status).toEqual(ofFens.summary.status);
  });
});

it.each([
  ['a stalemate before a pass', '7k/5Q2/8/8/8/8/8/K7 b - - 0 1', '-- Qf8+', 'stalemate none check'],
  ['a mate', '7k/8/6K1/8/8/8/8/Q7 b - - 0 1', 'Kg8 Qa8#', 'check none checkmate'],
  ['a check by the third of three sliders', 'R2nk3/4p3/2p5/1B6/8/8/8/K3R2R w - - 0 1', 'Rh8+', 'none check'],
])('a game knows %s without the solver', async (_, fen, moves, statuses) => {
  const rows = await rowsOf(`[FEN "${fen}"]\n\n${moves} *\n`, { from: 'pgn', columns: 'status' });
  expect(rows.map(({ status }) => status).join(' ')).toBe(statuses);
});

it("CSV repeats a game's fields, and only in that game's rows", async () => {
  const names = ['a', 'b, "c"', '', 'x'.repeat(100)];
  const pgn = times(140, (index) => `[White ${JSON.stringify(names[index % 4])}]\n\n1. e4 e5 *\n\n`).join('');
  const cells = ['a', '"b, ""c"""', '', names[3]];
  const lines = times(420, (row) => `${Math.floor(row / 3) + 1},${cells[Math.floor(row / 3) % 4]},${row % 3}`);
  expect(linesOf((await runOn(pgn, { columns: 'index,White,ply', to: 'csv' })).text).slice(1)).toEqual(lines);
});
