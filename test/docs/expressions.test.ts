// The guides' expressions about attacks, on more boards than the guides show, against the slow reference.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chess } from 'chess.js';
import { expect, it } from 'vitest';
import { chess } from '../reference/chess.js';
import { referenceChess } from '../reference/index.js';
import { attackers } from '../reference/position.js';
import { query } from '../support/duckdb.js';
import { commandsWith, readersFolder, runShell } from '../support/manual.js';
import { linesOf } from '../support/rows.js';

const FENS = linesOf(readFileSync('data/chess-random.fen', 'utf8'));
const F7 = 53;

it('finds where f7 is attacked more often than defended', () => {
  const command = commandsWith('docs/guides/labelling.md', 'attackers(f7)').replace(',board --limit 3', '');
  const expected = FENS.flatMap((fen, at) => {
    const [white, black] = ['w', 'b'].map((side) => attackers(chess.attacks, chess.parse(fen).board, F7, side).length);
    return white > black ? `${at + 1}` : [];
  });
  expect(linesOf(runShell(command, readersFolder()).stdout)).toEqual(['index', ...expected]);
});

it('answers UVa 10284', () => {
  const placements = [...FENS.slice(0, 20).map((fen) => fen.split(' ')[0]), '8/8/8/8/8/8/8/8'];
  const [, command] = linesOf(commandsWith('docs/guides/contests.md', '10284.in'));
  const expected = placements.map((placement) => {
    const { pieces, whiteCounts, blackCounts } = referenceChess(`${placement} w - -`);
    return pieces.filter((piece, at) => !piece && !whiteCounts[at] && !blackCounts[at]).length;
  });
  const { stdout } = runShell(command, readersFolder({ '10284.in': placements.join('\n') }));
  expect(linesOf(stdout).map(Number)).toEqual(expected);
});

it('measures danger and space', async () => {
  const games = readFileSync('data/chess-games.pgn', 'utf8').split(/(?=\[Event )/);
  const expected = games.flatMap((pgn) => {
    const game = new Chess();
    game.loadPgn(pgn);
    const move = game.history({ verbose: true })[29];
    if (!move) return [];
    const { pieces, whiteCounts, blackCounts } = referenceChess(move.after);
    const king = pieces.indexOf('K');
    const isNear = (at: number) => Math.max(Math.abs((at % 8) - (king % 8)), Math.abs((at >> 3) - (king >> 3))) === 1;
    const danger = blackCounts.filter((count, at) => count && isNear(at)).length;
    return [[Number(game.getHeaders().WhiteElo), danger, whiteCounts.slice(32).filter(Boolean).length]];
  });
  const cwd = readersFolder();
  runShell(commandsWith('docs/guides/counting.md', 'danger='), cwd);
  const rows = await query(`FROM '${join(cwd, 'ply30.parquet')}'`);
  expect([rows.map((row) => row.map(Number)), expected.length > 1]).toEqual([expected, true]);
});
