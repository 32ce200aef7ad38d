// Games that were cut off and joined to others, and games without tags.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Input, Moves, Option, Output } from '../../dist/assembly/abi.js';
import { Core } from '../../dist/src/engine/core.js';
import { coreModule } from '../../dist/src/engine/module.js';
import { encodePlan } from '../../dist/src/engine/plan.js';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { game } from '../support/pgn.js';
import { generated, runToMemory, scratch } from '../support/product.js';
import { inputFile, linesOf, rowsOf, runOn } from '../support/rows.js';

const TAGS = ['Event', 'Game', 'Site', 'White', 'Red', 'Result', 'WhiteElo', 'WhiteTitle', 'FEN', 'Variant'];
const core = new Core(coreModule());

/** A line for each game: its tags and its last position. */
function gamesIn(text: string): string[] {
  core.input(text.length).set(Buffer.from(text, 'latin1'));
  return linesOf(Buffer.from(core.processFirst().output).toString());
}

function usePlan(rules: string): void {
  const keys = TAGS.map((name) => Buffer.from(name));
  const cells = [...TAGS.keys(), 'ply', 'board', 'error'].map((source) => ({ source, name: Buffer.from(`${source}`) }));
  const reading = { input: Input.Pgn, moves: Moves.AfterTags, keys };
  core.setPlan(encodePlan({ rules, ...reading, output: Output.JsonLines, options: Option.KeepFaults, cells }));
}

const splitGames = (text: string): string[] => text.split(/(?<=[^\]\s]\s*\n)(?=\[)/).filter((part) => /^\[/.test(part));

function expectJoinsAtEveryOffset(rules: string, [cut, ...whole]: string[]): void {
  usePlan(rules);
  for (const joined of [whole.join(''), `\xef\xbb\xbf${whole[0]}`]) {
    const wanted = gamesIn(joined);
    expect(wanted.map((line) => JSON.parse(line).error)).toEqual(joined[0] === '[' ? whole.map(() => null) : [null]);
    for (let length = 0; length <= cut.length; length++) {
      const found = gamesIn(cut.slice(0, length) + joined);
      if (found.length > wanted.length + 1 || found.slice(-wanted.length).join() !== wanted.join())
        expect(found.slice(1), JSON.stringify(cut.slice(Math.max(length - 60, 0), length))).toEqual(wanted);
    }
  }
}

const HAND_MADE = [
  '[Event "A [1]"] {first}\n; a line\n[White "\\"W\\""]\n[Variant "Chess960"]\n[Result "1-0"]\n\n1. e4 ; a\n(1. d4 {b}) e5 [#]\n%c\n1-0\n\n',
  '[Event "B"]\n[Result "0-1"]\n\n1. d4 d5 0-1\n\n',
  '[Event "C"]\n[Site "c"]\n\n1. c4 {book} *\n',
];

describe('whole games come back after one that is cut at any offset', () => {
  it.each(['\n', '\r\n', ' \n '])('with %j', (lineBreak) => {
    expectJoinsAtEveryOffset(
      'chess',
      HAND_MADE.map((text) => text.replaceAll('\n', lineBreak)),
    );
  });

  it('for any thread count and shard split', async () => {
    const [cut, whole] = splitGames(generated({ rules: 'chess', to: 'pgn', count: 2 }));
    const lengths = Array.from({ length: 700 }, (_, length) => length);
    const text = lengths
      .map((length) => cut.slice(0, length) + whole.replace(/Site "[^"]*/, `Site "#${length}`))
      .join('');
    const options = { inputs: inputFile(text), onError: 'keep', plies: 'last', columns: 'index,Site,Event,board' };
    const rows = async (more, tuning?) => linesOf((await runToMemory({ ...options, ...more }, tuning)).text).slice(1);
    const [{ Event, board }] = await rowsOf(whole, { plies: 'last', columns: 'Event,board' });
    const all = await rows({});
    expect(all.map((row) => row.replace(/^\d+,/, '')).filter((row) => row.startsWith('#'))).toEqual(
      lengths.map((length) => `#${length},${Event},${board},`),
    );
    for (const count of [2, 7]) {
      const shards = [];
      for (let index = 0; index < count; index++) shards.push(...(await rows({ shard: `${index}/${count}` })));
      expect(shards).toEqual(all);
    }
    expect(await rows({ threads: 3 }, { chunkBytes: 20_000, onlyWorkers: true })).toEqual(all);
  });
});

