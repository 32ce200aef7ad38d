// `--to pgn`: the text that it writes, and what it means beside each other option.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { rows } from '../../dist/src/index.js';
import { asLines, fens, killRun, listing, runInProcess, textOf } from '../support/jobs.js';
import { AWKWARD, game, XIANGQI_GAMES } from '../support/pgn.js';
import { generated, runToMemory, scratch } from '../support/product.js';
import { describeWithServer, startServer } from '../support/queue.js';

const toPgn = (data, options = {}, tuning = {}) => runToMemory({ data, to: 'pgn', ...options }, tuning);
const pgnOf = async (data, options = {}) => (await toPgn(data, options)).text;
const gamesIn = (text) => text.split(/(?<=\n\n)(?=\[Event )/).filter(Boolean);
const movetextOf = (text) => text.split('\n\n')[1];
const asJsonLines = (records) => asLines(records.map((record) => JSON.stringify(record)));

async function cellsOf(data, columns, options = {}) {
  const { text } = await runToMemory({ data, to: 'jsonl', columns, ...options });
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

const roster = (result = '*') =>
  `[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "?"]\n[White "?"]\n[Black "?"]\n[Result "${result}"]\n`;
const START = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
const ENDING = '4k3/8/8/8/8/8/4P3/4K3 b - - 3 40';
const MATE = game('1. f3 {weak} e5 (1... e6) 2. g4?? $4 Qh4# 0-1');
const GAMES = generated({ rules: 'chess', to: 'pgn', count: 150, seed: 5 });

describe('a game from PGN', () => {
  test('keeps its text, however the file was saved', async () => {
    const clean = game('1. e4 e5 *') + MATE + game('1. d4 ; a note\nd5 *');
    expect(await pgnOf(clean)).toBe(clean);
    expect(await pgnOf(clean, { where: 'status=checkmate' })).toBe(MATE);
    for (const lineEnd of ['\r\n', '\r', '\r\r\n']) expect(await pgnOf(clean.replaceAll('\n', lineEnd))).toBe(clean);
    expect(await pgnOf(clean.replaceAll('[Event', '\n \n\ufeff[Event').trimEnd())).toBe(clean);
  });

  test('is written as UTF-8', async () => {
    const text = game('1. e4 {très fort} *', '[White "Hübner"]\n');
    const written = await toPgn(Buffer.from(text, 'latin1'));
    expect(written.text).toBe(text);
    expect(written.warnings.join()).toMatch(/Latin-1/);
  });

  test('gains tags or a result if it has none', async () => {
    expect(await pgnOf('1. e4 e5 1-0\n', { from: 'pgn' })).toBe(`${roster('1-0')}\n1. e4 e5 1-0\n\n`);
    expect(await pgnOf(game('1. e4 ; so far'))).toBe(game('1. e4 ; so far\n*'));
    expect(await pgnOf(game('1. e4', '[Result "1-0"]\n'))).toBe(game('1. e4\n1-0', '[Result "1-0"]\n'));
    expect(await pgnOf(game('1. f3 e5 2. g4 Qh4#'))).toBe(game('1. f3 e5 2. g4 Qh4#\n0-1'));
    expect(await pgnOf('[Event "A"]\n', { mark: 'x' })).toBe(game('{x}\n*'));
  });

  test.each([
    ['ply == 0 or ply == 3', '1. f3 e5 2. g4?? $4 {weak} Qh4# 0-1', '{x} 1. f3 e5 2. g4?? $4 {x} {weak} Qh4# 0-1'],
    ['ply == 1', '1.e4(1.d4)e5 *', '1.e4 {x} (1.d4)e5 *'],
    ['ply == 5', '1. e4 a6 2. e5 d5 3. exd6 e.p. a5 *', '1. e4 a6 2. e5 d5 3. exd6 e.p. {x} a5 *'],
    ['ply == 0', '%escaped\n1. e4 *', '{x}\n%escaped\n1. e4 *'],
    ['status=checkmate', '1. f3 e5 2. g4 Qh4#0-1', '1. f3 e5 2. g4 Qh4# {x} 0-1'],
  ])('is marked where %s in %j', async (where, moves, marked) => {
    const tags = moves.endsWith('0-1') ? '[Result "0-1"]\n' : '';
    expect(await pgnOf(game(moves, tags), { where, mark: 'x' })).toBe(game(marked, tags));
  });

  test.each([
    ['chess', AWKWARD],
    ['Xiangqi', XIANGQI_GAMES],
  ])('reads back with the same positions, and a mark at each: %s', async (_, data) => {
    const options = { onError: 'skip' };
    const marked = await cellsOf(await pgnOf(data, { ...options, mark: 'here' }), 'Event,ply,board,comment');
    const original = await cellsOf(data, 'Event,ply,board,comment', options);
    expect(marked).toEqual(original.map((row) => ({ ...row, comment: `here ${row.comment ?? ''}`.trim() })));
  });
});

describe('any other record', () => {
  test('becomes a game in the export format', async () => {
    const table = `id,Rating,white,date,result,fen,moves,note\n7,1500,"Tal, M.",1960-03-15,1/2-1/2,${ENDING},e8d7 e2e4 d7e6,\n`;
    expect(await pgnOf(table, { play: 'moves', plies: 'all', where: 'ply == 2', mark: 'look' })).toBe(`[Event "?"]
[Site "?"]
[Date "1960.03.15"]
[Round "?"]
[White "Tal, M."]
[Black "?"]
[Result "1/2-1/2"]
[FEN "${ENDING}"]
[Rating "1500"]
[SetUp "1"]
[id "7"]

40... Kd7 41. e4 {look} 41... Ke6 1/2-1/2

`);
  });

  test('has a FEN tag unless it has moves from the usual start', async () => {
    const tagged = (fen, movetext) => `${roster()}[FEN "${fen}"]\n[SetUp "1"]\n\n${movetext}\n\n`;
    const { text, warnings } = await toPgn(asLines([START, `${START} moves e2e4`, `${ENDING} bm Kd7; id "}";`]));
    expect(text).toBe(`${tagged(START, '*')}${roster()}\n1. e4 *\n\n${tagged(ENDING, '{bm Kd7; id ")";} *')}`);
    expect(warnings).toEqual([]);
  });

  test('names its variant, and keeps a field from passing for a tag with a meaning', async () => {
    const record = { moves: 'e4 e5 0-1', variant: 'standard', fen: 'final', setup: 'x', result: 'won', date: 'May' };
    expect(await pgnOf(asJsonLines([record]), { play: 'moves', field: false })).toBe(
      `${roster('0-1')}[input_date "May"]\n[input_fen "final"]\n[input_result "won"]\n[input_setup "x"]\n[input_variant "standard"]\n\n1. e4 e5 0-1\n\n`,
    );
    expect(await pgnOf('1k6/8/8/8/8/8/8/RK6 w Q - 0 1\n')).toContain('[Variant "Chess960"]');
    expect(await pgnOf('2 1 4\nG 10 5\nR 6 4\n\n0 0 0\n', { where: 'status=checkmate' })).toBe(
      `${roster('1-0')}[FEN "3k5/9/9/9/9/3R5/9/9/9/4K4 b - - 0 1"]\n[SetUp "1"]\n[Variant "Xiangqi"]\n\n1-0\n\n`,
    );
  });

  test.each([
    [{ moves: 'f3 e5 g4 Qh4' }, '0-1'],
    [{ moves: 'f3 e5 g4 Qh4 *', Result: '*' }, '0-1'],
    [{ moves: 'Kb6', fen: 'k7/P7/2K5/8/8/8/8/8 w - - 0 1' }, '1/2-1/2'],
    [{ moves: 'e4 0-1', result: '½-½' }, '1/2-1/2'],
    [{ moves: 'e4' }, '*'],
  ])('%j has the result %s', async (record, result) => {
    const text = await pgnOf(asJsonLines([record]), { play: 'moves' });
    expect(text).toContain(`[Result "${result}"]`);
    expect(text.trim().split(' ').at(-1)).toBe(result);
  });

  test('has names that PGN allows, each once', async () => {
    const text = await pgnOf(`fen,a b,a-b,红方,2nd,Elo (new)\n${ENDING},1,2,3,4,5\n`);
    expect(text.match(/^\[\w+ "\d"\]$/gm).join('')).toBe(
      '[Elo_new "5"][Field2nd "4"][Field4 "3"][SetUp "1"][a_b "1"][a_b_2 "2"]',
    );
  });

  test('keeps the tags and comments of a whole game in a field', async () => {
    const pgn = `[White "A \\"B\\""] {note}\n[Result "1-0"]\n[SetUp "1"]\n[FEN "${ENDING}"]\n\n40... Kd7 {[%clk 0:01:00]} 1-0`;
    const text = await pgnOf(asJsonLines([{ pgn, white: { rating: 1 }, result: '1-0' }]), { play: 'pgn' });
    expect(text).toBe(
      `${roster('1-0').replace('White "?', 'White "A \\"B\\"')}[FEN "${ENDING}"]\n[SetUp "1"]\n[input_white "{\\"rating\\":1}"]\n\n40... Kd7 {[%clk 0:01:00]} 1-0\n\n`,
    );
  });

  test('keeps JSON members that the sample lacks, whether or not a test reads them', async () => {
    const records = [...fens(6000).map((fen) => ({ fen })), { fen: ENDING, late: 5, later: [1, null], none: null }];
    const text = await pgnOf(asJsonLines(records), { where: '`late` == 5' });
    expect(text).toBe(`${roster()}[FEN "${ENDING}"]\n[SetUp "1"]\n[late "5"]\n[later "[1,null]"]\n\n*\n\n`);
  });

  test('is the same from CSV, JSON and Parquet, which may be mixed', async () => {
    const table = asLines(['id,fen,line', `a,${ENDING},Kd7 e4`, `b,${START},d4`]);
    const folder = scratch({ 'a.csv': table, 'more.csv': `fen,other,line\n${START},x,c4\n` });
    const inputs = ['a.csv', 'a.jsonl', 'a.parquet', 'more.csv'].map((name) => join(folder, name));
    for (const output of inputs.slice(1, 3)) await runInProcess({ inputs: inputs[0], output, columns: 'id,fen,line' });
    const { text } = await runToMemory({ inputs, to: 'pgn', play: 'line' });
    expect(text).toBe(`${(await pgnOf(table, { play: 'line' })).repeat(3)}${roster()}[other "x"]\n\n1. c4 *\n\n`);
  });

  test('fills its lines up to 79 characters', async () => {
    const moves = `${'Nf3 Nf6 Ng1 Ng8 '.repeat(60)}{${'a long comment '.repeat(30)}}`;
    const lines = movetextOf(await pgnOf(asJsonLines([{ moves }]), { play: 'moves' })).split('\n');
    expect(lines.length).toBeGreaterThan(20);
    for (const [index, line] of lines.entries()) {
      expect(line).toMatch(/^\S.{0,77}\S$|^\*$/);
      if (index) expect(`${lines[index - 1]} ${line.split(' ')[0]}`.length).toBeGreaterThan(79);
    }
  });
});

test.each([
  '"',
  '\\',
  'a\\"b\\',
  '}',
  '{',
  'a\r\n\r\n[Event "x"]\n[Site "y"]\n\n1. d4',
  'a"] [FEN "8',
  'a"] [',
  'a"] [X ',
  '\n% 1-0\t;',
])('the text %j spoils nothing as a field or a mark', async (awkward) => {
  const note = `<${awkward}`.trim();
  const table = asJsonLines([1, 2].map(() => ({ note, moves: 'e4 e5' })));
  const asComment = note
    .replace(/[\r\n\t]/g, ' ')
    .replaceAll('{', '(')
    .replaceAll('}', ')');
  const written = await pgnOf(table, { play: 'moves', where: 'ply == 1', mark: note });
  const expected = (comment) =>
    [1, 2].flatMap((index) =>
      [null, comment, null].map((comment) => ({ index, note: note.replace(/\r\n|[\n\t]/g, ' '), comment })),
    );
  expect(await cellsOf(written, 'index,note,comment')).toEqual(expected(asComment));
  const again = await pgnOf(written, { where: 'ply == 1', mark: note });
  expect(await cellsOf(again, 'index,note,comment')).toEqual(expected(`${asComment} ${asComment}`));
});

describe('beside other options', () => {
  test.each([
    [{ where: 'status=check' }],
    [{ where: 'status=check', limit: 7 }],
    [{ limit: 3 }],
    [{ plies: '70-80' }],
    [{ plies: '1-2', unique: true }],
    [{ unique: true, limit: 30 }],
    [{ sample: 0.01 }],
    [{ pov: 'mover', add: 'n=count(hanging & white_pieces)', where: 'n > 2' }],
    [{ rejectIf: 'ply % 64 < 63', onError: 'skip' }],
  ])('the games are those with rows, and the marks are at those rows: %j', async ({ limit, ...options }) => {
    const all = await cellsOf(GAMES, 'index,ply,Site', options);
    const sites = [...new Set(all.map(({ Site }) => Site))].slice(0, limit);
    const expected = all.filter(({ Site }) => sites.includes(Site)).map(({ Site, ply }) => ({ Site, ply }));
    expect(sites.length).toBeGreaterThan(2);
    const asked = { ...options, limit, mark: 'hit' };
    const { text, summary } = await toPgn(GAMES, asked);
    expect(summary.written).toBe(sites.length);
    expect(await cellsOf(text, 'Site,ply', { where: 'has(comment, "hit")' })).toEqual(expected);
    const whole = gamesIn(GAMES).filter((text) => sites.some((site) => text.includes(site)));
    expect(text.replace(/ \{hit\}|\{hit\} /g, '')).toBe(whole.join(''));
    const threaded = await toPgn(GAMES, { ...asked, threads: 2 }, { chunkBytes: 20_000, onlyWorkers: true });
    expect(threaded.text).toBe(text);
    expect(threaded.summary.boards).toBe(summary.boards);
  });

  test('--pov mover turns what a test sees, and not what is written', async () => {
    const text = await pgnOf(`${ENDING}\n`, { pov: 'mover', where: 'black_pieces & pawns', add: 'unused=board' });
    expect(text).toContain(`[FEN "${ENDING}"]`);
  });

  test('a bad game after the limit is not read, and one before it leaves whole games', async () => {
    const data = MATE + game('1. e5 *');
    expect(await pgnOf(data, { limit: 1 })).toBe(MATE);
    await expect(toPgn(data, { limit: 2 })).rejects.toThrow(/"e5", is illegal/);
    expect(await pgnOf(data + MATE, { onError: 'skip' })).toBe(MATE + MATE);
  });

  test('dropped positions give no warning', async () => {
    expect((await toPgn(asLines([START, ENDING]), { where: 'side=b' })).warnings).toEqual([]);
  });

  test.each([
    [{ columns: 'board' }, /--columns does not apply to pgn output/],
    [{ types: 'auto' }, /--types does not apply to pgn output/],
    [{ planes: 'pieces' }, /--planes applies only to/],
    [{ add: 'n=safe' }, /--add makes no column in pgn output/],
    [{ onError: 'keep' }, /--on-error keep does not apply to pgn output/],
    [{ mark: ' ' }, /--mark is empty/],
    [{ mark: 'x', to: 'csv' }, /--mark applies only to pgn output/],
    [{ data: generated({ rules: 'chesscover', count: 1 }) }, /pgn output is only for/],
  ])('%j is refused', async (options, message) => {
    await expect(toPgn(MATE, options)).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringMatching(message),
    });
  });

  test('rows takes no mark', async () => {
    await expect(async () => {
      for await (const _ of rows({ data: MATE, mark: 'x' }));
    }).rejects.toThrow(/mark does not apply/);
  });
});

