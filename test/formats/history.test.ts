// `--history` and planes of numbers, against games that chessops, elephantops and python-chess play.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { runInProcess, textOf } from '../support/jobs.js';
import { piecePlanes } from '../support/planes.js';
import { scratch } from '../support/product.js';
import { describePython, python } from '../support/python.js';
import { Random, times } from '../support/random.js';
import { failureOf, inputFile, npyOf, parseJsonLines, rowsOf } from '../support/rows.js';
import { ROOK } from '../support/samples.js';

const SHUFFLE = 'Nf3 Nf6 Ng1 Ng8 ';
const gameOf = (moves: string) => `[Event "?"]\n\n${moves} *\n\n`;

const CHOICES = [
  { history: 7 },
  { history: 16, pov: 'mover' },
  { history: 1, pov: 'mover', plies: 'last' },
  { history: 16, plies: '60-130' },
  { history: 3, pov: 'mover', where: 'checkers or captured != ""' },
  { history: 2, where: 'ever(ply == 9) and prev(captured, 5) != "" and next(piece, 3) != ""' },
  { history: 8, pov: 'mover', sample: 0.1 },
  { history: 4, rejectIf: 'ply % 3 == 0', onError: 'skip' },
  { history: 5, pov: 'mover', unique: true, limit: 700, threads: 2 },
];

/** Writes `NAME.npy` and `NAME.jsonl`. Returns the array's bytes, and the game and ply of each row. */
async function writePlanes(input: string, name: string, options: object) {
  const files = { inputs: inputFile(input), output: `${name}.npy`, labels: `${name}.jsonl` };
  const tuning = { chunkBytes: 20_000, onlyWorkers: 'threads' in options };
  await runInProcess({ ...files, columns: 'index,ply', ...options }, tuning);
  return { data: readFileSync(files.output).subarray(128), labels: parseJsonLines(textOf(files.labels)) };
}

function seededGames(rules: 'chess' | 'xiangqi') {
  const random = new Random(21);
  const games = times(16, (index) => (rules === 'chess' ? chessGame : xiangqiGame)(random, index % 4 === 3));
  return { games, pgn: games.map((game) => asPgn(game, rules === 'chess' ? 'SAN' : 'ICCS')).join('') };
}

describe.each(['chess', 'xiangqi'] as const)('the history of %s games', (rules) => {
  const { games, pgn } = seededGames(rules);

  it.each(CHOICES)('is the positions before, with %o', async ({ history, ...choice }) => {
    const { data, labels } = await writePlanes(pgn, join(scratch(), 'a'), { ...choice, history, planes: 'pieces' });
    expect(labels).toEqual(await rowsOf(pgn, { ...choice, threads: 1, columns: 'index,ply' }));
    const expected = labels.flatMap(({ index, ply }) => {
      const boards = games[index - 1].rows.map(({ board }) => board as string);
      const isTurned = choice.pov === 'mover' && boards[ply].includes(' b ');
      return times(history + 1, (distance) => piecePlanes(rules, boards[ply - distance], isTurned));
    });
    expect([labels.length > 10, data.equals(Buffer.concat(expected))]).toEqual([true, true]);
  });
});

describePython('planes of chess games', ['numpy', 'chess'], () => {
  it('are those that python-chess gives', async () => {
    const pgn = `${seededGames('chess').pgn}${gameOf(`${SHUFFLE.repeat(150)} e4 -- d4`)}`;
    const folder = scratch({ 'games.pgn': pgn });
    const choices = [CHOICES[0], CHOICES[4], CHOICES[6]];
    for (const [index, choice] of choices.entries())
      await writePlanes(pgn, join(folder, `${index}`), { ...choice, planes: 'halfmove,pieces,repetitions' });
    const script = `
import chess.pgn, collections, json, numpy as np
def pieces(board):
    masks = [board.pieces_mask(kind, colour) for colour in (chess.WHITE, chess.BLACK) for kind in chess.PIECE_TYPES]
    return np.unpackbits(np.array(masks, "<u8").view("u1"), bitorder="little").reshape(12, 8, 8)
games, file = [], open("games.pgn")
while game := chess.pgn.read_game(file):
    board, seen, plies = game.board(), collections.Counter(), []
    for move in [*game.mainline_moves(), None]:
        plies.append((board.turn, board.halfmove_clock, seen[board.epd()], pieces(board), pieces(board.mirror())))
        seen[board.epd()] += 1
        if move is not None: board.push(move)
    games.append(plies)
for name, choice in enumerate(${JSON.stringify(choices)}):
    for planes, label in zip(np.load(f"{name}.npy"), map(json.loads, open(f"{name}.jsonl")), strict=True):
        plies = games[label["index"] - 1][: label["ply"] + 1]
        turn, halfmove, repetitions = plies[-1][:3]
        boards = [ply[4 if "pov" in choice and turn == chess.BLACK else 3] for ply in plies[::-1][: choice["history"] + 1]]
        boards += [0 * boards[0]] * (choice["history"] + 1 - len(boards))
        filled = lambda number: np.full((1, 8, 8), min(number, 254))
        assert np.array_equal(planes, np.concatenate([filled(halfmove), boards[0], filled(repetitions), *boards[1:]])), label
    print(np.load(f"{name}.npy").shape[1])`;
    expect(python(script, folder)).toBe('98\n50\n110');
  });
});

