import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { runToMemory } from '../support/product.js';
import { linesOf } from '../support/rows.js';

const runFile = (path: string, options = {}) => runToMemory({ inputs: corpusPath(path), ...options });
const expected = (path: string) => readFileSync(corpusPath(`games/${path}`), 'utf8');
const LAST = { plies: 'last', columns: 'index,ply,board' };

describeCorpus('the games of the corpus', () => {
  it.each([
    ['chess/lichess-dump.pgn', 67_291],
    ['chess/twic.pgn', 20_009],
    ['chess/chesscom.pgn', 1917],
    ['chess/tcec-double-960.pgn', 297],
    ['chess/cutechess.pgn', 1761],
    ['chess/chessbase-latin1.pgn', 2232],
    ['chess/lichess-study.pgn', 138],
    ['chess/openings.tsv', undefined],
    ['chess/kaggle-games.csv', undefined],
    ['xiangqi/ccpd-big5.pgn', 39_328],
    ['xiangqi/eleeye-gbk.pgn', 503],
    ['xiangqi/iccs.pgn', 18_002],
    ['xiangqi/wxf-fullwidth.pgn', 1393],
    ['xiangqi/chinese-utf8.pgn', 1393],
  ])('%s ends each game where it should', async (name, positions) => {
    const { text, warnings } = await runFile(`games/${name}`, LAST);
    const rows = linesOf(name.startsWith('xiangqi') ? text.replace(/ ([wb]) .*/g, ',$1') : text).slice(1);
    expect(rows).toEqual(linesOf(expected(name.replace(/\.\w+$/, '.last.csv'))).slice(1));
    const encoding = /big5|gbk/.exec(name)?.[0];
    expect(warnings).toEqual(encoding ? [expect.stringMatching(`${encoding}.*--encoding`)] : []);
    const boards = positions ?? rows.reduce((sum, row) => sum + Number(row.split(',')[1]) + 1, 0);
    expect((await runFile(`games/${name}`, { columns: 'ply' })).summary).toMatchObject({
      boards,
      records: rows.length,
    });
  });

  it('has every column of a Lichess dump', async () => {
    const wanted = expected('chess/lichess-dump.first-60.csv');
    const { text } = await runFile('games/chess/lichess-dump.pgn', { columns: linesOf(wanted)[0], where: 'index<=60' });
    expect(linesOf(text)).toEqual(linesOf(wanted));
  });

  it('refuses crazyhouse, and reads the games after it', async () => {
    const { text } = await runFile('games/chess/crazyhouse.pgn', { plies: 0, columns: 'index', onError: 'keep' });
    expect(text).toBe('index,error\n1,unsupported-variant\n2,unsupported-variant\n3,\n4,\n');
  });

  it('reads the tricky forms', async () => {
    const wanted = linesOf(expected('tricky/expected.csv'))
      .slice(1)
      .map((line) => line.split(',').slice(0, 5));
    const found = [];
    for (const name of new Set(wanted.map(([file]) => file))) {
      const { text } = await runFile(`games/tricky/${name}`, { ...LAST, onError: 'keep' });
      found.push(
        ...linesOf(text)
          .slice(1)
          .map((line) => [name, ...line.split(',')]),
      );
    }
    expect(found).toEqual(wanted);
  });

  it.each([
    ['forms/fen-then-moves.epd', 'status\ncheckmate\ncheck\n'],
    ['forms/xiangqi-fen-then-moves.txt', 'status\ncheckmate\n'],
  ])('plays the moves of %s', async (name, text) => {
    expect(await runFile(name, { columns: 'status' })).toMatchObject({ text, warnings: [] });
  });

  it('finds the puzzles that end in mate', async () => {
    const { summary } = await runFile('chess/lichess-puzzles.csv', { play: 'Moves', where: 'status=checkmate' });
    expect(summary).toMatchObject({ boards: 1992, written: 703, rejected: 0 });
  });
});