describe('in files', () => {
  const options = { where: 'status=check', mark: 'check' };
  const tuning = { chunkBytes: 16_000, checkpointMilliseconds: 0 };

  test('the name tells the format and the compression, also when no game matches', async () => {
    const folder = scratch({ 'in/a.pgn': MATE, 'in/deep/b.pgn': game('1. e4 *'), 'empty.txt': '' });
    const inputs = join(folder, 'in');
    for (const name of ['x.pgn.gz', 'x.pgn.zst']) {
      await runInProcess({ inputs, output: join(folder, name), where: 'status=checkmate' });
      expect((await runToMemory({ inputs: join(folder, name), to: 'pgn' })).text).toBe(MATE);
    }
    await runInProcess({ inputs: join(folder, 'empty.txt'), output: join(folder, 'none.pgn.gz') });
    expect(gunzipSync(readFileSync(join(folder, 'none.pgn.gz')))).toHaveLength(0);
    await runInProcess({ inputs, output: join(folder, 'out/'), to: 'pgn', where: 'status=checkmate' });
    expect(listing(join(folder, 'out'))).toEqual(['a.pgn', 'deep', 'deep/b.pgn']);
    expect([textOf(folder, 'out/a.pgn'), textOf(folder, 'out/deep/b.pgn')]).toEqual([MATE, '']);
  });

  test('shards add up to the whole', async () => {
    const inputs = join(scratch({ 'a.pgn': GAMES }), 'a.pgn');
    let joined = '';
    for (const shard of ['0/3', '1/3', '2/3'])
      joined += (await runToMemory({ inputs, to: 'pgn', shard, ...options })).text;
    expect(joined).toBe(await pgnOf(GAMES, options));
  });

  test('a killed run resumes to the same games, up to the limit', async () => {
    const folder = scratch({ 'a.pgn': GAMES });
    const run = { ...options, limit: 60, inputs: join(folder, 'a.pgn'), output: join(folder, 'out.pgn'), resume: true };
    await killRun({ options: run, tuning, renameTo: 'checkpoint.json', isAfter: true });
    const resumed = await runInProcess(run, tuning);
    expect(resumed.warnings[0]).toMatch(/resuming after [1-9]/);
    const unbroken = await toPgn(GAMES, { ...options, limit: 60 }, tuning);
    expect(textOf(run.output)).toBe(unbroken.text);
    expect(resumed.summary.written).toBe(60);
  });

  test.each([
    ['PGN', (moves) => game(`${moves}*`), {}],
    ['a field', (moves) => asJsonLines([{ moves }]), { play: 'moves' }],
  ])('a game from %s may fill several parts of the output', async (_, wrap, reading) => {
    const plies = 20_000;
    const data = wrap('Nf3 Nf6 Ng1 Ng8 '.repeat(plies / 4)).repeat(2);
    const { text, summary } = await toPgn(data, { ...reading, mark: 'm'.repeat(500), limit: 1 });
    expect(summary).toMatchObject({ written: 1, boards: plies + 1 });
    expect(text.match(/\{m{500}\}/g)).toHaveLength(plies + 1);
    expect(await cellsOf(text, 'plies', { plies: 'last', from: 'pgn' })).toEqual([{ plies }]);
  });
});

describeWithServer('in the queue', () => {
  test('the parts add up to the games of a run', async () => {
    const { submit, work } = await startServer();
    const root = scratch({ 'in/a.pgn': GAMES });
    work(root);
    const flags = ['--to', 'pgn', '--where', 'status=check', '--mark', 'check'];
    expect((await submit(root, 'in', '-o', 'out/', '--shards', '2', '--wait', ...flags)).status).toBe(0);
    const options = { inputs: join(root, 'in'), output: join(root, 'whole.pgn'), where: 'status=check', mark: 'check' };
    const { summary } = await runInProcess(options);
    expect(textOf(root, 'out/part-00000.pgn') + textOf(root, 'out/part-00001.pgn')).toBe(textOf(options.output));
    expect(JSON.parse(textOf(root, 'out/_summary.json')).written).toBe(summary.written);
  });
});
