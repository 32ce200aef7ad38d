// The recipes of docs/guides/counting.md, as they are printed, against python-chess.

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { blocksOf, readersFolder, runPython } from '../support/manual.js';
import { generated } from '../support/product.js';
import { describePython } from '../support/python.js';
import { zstdFrames } from '../support/zstd.js';

const BLOCKS = blocksOf(readFileSync('docs/guides/counting.md', 'utf8'))
  .filter(({ code }) => code.includes('ask('))
  .map(({ code }) => code.replace(/data\/.*?\.pgn/, 'games.pgn.zst'));

const game = (elo: string, result: string, moves: string) =>
  `[WhiteElo "${elo}"]\n[BlackElo "1500"]\n[Result "${result}"]\n\n${moves} ${result}\n\n`;
const SHUFFLE = 'Nf3 Nf6 Ng1 Ng8 '.repeat(3);

/** Random games, mates of either side, and three games that transpose with different counters. */
const GAMES = [
  generated({ rules: 'chess', count: 30, to: 'pgn' }),
  game('1700', '0-1', 'f3 e5 g4 Qh4#'),
  game('1899', '0-1', 'g4 e6 f4 Qh4#'),
  game('?', '1-0', 'e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#'),
  game('1750', '1-0', `${SHUFFLE} e4 e5 d4 d5`),
  game('1900', '1/2-1/2', `d4 d5 e4 e5 ${SHUFFLE}`),
  game('2000', '*', `e4 d5 d4 e5 ${SHUFFLE}`),
].join('');

const CHECKS = `
import collections, statistics, chess.pgn
ratings, positions, kings = collections.defaultdict(list), collections.defaultdict(list), collections.Counter()
with open("games.pgn") as file:
    while game := chess.pgn.read_game(file):
        tags, board = game.headers, game.board()
        for move in game.mainline_moves():
            board.push(move)
            if board.ply() == 16: positions[board.epd()].append({"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}.get(tags["Result"]))
        if tags["WhiteElo"] != "?":
            mean = (int(tags["WhiteElo"]) + int(tags["BlackElo"])) / 2
            ratings[mean - mean % 200].append(board.is_checkmate())
        if board.is_checkmate(): kings["bw"[board.turn], chess.square_name(board.king(board.turn))] += 1
assert mates_by_rating == [(band, len(mates), sum(mates) / len(mates)) for band, mates in sorted(ratings.items())]
assert {(side, square): mates for side, square, mates in mated_kings} == kings
for fen, games, score in commonest:
    scores = positions[chess.Board(fen).epd()]
    known = [score for score in scores if score is not None]
    assert (games, score) == (len(scores), statistics.mean(known) if known else None)
print(len(commonest), commonest[0][1:], mated_kings[0][:2], any(share for _, _, share in mates_by_rating))

def failure(*flags):
    try: ask(flags, "SELECT count(*) FROM positions")
    except Exception as error: return type(error).__name__
print(failure("damaged.pgn"), failure("bad.pgn", "--on-error", "skip", "--rules", "chess"))`;

describePython('the recipes for DuckDB', ['chess', 'duckdb', 'pyarrow'], () => {
  it('count what python-chess counts, and raise if the run fails, in mid-stream or after its last row', () => {
    const bad = game('1500', '*', 'e4 Ke3');
    const cwd = readersFolder({
      'games.pgn': GAMES,
      'games.pgn.zst': Buffer.concat(zstdFrames(GAMES, 20_000)),
      'damaged.pgn': GAMES + bad + GAMES,
      'bad.pgn': bad,
    });
    const printed = runPython([...BLOCKS, CHECKS].join('\n'), cwd).split('\n');
    expect(printed.slice(-2)).toEqual(["20 (3, 0.75) ('w', 'e1') True", 'InvalidInputException CalledProcessError']);
  });
});
