// The recipes of docs/guides/training.md, as they are printed.

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { blocksOf, readersFolder, runPython, runShell } from '../support/manual.js';
import { from, game } from '../support/pgn.js';
import { describePython, python } from '../support/python.js';
import { Random, times } from '../support/random.js';
import { zstdFrames } from '../support/zstd.js';

const blockWith = (text: string) =>
  blocksOf(readFileSync('docs/guides/training.md', 'utf8')).find(({ code }) => code.includes(text)).code;
const [generator, commands, trainingSet] = ['def batches(path', '--labels chess.csv', 'class TrainingSet'].map(
  blockWith,
);
const usage = blockWith('in batches("data/').replace('data/chess-games.pgn', 'games.pgn.zst');

const RESULTS = ['1-0', '0-1', '1/2-1/2'];
const PROMOTIONS = [...'QNBR'].map((letter) => game(`1. a8=${letter} *`, from('8/P7/7k/8/8/8/8/K7 w - - 0 1')));
const asDump = (games: string[]) => Buffer.concat(zstdFrames(games.join(''), 2000));

/** A dump, and for each of its moves: the squares of the move, its promotion and the score, as the mover sees them. */
function dumpOf(rules: 'chess' | 'xiangqi') {
  const random = new Random(4);
  const games = times(30, () => (rules === 'chess' ? chessGame : xiangqiGame)(random, false));
  const moves = games.flatMap(({ rows }, index) =>
    rows.slice(0, -1).map(({ move, ply }) => {
      const [files, firstRank] = rules === 'chess' ? [8, 1] : [9, 0];
      const rankOf = (digit: string) => (ply % 2 ? 9 - Number(digit) : Number(digit)) - firstRank;
      const squares = [0, 2].map((at) => rankOf(move[at + 1]) * files + move.charCodeAt(at) - 97);
      return [...squares, 'nbr'.indexOf(move[4]) + 1, [1, -1, 0][index % 3] * (ply % 2 ? -1 : 1) + 0];
    }),
  );
  const texts = games.map((seeded, index) =>
    asPgn(
      { ...seeded, tags: { Site: `game ${index}`, Result: RESULTS[index % 3] } },
      rules === 'chess' ? 'SAN' : 'ICCS',
    ),
  );
  return { [`${rules}.pgn.zst`]: asDump(texts), [`${rules}.json`]: JSON.stringify(moves) };
}

describePython('the generator of batches', ['numpy', 'pyarrow'], () => {
  it('gives each move once with its own planes, shuffled, and holds out whole games', () => {
    const checks = `
import json
for rules, kinds, area, layers in ("chess", 6, 64, 101), ("xiangqi", 7, 90, 115):
    path = f"{rules}.pgn.zst"
    train = list(batches(path, rules, size=64, pool_size=500))
    held_out = [batch for shard in ("0/2", "1/2") for batch in batches(path, rules, validation=True, shard=shard)]
    assert {len(labels) for _, labels, _ in train[:-1]} == {64} and held_out
    planes, labels, scores = map(np.concatenate, zip(*train, *held_out))
    promotion, origin, target = np.unravel_index(labels, (4, area, area))
    assert sorted(np.stack([origin, target, promotion, scores], 1).tolist()) == sorted(json.load(open(f"{rules}.json")))
    own, rows = planes[:, :kinds].sum(1).reshape(len(labels), area), np.arange(len(labels))
    assert planes.shape[1] == layers and own[rows, origin].all() and not own[rows, target].any()
    # Only a game's first row has no history.
    starts = lambda parts: np.concatenate([~planes[:, -14 * kinds :].any((1, 2, 3)) for planes, _, _ in parts])
    assert 0 < starts(held_out).sum() < 8 and starts(train).sum() + starts(held_out).sum() == 30
    # Unshuffled, every other row would have the same side to move.
    assert len(set(train[0][0][:20:2, 2 * kinds, 0, 0])) == 2`;
    runPython(generator + checks, readersFolder({ ...dumpOf('chess'), ...dumpOf('xiangqi') }));
  });

  it('tells promotions apart, can be left early, and fails with its run', () => {
    const long = game(`${'Nf3 Nf6 Ng1 Ng8 '.repeat(100)}*`);
    const files = { 'games.pgn.zst': asDump(PROMOTIONS), 'bad.pgn.zst': asDump([long.repeat(20), game('1. e5 *')]) };
    const checks = `
print(*sorted(labels - (48 * 64 + 56)))
early = batches("bad.pgn.zst", "chess", pool_size=256)
next(early), early.close()
try: print(len(list(batches("bad.pgn.zst", "chess"))))
except (pa.ArrowInvalid, OSError): print("refused")`;
    expect(runPython(generator + usage + checks, readersFolder(files))).toBe(
      '(4, 101, 8, 8) uint8 (4,)\n0 4096 8192 12288\nrefused',
    );
  });
});

describePython('the array on disk', ['numpy'], () => {
  it('gives shuffled batches, with no game on both sides of the split', () => {
    const cwd = readersFolder();
    expect(runShell(commands, cwd).status).toBe(0);
    const checks = `
for name, kinds in ("chess", 6), ("xiangqi", 7):
    data = TrainingSet(name)
    game = data.labels["game"]
    assert len(data.validation) and not set(game[data.train]) & set(game[data.validation])
    assert len(data.train) + len(data.validation) == len(data.planes)
    planes, moves, scores = map(np.concatenate, zip(*data.batches(data.train, 32)))
    assert sorted(moves) == sorted(data.labels["move"][data.train]) and list(moves) != list(data.labels["move"][data.train])
    own = planes[:, :kinds].sum(1).reshape(len(moves), -1)
    origin, target = divmod(moves, own.shape[1])
    rows = np.arange(len(moves))
    assert own[rows, origin].all() and not own[rows, target].any()
    assert {-1, 1} <= set(scores)
`;
    expect(python(trainingSet + checks, cwd)).toMatch(
      /^chess \d+ \d+ \(\d+, 16, 8, 8\)\nxiangqi \d+ \d+ \(\d+, 16, 10, 9\)$/,
    );
  });
});