describePython('history and numbers in Arrow', ['numpy', 'pyarrow'], () => {
  it('are the array that npy holds', async () => {
    const folder = scratch();
    for (const rules of ['chess', 'xiangqi'] as const) {
      const { pgn } = seededGames(rules);
      const options = {
        ...CHOICES[1],
        sample: 0.8,
        planes: 'halfmove,pieces,repetitions,odd',
        add: 'odd=ply % 2 == 1',
      };
      await writePlanes(pgn, join(folder, rules), options);
      await runInProcess(
        { ...options, data: pgn, output: join(folder, `${rules}.arrows`), threads: 2 },
        { chunkBytes: 3000, onlyWorkers: true },
      );
    }
    const script = `
import numpy as np, pyarrow as pa
for rules in "chess", "xiangqi":
    planes = np.concatenate([batch["planes"].to_numpy_ndarray() for batch in pa.ipc.open_stream(f"{rules}.arrows")])
    assert np.array_equal(planes, np.load(f"{rules}.npy"))
    print(planes.shape[1:])`;
    expect(python(script, folder)).toBe('(207, 8, 8)\n(241, 10, 9)');
  });
});

describe('--history', () => {
  it('follows the moves after a FEN, and is all 255s for a bad record', async () => {
    const { data } = await npyOf(`${ROOK} moves e1g1\n${ROOK} moves e1e8\n${ROOK}\n`, {
      planes: 'side',
      history: 1,
      onError: 'keep',
    });
    const filled = (planes: number, value: number) => Buffer.alloc(64 * planes, value);
    const rows = [filled(1, 0), piecePlanes('chess', ROOK), filled(13, 255), filled(1, 1), filled(12, 0)];
    expect(data).toEqual(Buffer.concat(rows));
  });

  it('comes after the default planes, and gives an empty input its shape', async () => {
    expect((await npyOf(gameOf('e4'), { history: 2 })).header).toContain('(2, 26, 8, 8)');
    expect((await npyOf('', { history: 2, rules: 'xiangqi' })).header).toContain('(0, 30, 10, 9)');
  });
});

describe('a plane of a number', () => {
  /** The value that fills each plane. */
  async function valuesOf(input: string, options: object, area = 64) {
    const { data } = await npyOf(input, options);
    const values = times(data.length / area, (plane) => data[plane * area]);
    expect(data).toEqual(Buffer.concat(values.map((value) => Buffer.alloc(area, value))));
    return values;
  }

  it('is held to 0 to 254, and is 0 where the number is empty', async () => {
    const add = ['n=(ply - 1) * 253', 'last=move == ""', 'before=prev(ply) + 254', 'huge=5000000000 * ply'];
    expect(await valuesOf(gameOf('e4 e5 d4'), { add, planes: 'n,last,before,huge,moves,index' })).toEqual(
      [
        [0, 0, 0, 0, 20, 1],
        [0, 0, 254, 254, 20, 1],
        [253, 0, 254, 254, 29, 1],
        [254, 1, 254, 254, 30, 1],
      ].flat(),
    );
  });

  it('may be a field, to which a result gives way', async () => {
    const table = `fen,halfmove\n${ROOK.replace(/\d+ \d+$/, '9 30')},7.9\n8/8/8/8/8/8/8/8 w,\n`;
    expect(await valuesOf(table, { planes: 'halfmove,result_halfmove' })).toEqual([7, 9, 0, 0]);
  });

  it('fills a board of any rules', async () => {
    expect(await valuesOf('1. h2e2 h9g7 *', { planes: 'halfmove' }, 90)).toEqual([0, 1, 2]);
    expect(await valuesOf('UUU/UUR\n', { planes: 'safe' }, 6)).toEqual([2]);
  });
});

describe('wrong usage', () => {
  it.each([
    [gameOf('e4'), { history: 17 }, '0 to 16'],
    [gameOf('e4'), { history: 1, to: 'csv' }, 'with planes'],
    [gameOf('e4'), { history: 1, to: 'arrow' }, 'with planes'],
    ['UU/UU\nUUU/UUU\n', { planes: 'counts', to: 'arrow' }, 'one size'],
    [`${ROOK}\n`, { history: 1 }, '--history applies only to games; if later FENs'],
    [`fen\n${ROOK}\n`, { history: 1 }, '--history applies only to games; name their field'],
    ['UU/UU\n', { history: 1 }, '--history applies only to chess and xiangqi'],
    [`fen\n${ROOK}\n`, { planes: 'repetitions' }, 'only games have the column repetitions'],
    [gameOf('e4'), { planes: 'history' }, 'nothing is named'],
    [gameOf('e4'), { planes: 'clock' }, 'floor'],
    [gameOf('e4'), { planes: 'half', add: 'half=ply / 2' }, 'floor'],
    [gameOf('e4'), { planes: 'key' }, 'no mask, whole number or truth'],
  ])('of %j and %j says %s', async (input, options, words) => {
    const error = await failureOf(input, { output: join(scratch(), 'a.npy'), ...options });
    expect(error).toMatchObject({ name: 'UsageError', message: expect.stringContaining(words) });
  });
});