describeCorpus('real games come back after one that is cut at any offset', () => {
  it.each([
    'chess/lichess-dump.pgn',
    'chess/twic.pgn',
    'chess/chesscom.pgn',
    'chess/cutechess.pgn',
    'chess/chessbase-latin1.pgn',
    'chess/lichess-study.pgn',
    'xiangqi/iccs.pgn',
    'xiangqi/chinese-utf8.pgn',
  ])('%s', (name) => {
    const games = splitGames(readFileSync(corpusPath(`games/${name}`), 'latin1').slice(0, 60_000));
    expectJoinsAtEveryOffset(name.split('/')[0], games.slice(0, 3));
  });
});

describe('a game whose Result is decided, but whose moves have no result', () => {
  const [open, closed] = ['1. e4 e5', '1. e4 e5 1-0 and so on'].map(
    (moves) => `[Event "A"]\n[Result "1-0"]\n\n${moves}`,
  );

  it.each([
    ['is last', `${closed}\n\n${open}\n\n`, [6]],
    ['touches the next', `${closed}\n\n${open}${closed}\n${open}`, [6]],
    ['is followed by an empty line', `${open}\n\n${closed}`, []],
    ['is undecided after all', open.replace('1-0', '*'), []],
  ])('is named once if it may be cut off: one that %s', async (_, text, lines) => {
    for (const chunkBytes of [1, 1 << 20]) {
      const { warnings, summary } = await runOn(text, {}, { chunkBytes });
      expect(warnings).toEqual(lines.map((line) => expect.stringMatching(`input:${line}: .*cut off`)));
      expect(summary.boards).toBe(3 * text.match(/Event/g).length);
    }
  });

  it('is named in each input, also on the way to Parquet', async () => {
    const inputs = scratch({ 'a.pgn': open, 'b.pgn': open });
    const { warnings } = await runToMemory({ inputs, output: `${scratch()}/out.parquet` });
    expect(warnings).toEqual([expect.stringMatching(/a\.pgn.*cut off/), expect.stringMatching(/b\.pgn.*cut off/)]);
  });
});

describe('games without tags', () => {
  const pliesOf = async (text, options = {}) =>
    (await rowsOf(text, { plies: 'last', columns: 'ply,Event', ...options }))
      .map(({ ply, Event }) => `${Event ?? ''}${ply}`)
      .join();

  it.each([
    ['1. e4 1-0\n\n1. d4 d5 0-1\n1. c4', 'A1,2,1'],
    ['1. e4 e5\n \n\ufeff1. Nf3', 'A2,1'],
    ['1. e4 1-0\n1. d4 d5', 'A1,2'],
    ['1-0\n\n1. d4', 'A0,1'],
    ['1. e4 1-0 :(\n\n1. d4 d5', 'A1,2'],
    ['{Before} $1\n\n1. e4', 'A1'],
    ['1. e4\n\n1... e5', 'A2'],
    ['1. e4\n\n1. ... e5', 'A2'],
    ['1. e4 {or\n\n1. d4} (\n\n1. c4) e5', 'A2'],
    ['1. e4 1-0\n\n1. The first note\n\n1. 红方先手', 'A1'],
  ])('are found after the moves %j', async (moves, wanted) => {
    expect(await pliesOf(game(moves) + game('1. e4'))).toBe(`${wanted},A1`);
  });

  it('are found in Chinese, and in full width', async () => {
    expect(await pliesOf(game('1. 炮二平五\n\n１．Ｃ２＝５ Ｈ８＋７\n\n1. Cbe2'))).toBe('A1,2,1');
  });

  it('are read past the limit on a record, whole or in shards', async () => {
    const inputs = inputFile(`1. e4 {${'long '.repeat(400)}}\ne5 2. Nf3 1-0\n\n1. d4\n\n`.repeat(9000));
    const options = { inputs, plies: 'last', columns: 'index,ply' };
    const wanted = Array.from({ length: 18_000 }, (_, index) => `${index + 1},${index % 2 ? 1 : 3}`);
    const rows = async (more) => linesOf((await runToMemory({ ...options, ...more })).text).slice(1);
    expect(await rows({})).toEqual(wanted);
    expect([...(await rows({ shard: '0/2' })), ...(await rows({ shard: '1/2' }))]).toEqual(wanted);
  });
});
