// The small inputs of a release's record, all from boards that the release generates.

import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';

const asLines = (lines, end = '\n') => lines.map((line) => line + end).join('');
const zstd = (input) => execFileSync('zstd', ['-q', '-19'], { input });
const damaged = (fen) => fen.replace('/', '/9');

/** A board on which every square is safe, so that `--where safe<64` drops it. */
const FILLER = '8/8/8/8/8/8/8/8 w - - 0 1';

const START = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';

/** `attackmap(line, input)` gives a command's standard output. */
export function makeInputs(attackmap) {
  const generate = (flags) => attackmap(`generate --rules ${flags}`);
  const positions = (rules) => {
    const all = generate(`${rules} --count 20000`);
    const having = (test) => attackmap(`run -q --columns board --where ${test}`, all).split('\n').slice(-3, -1);
    return ['status=none', 'status=check', 'status=checkmate'].flatMap(having);
  };
  const [chess, xiangqi] = [positions('chess'), positions('xiangqi')];
  const [fen] = chess;
  const grid = generate('chesscover --count 4 --size 6x5');
  const covers = grid
    .trim()
    .split('\n\n')
    .map((board) => board.split('\n'));
  const uva = generate('xiangqi --to uva --count 6');
  const records = chess.map((fen, id) => ({ id, fen, tags: ['a', { b: null }], note: `"${id}", é` }));
  const json = (values) => asLines(values.map((value) => JSON.stringify(value)));
  const row = (fen, id) => `${id},${fen},"say ""${id}""\n${id},${fen},x"`;
  const table = asLines(['id,fen,note', ...chess.map(row)]);
  const frames = chess.map((fen, id) =>
    zstd(`${id ? '' : 'id,fen,note\n'}${row(fen, id)}\n${`0,${FILLER},\n`.repeat(3e4)}`),
  );

  const games = generate('chess --to pgn --count 6');
  const playedOut = attackmap('run -q --columns index,move --to jsonl', games).trim().split('\n').map(JSON.parse);
  const movesOf = (game) => playedOut.flatMap(({ index, move }) => (index === game && move) || []);

  return {
    'games.pgn': games,
    'games-xiangqi.pgn': generate('xiangqi --to pgn --count 3'),
    'annotated.pgn': asLines([
      '[Event "Club \\"night\\""]\n[WhiteElo "1500"]\n[Result "0-1"]\n',
      '1. f3 { [%eval -0.5] [%clk 0:01:02.5] } e5 (1... d5) 2. g4?? { [%eval #-1] } Qh4# 0-1\n',
      '[Variant "Chess960"]\n[FEN "1r2k1r1/P7/8/8/8/8/8/1R2K1R1 w GBgb - 3 9"]\n\n9. O-O-O Rb7 10. a8=Q+ *',
    ]),
    'moves.csv': asLines(['id,rating,moves', ...[1, 2].map((id) => `${id},${id}500,${movesOf(id).join(' ')}`)]),
    'moves.jsonl': json([3, 4].map((id) => ({ id, line: movesOf(id).slice(0, 9) }))),
    'played.csv': asLines(['fen,solution', `${START},f2f3 e7e5 g2g4 d8h4`, `${START},e2e4`]),
    'no-side.csv': asLines(['fen,turn', ...chess.map((fen) => fen.split(' ', 2).join())]),
    'latin-1.csv': Buffer.from(`name,fen\nRéti,${fen}\n`, 'latin1'),
    'chess.fen': asLines(chess),
    'xiangqi.fen': asLines(xiangqi),
    'cover.txt': grid,
    'cover-lines.txt': asLines([
      covers[0].join('/'),
      `{"${covers[1].join('","')}"}`,
      JSON.stringify(covers[2]),
      'UQ/UU',
    ]),
    'cover.jsonl': json(covers.map((rows, id) => ({ id, rows }))),
    'cases.in': uva,
    'comments.epd': asLines([
      '# positions',
      ...chess.map((fen, id) => `${fen.replace(/( \d+){2}$/, '')} id "p${id}";`),
    ]),
    'tags.txt': asLines(chess.map((fen) => `[Event "?"]\n[FEN "${fen}"]\n`)),
    'flaws.fen': asLines([
      FILLER,
      'P3k3/8/8/8/8/8/8/4K3 w - - 0 1',
      '4k3/8/8/8/8/8/8/K3R3 w - - 0 1',
      '4k3/8/8/8/8/8/8/4K3 w KQ - 0 1',
      '4k3/8/8/8/8/8/8/4K3 w - e6 0 1',
      '7k/5Q2/8/8/8/8/8/K7 b',
      '1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1',
      '4k3/8/8/8/8/8/8/4K3',
    ]),
    'table.csv': table,
    'table.csv.gz': gzipSync(table),
    'table.tsv': asLines(['fen\tsafe\tsum\tsum', ...chess.map((fen, id) => `${fen}\t${id}\t=SUM(A${id})\t-1`)]),
    'two-boards.csv': asLines(chess.map((fen, id) => `${id};${fen};${chess.at(-id)}`)),
    'utf-16.csv': Buffer.from(
      `\ufeff${asLines(['name|fen', ...xiangqi.map((fen) => `象棋|${fen}`)], '\r\n')}`,
      'utf16le',
    ),
    'lines.jsonl': json(records),
    'array.json': JSON.stringify(
      records.map(({ id, fen }) => ({ id, puzzle: { FEN: fen } })),
      null,
      1,
    ),
    'strings.json': JSON.stringify(xiangqi),
    'frames.csv.zst': Buffer.concat(frames),
    'empty.txt': '',
    'folder/a.fen': asLines(chess.slice(0, 4)),
    'folder/deep/b.fen.zst': zstd(asLines(chess.slice(4))),
    'folder/notes.md': 'Not an input.\n',
    'bad/fen.fen': asLines([
      fen,
      damaged(fen),
      fen.replace('/', '/x'),
      '8/8/8 w',
      ...['x', 'w Z -', 'w - e9'].map((state) => `${FILLER.split(' ')[0]} ${state}`),
      xiangqi[0],
      '[FEN "',
      fen,
    ]),
    'bad/games.pgn': asLines(
      ['1. e4 e4', '1. e4 zz9', '1. Nf3 a6 2. d3 a5 3. Nd2', '1. e4 (1. d4', '1. e4 e5'].map(
        (moves) => `[Event "?"]\n\n${moves} *\n`,
      ),
    ),
    'bad/grid.txt': 'UU\nUQ\n\nUU\nUX\n\nUU\nU\n\nQU\nUU\n',
    'bad/cases.in': asLines([
      '2 1 4 G 10 5 R 11 4',
      '2 1 4 G 10 5 R 10 5',
      '2 5 4 G 10 5 R 6 4',
      '2 1 4 R 10 5 R 6 4',
      uva,
    ]),
    'bad/table.csv': asLines([
      'id,fen,note',
      `1,${fen},a`,
      `2,${fen}`,
      `3,${fen},a,b`,
      `4,"${fen}"x,a`,
      '5,,a',
      `6,${fen},a`,
    ]),
    'bad/lines.jsonl': `${json([{ fen }, { id: 1 }, { fen: 1 }])}{"fen":\n{"fen":"${fen}","fen":"${fen}"}\n${json([{ fen }])}`,
    'bad/unclosed.csv': `${table}6,${fen},"never closed\n`,
    'bad/cut.json': JSON.stringify(records).slice(0, -20),
    'bad/cut.csv.gz': gzipSync(table).subarray(0, -20),
    'bad/cut.parquet': 'PAR1 and nothing more',
    'bad/page.txt': '<!DOCTYPE html>\n<html><body>Not found</body></html>\n',
    'bad/record.csv': asLines(['id,fen,note', ...chess.map((fen, id) => row(id % 5 ? fen : damaged(fen), id))]),
  };
}
