// Other programs read what `--to pgn` writes, and reach the same positions.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { asLines, fens } from '../support/jobs.js';
import { generated, runToMemory, scratch } from '../support/product.js';
import { describePython, python } from '../support/python.js';
import { Random, times } from '../support/random.js';
import { rowsOf } from '../support/rows.js';

/** Debian puts it in /usr/games. */
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/games` };
const hasPgnExtract = process.env.ATTACKMAP_REQUIRE_ALL || !spawnSync('pgn-extract', ['--version'], { env }).error;

function pgnExtract(input, ...flags) {
  const { stdout, stderr, error } = spawnSync('pgn-extract', ['--quiet', ...flags], { env, input, maxBuffer: 1 << 28 });
  if (error) throw error;
  return { games: String(stdout), complaints: String(stderr) };
}

const pgnOf = async (options) => (await runToMemory({ to: 'pgn', ...options })).text;
const NOTE = 'say "so" \\ }\n[Event "x"]';
const MARKS = { mark: NOTE, plies: 'all', where: 'ply % 7 == 0' };

function asTable(games, notation) {
  const record = ({ tags, spellings, rows }) => ({
    fen: rows[0].board,
    variant: tags.Variant,
    moves: spellings[notation],
    NOTE,
  });
  return asLines(games.map((game) => JSON.stringify(record(game))));
}

const random = new Random(20);
const CHESS = times(60, (index) => chessGame(random, index % 3 === 0));
const lastBoards = (games) => games.map(({ rows }) => rows.at(-1).board);
const POSITIONS = fens(60);
const SOURCES = [
  ['PGN', { data: CHESS.map((game) => asPgn(game, 'SAN').replace(' *', '')).join(''), ...MARKS }, lastBoards(CHESS)],
  ['a table', { data: asTable(CHESS, 'UCI'), play: 'moves', ...MARKS }, lastBoards(CHESS)],
  ['positions', { data: asLines(POSITIONS), mark: NOTE }, POSITIONS],
];
/** Programs differ on when to name an en passant square, and on how to spell Chess960's rights. */
const essence = (fen) => fen.split(' ').toSpliced(2, 2).join(' ');

describePython('python-chess', ['chess'], () => {
  test.each(SOURCES)('reads the games from %s', async (_, options, boards) => {
    const script = `import chess.pgn
with open("a.pgn", encoding="utf-8") as file:
  while game := chess.pgn.read_game(file):
    assert not game.errors, game.errors
    assert game.comment.startswith("say"), game.comment
    print(game.end().board().fen())`;
    const reached = python(script, scratch({ 'a.pgn': await pgnOf(options) })).split('\n');
    expect(reached.map(essence)).toEqual(boards.map(essence));
  });
});

describe.skipIf(!hasPgnExtract)(`pgn-extract${hasPgnExtract ? '' : ' (skipped: it is not installed)'}`, () => {
  test.each(SOURCES)('reads the games from %s', async (_, options, boards) => {
    const { games, complaints } = pgnExtract(await pgnOf(options), '-Wepd');
    expect(complaints).toBe('');
    const reached = games
      .trim()
      .split('\n\n')
      .map((lines) => lines.split('\n').at(-1));
    const position = (fen) => fen.split(' ', 2).join(' ');
    expect(reached.map(position)).toEqual(boards.map(position));
  });

  test('lays the moves out as we do', async () => {
    const ours = await pgnOf({ data: asTable(CHESS, 'UCI'), play: 'moves' });
    const movetext = (text) => text.replace(/^\[.*\n/gm, '');
    expect(movetext(ours)).toBe(movetext(pgnExtract(ours, '-w79').games));
  });

  const picksTheSameMates = async (data) => {
    const ours = pgnExtract(await pgnOf({ data, where: 'status=checkmate' })).games;
    expect(ours).toContain('#');
    expect(ours).toBe(pgnExtract(data, '--checkmate').games);
  };
  test('picks the same mates', () => picksTheSameMates(generated({ rules: 'chess', to: 'pgn', count: 600, seed: 2 })));
  describeCorpus('in a real dump', () => {
    test('picks the same mates', () => picksTheSameMates(readFileSync(corpusPath('games/chess/lichess-dump.pgn'))));
  });
});

test('we read our Xiangqi games back', async () => {
  const games = times(30, (index) => xiangqiGame(random, index % 2 === 0));
  const text = await pgnOf({ data: asTable(games, 'ICCS with a dash'), play: 'moves', ...MARKS });
  expect(await rowsOf(text, { columns: ['board', 'move'] })).toEqual(
    games.flatMap(({ rows }) => rows.map(({ board, move }) => ({ board, move }))),
  );
});

describeCorpus('real games, marked at every position', () => {
  test.each([
    'chess/chessbase-latin1.pgn',
    'chess/lichess-study.pgn',
    'chess/tcec-double-960.pgn',
    'chess/kaggle-games.csv',
    'xiangqi/ccpd-big5.pgn',
    'xiangqi/wxf-fullwidth.pgn',
  ])('read back from %s', async (name) => {
    const inputs = corpusPath(join('games', name));
    const options = { columns: 'ply,board,move', onError: 'skip' };
    const data = await pgnOf({ inputs, mark: 'x', onError: 'skip' });
    expect((await runToMemory({ data, ...options })).text).toBe((await runToMemory({ inputs, ...options })).text);
  });
});
