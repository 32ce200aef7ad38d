// Real files, read with no flag but --on-error, --columns and --to.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { sharedCore } from '../../dist/src/engine/shared-core.js';
import { analyze } from '../../dist/src/library/analyze.js';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { attackmap, runToMemory } from '../support/product.js';
import { linesOf, parseJsonLines } from '../support/rows.js';

const read = (file: string) => readFileSync(corpusPath(file), 'utf8');
const runFile = (file: string, options: object = {}) => runToMemory({ inputs: [corpusPath(file)], ...options });
const rowsOfFile = async (file: string, columns?: string) =>
  parseJsonLines((await runFile(file, { to: 'jsonl', columns })).text);

describeCorpus('the corpus', () => {
  it.each(['chesscover-examples.txt', 'chesscover-random.txt', 'uva-sample.in', 'uva-edge.in', 'uva-random.in'])(
    'answers contest/%s',
    async (name) => {
      const { text } = await runFile(`contest/${name}`, { to: 'judge' });
      expect(text).toBe(read(`contest/${name.replace(/\.\w+$/, '.out')}`));
    },
  );

  it.each([
    ['contest/chesscover-maps.csv', 3],
    ['expected/chess.csv', 12_244],
    ['expected/xiangqi.csv', 11_348],
    ['expected/tricky-chess.csv', 10],
    ['expected/tricky-xiangqi.csv', 7],
  ])('gives every column of %s', async (file, count) => {
    const [header = [], ...table] = linesOf(read(file)).map((line) => line.trim().split(','));
    const columns = header.filter((name) => name !== 'why');
    const expected = table.map((cells) => {
      const row = Object.fromEntries(columns.map((name, i) => [name, cells[i]]));
      return Object.values(row).join();
    });
    expect(expected).toHaveLength(count);
    expect(linesOf((await runFile(file, { columns })).text).slice(1)).toEqual(expected);
  });

  it.each([
    ['chess/lichess-puzzles.csv', 1992, 0],
    ['chess/lichess-puzzles-no-header.csv', 1000, 0],
    ['chess/lichess-positions-quoted.csv', 2000, 0],
    ['chess/lichess-evals.jsonl', 3, 0],
    ['chess/puzzles-nested.ndjson', 20, 0],
    ['chess/perft.epd', 6838, 0],
    ['chess/wac.epd', 300, 0],
    ['xiangqi/ccpd.tsv', 3614, 0],
    ['xiangqi/puzzles.json', 3420, 9],
    ['xiangqi/tagged.fen', 551, 0],
    ['xiangqi/gbk-comments.EPD', 240, 0],
    ['xiangqi/red-as-r.csv', 7, 0],
    ['xiangqi/perft.epd', 11, 0],
  ])('reads %s: %i boards and %i bad records', async (file, boards, rejected) => {
    for (const to of ['csv', 'jsonl']) {
      const { summary, text } = await runFile(file, { onError: 'skip', to });
      expect(summary).toMatchObject({ rules: file.split('/')[0], boards, written: boards, rejected });
      if (to === 'jsonl') expect(parseJsonLines(text)).toHaveLength(boards);
    }
  });

  it('finds the nested board, and passes the record through', async () => {
    const records = parseJsonLines(read('chess/puzzles-nested.ndjson'));
    const boards = records.map(({ puzzle }) => ({ board: (puzzle as { FEN: string }).FEN }));
    expect(await rowsOfFile('chess/puzzles-nested.ndjson', 'board')).toEqual(boards);
    expect(await rowsOfFile('chess/puzzles-nested.ndjson')).toMatchObject(records);
  });

  it('finds one illegal position in ccpd.tsv', async () => {
    expect((await runFile('xiangqi/ccpd.tsv')).summary.status.illegal).toBe(1);
  });

  it('agrees with the statuses of red-as-r.csv', async () => {
    const rows = await rowsOfFile('xiangqi/red-as-r.csv');
    expect(rows.map((row) => row.status)).toEqual(rows.map((row) => row.input_status));
  });

  it.each([
    ['chess/perft.epd', 10],
    ['xiangqi/perft.epd', 1],
  ])('counts the moves of %s, and a sample to depth 3', async (file, stride) => {
    const rows = await rowsOfFile(file, 'board,moves,comment');
    const nodes = (comment: unknown, depth: number) =>
      Number(new RegExp(`D${depth} (\\d+)`).exec(String(comment))?.[1]);
    expect(rows.map(({ moves }) => moves)).toEqual(rows.map(({ comment }) => nodes(comment, 1)));
    for (const { board, comment } of rows.filter((_, index) => index % stride === 0)) {
      analyze(board);
      expect(sharedCore().perft(3), String(board)).toBe(nodes(comment, 3));
    }
  });

  it('says that a Git LFS pointer is one', () => {
    const { status, stderr } = attackmap(['run', corpusPath('chess/lfs-pointer.csv')]);
    expect(stderr).toContain('Git LFS pointer');
    expect(status).toBe(1);
  });
});
