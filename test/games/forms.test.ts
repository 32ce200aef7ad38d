// The forms in which people have their games: exports with fields, other notations, and what is refused.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { analyze } from '../../dist/src/index.js';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { writeParquet } from '../support/duckdb.js';
import { collect } from '../support/library.js';
import { from, game } from '../support/pgn.js';
import { attackmap, runToMemory, scratch } from '../support/product.js';
import { failureOf, inputFile, linesOf, rowsOf, runOn } from '../support/rows.js';

const PAWN = '4k3/8/8/8/8/8/4P3/4K3 w - - 0 1';
const PAWN_PLAYED = '4k3/8/8/8/4P3/8/8/4K3 b - - 0 1';
const E4 = 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1';
const E4_E5 = 'rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2';
const LAST = { plies: 'last', onError: 'keep', columns: 'board' };

/** Each game's last position, or its error. */
const endsOf = async (contents, options = {}) =>
  (await rowsOf(contents, { ...LAST, ...options })).map(({ board, error }) => error ?? board);
const movesOf = async (contents, options = {}) =>
  (await rowsOf(contents, { columns: 'move', ...options })).map(({ move }) => move ?? '|').join(' ');
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

describeCorpus('the forms of games in the corpus', () => {
  const read = (name: string) => readFileSync(corpusPath(`games/forms/${name}`), 'latin1');
  const runOnForm = (name, options = {}) => runToMemory({ inputs: corpusPath(`games/forms/${name}`), ...options });

  it.each([
    ['as they are', (text) => text],
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['with a byte order mark', (text) => `\xef\xbb\xbf${text}`],
    ['with stray spaces', (text) => text.replaceAll('\n', ' \n ')],
  ])('end where they should, %s', async (_, save) => {
    const lines = linesOf(read('expected.csv')).slice(1);
    const wanted = lines.map((line) => /^([^,]+),"?(.*?)"?,\d+,([^,]+)$/.exec(Buffer.from(line, 'latin1').toString()));
    for (const [name, flags] of new Map(wanted.map(([, name, flags]) => [name, flags]))) {
      const [flag, value] = flags.split(' ');
      const found = await endsOf(Buffer.from(save(read(name)), 'latin1'), flag ? { [flag.slice(2)]: value } : {});
      expect(found, name).toEqual(wanted.filter((row) => row[1] === name).map((row) => row[3]));
    }
  });

  it('give what their README says', async () => {
    const columnOf = async (name, columns, plies) => linesOf((await runOnForm(name, { columns, plies })).text).slice(1);
    expect(await columnOf('eval-in-centipawns.pgn', 'ply,eval', '1-')).toEqual(['1,28', '2,-21', '3,']);
    expect(await columnOf('cut-in-tags-and-joined.pgn', 'Event,WhiteElo', 0)).toEqual(['A,2800', 'B,']);
    expect(await runOnForm('cut-short.pgn')).toMatchObject({
      summary: { written: 16 },
      warnings: [expect.stringContaining('may be cut off')],
    });
    for (const [name, form] of [
      ['playok.wxf', 'WXF'],
      ['dhtmlxq.ubb', 'DhtmlXQ'],
    ])
      for (const options of [{}, { from: 'pgn' }, { onError: 'skip', play: 1 }])
        await expect(runOnForm(name, options)).rejects.toThrow(new RegExp(`${form}.*save.* as PGN`));
  });
});

describe('the fields beside the moves', () => {
  const EXPORT = [
    { variant: 'standard', moves: 'e4 e5' },
    { variant: 'kingOfTheHill', moves: 'e4 e5' },
    { variant: 'fromPosition', moves: 'e4', initialFen: PAWN },
    { variant: 'Najdorf', moves: 'e4', initialFen: null },
    { variant: 'wild/8a', moves: 'e4', initial_setup: PAWN },
    { variant: 'wild/8a', moves: 'e4', initial_setup: '' },
  ];
  const ENDS = [E4_E5, 'unsupported-variant', PAWN_PLAYED, E4, PAWN_PLAYED, 'unsupported-variant'];
  const asParquet = (records) =>
    writeParquet(join(scratch(), 'in.parquet'), `FROM read_json('${inputFile(jsonLines(records))}')`);
  const endsIn = async (inputs, options = {}) =>
    (await collect({ inputs, ...LAST, ...options })).map(({ board, error }) => error ?? board);

  it('give the variant and the start, in JSON and in Parquet', async () => {
    expect(await endsOf(jsonLines(EXPORT).replaceAll('/', '\\/').replaceAll('wild\\', 'wild'))).toEqual(ENDS);
    expect(await endsIn(await asParquet(EXPORT))).toEqual(ENDS);
  });

  it.each([{ to: 'csv' }, { to: 'jsonl' }, { to: 'csv', columns: 'board' }])(
    'count when they come late: %j',
    async (options) => {
      const text = jsonLines([...Array(300).fill({ moves: `e4 e5 {${'x'.repeat(1000)}}` }), ...EXPORT]);
      const { text: rows } = await runOn(text, { plies: 'last', onError: 'keep', ...options });
      expect(linesOf(rows).slice(-6)).toEqual(ENDS.map((end) => expect.stringContaining(end)));
      if (options.to === 'jsonl') expect(JSON.parse(linesOf(rows)[302])).toMatchObject(EXPORT[2]);
      expect(rows.slice(0, 2000)).not.toMatch(/variant|initial/i);
    },
  );

  it('give the variant in a table, in any case, and leave it to --where', async () => {
    const text = 'moves,id,VARIANT\ne4 e5,1,blitz\ne4 e5,2,suicide\n';
    expect(await endsOf(text)).toEqual([E4_E5, 'unsupported-variant']);
    expect(await endsOf(text, { where: 'VARIANT == "blitz"' })).toEqual([E4_E5]);
    const castling = 'fen,moves,variant\n4k3/8/8/8/8/8/8/4K2R w K,O-O,chess960\n';
    expect(await movesOf(castling, { play: 'moves', plies: 0 })).toBe('e1h1');
  });

  it('may lack a board, but not the moves too', async () => {
    const records = [
      { fen: PAWN, m: 'e4' },
      { fen: null, m: 'e4' },
      { m: 'e4' },
      { fen: ' ', m: 'e4' },
      { fen: null },
      { fen: '' },
    ];
    const ends = [PAWN_PLAYED, E4, E4, E4, 'missing-field', 'empty-board'];
    expect(await endsOf(jsonLines(records), { play: 'm' })).toEqual(ends);
    expect((await endsIn(await asParquet(records), { play: 'm' })).slice(0, 4)).toEqual(ends.slice(0, 4));
    expect(await endsOf('fen,m\n,e4\n', { play: 'm', field: 'fen' })).toEqual([E4]);
  });

  it('may hold the last position, which --no-field passes over', async () => {
    const records = [
      { fen: null, moves: 'e4 e5' },
      { fen: E4_E5, moves: 'e4 e5' },
      { fen: E4, moves: 'e4' },
    ];
    for (const inputs of [inputFile(jsonLines(records)), await asParquet(records)]) {
      const warnings = [];
      const onWarning = (warning) => warnings.push(warning);
      expect(await endsIn(inputs, { field: false, onWarning })).toEqual([E4_E5, E4_E5, E4]);
      expect(await endsIn(inputs, { play: 'moves', onWarning })).toEqual([E4_E5, E4_E5, E4]);
      expect(warnings).toEqual([expect.stringMatching(/"fen".*--no-field is assumed/)]);
      expect(await endsIn(inputs, { play: 'moves', field: 'fen' })).toEqual([E4_E5, 'illegal-move', 'illegal-move']);
    }
    expect(await endsOf(jsonLines([EXPORT[2]]), { field: false, play: 'moves' })).toEqual([E4]);
  });

  it.each([
    ['1. e4 e5 1-0 1. d4', 1],
    ['1. e4 e5\n\n1. d4 d5', 1],
    [game('1. e4 e5') + game('1. d4'), 1],
    ['{a}\n\n1. e4 e5 1-0 "b"', 0],
  ])('hold one game: %j', async (moves, count) => {
    const { text, warnings } = await runOn(jsonLines([{ moves }]), { ...LAST, play: 'moves' });
    expect(text).toContain(E4_E5);
    expect(warnings).toEqual(Array(count).fill(expect.stringContaining('second game')));
  });
});

describe('other notations', () => {
  const PROMOTING = from('7k/PP6/8/8/8/8/8/R3K3 w Q - 0 1');

  it.each([
    ['R,D,T,F,C', '1. a8=T+ Rg7 2. b8C Rg6 3. O-O-O'],
    ['Кр,Ф,Л,С,К', '1. a8Л+ Крg7 2. b8=К Крg6 3. 0—0―0'],
    ['K,L,V,O,R', '1. Pa8=V ♚g7 2. b7b8n Kg6 3. O–O–O'],
  ])('of chess are read with the letters %s', async (letters, moves) => {
    expect(await movesOf(game(moves, PROMOTING), { letters })).toBe('a7a8r h8g7 b7b8n g7g6 e1c1 |');
  });

  it('are suggested, and never guessed', async () => {
    expect((await failureOf(game('1. e4 e5 2. Sf3'))).message).toContain('--letters');
    expect((await failureOf(game('1. Nf3'), { letters: 'K,D,T,L,S' })).code).toBe('bad-move');
    expect((await failureOf(game('1. h3e3 h10g8'), { firstRank: 0, rules: 'xiangqi' })).code).toBe('illegal-move');
    expect((await failureOf(game('1. h2e2 h10g8 2. h0g2'))).message).toContain('--first-rank');
    expect(await failureOf(game('1. e4 e5 2. e5'))).toMatchObject({
      message: expect.stringContaining("White's move 2"),
    });
  });

  it.each([
    [game('1. e4'), { letters: 'K,D,T,L' }],
    [game('1. e4'), { letters: 'K,d,T,L,S' }],
    [game('1. e4 e5 2. Nf3'), { firstRank: 1 }],
    [game('1. h2e2'), { letters: 'K,D,T,L,S' }],
    [game('1. h2e2'), { firstRank: 2 }],
    [`fen\n${PAWN}\n`, { letters: 'K,D,T,L,S' }],
    [`fen\n${PAWN}\n`, { field: true }],
  ])('are refused for %j with %j', async (text, options) => {
    expect((await failureOf(text, options)).code).toBe('usage');
  });

  it('have their first rank found wherever the moves are', async () => {
    const [fen, moves] = ['rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR b - - 0 1', 'h10g8 b3e3'];
    const last = { plies: 'last', columns: 'last_move' };
    const wanted = { last_move: 'b2e2' };
    expect(await rowsOf(`${fen} moves ${moves}\n`.repeat(20), last)).toEqual(Array(20).fill(wanted));
    expect(await rowsOf(`fen,m\n${fen},${moves}\n`, { ...last, play: 'm' })).toEqual([wanted]);
    expect(await collect({ boards: [`c4c5 ${moves}`], ...last })).toEqual([{ lastMove: 'b2e2' }]);
    expect(analyze(fen, { moves, firstRank: 1 }).lastMove).toBe('b2e2');
    expect(analyze('startpos', { moves: 'Sf3', letters: 'K,D,T,L,S' }).lastMove).toBe('g1f3');
  });

  it('tell a move of soldiers from a move number', async () => {
    const soldiers = from('3k5/9/4P4/4P4/4P4/9/9/9/9/5K3 w - - 0 1');
    expect(await movesOf(game('1.25.4 K4+1 2. 15=4 12.1-0', soldiers))).toBe('e6f6 d9d8 e7f7 |');
  });

  it('reach workers, shards and the command line', async () => {
    const cwd = scratch({ 'a.csv': `fen,moves\n${`${PAWN},Sf3 Sf6 Sg1\n`.repeat(40)}` });
    const options = { inputs: join(cwd, 'a.csv'), field: false, letters: 'K,D,T,L,S', plies: 2, columns: 'move' };
    const shard = (index) =>
      runToMemory({ ...options, shard: `${index}/2`, threads: 2 }, { chunkBytes: 300, onlyWorkers: true });
    const wanted = `move\n${'f3g1\n'.repeat(40)}`;
    expect((await shard(0)).text + (await shard(1)).text.slice('move\n'.length)).toBe(wanted);
    const flags = '--no-field --letters K,D,T,L,S --plies 2 --columns move --resume -o out.csv'.split(' ');
    expect(attackmap(['run', 'a.csv', ...flags], { cwd }).status).toBe(0);
    expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe(wanted);
  });
});

describe('results and evaluations', () => {
  const CASTLING = from('r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1');

  it.each([
    ['0-0', '1. 0-0 0-0-0 0-0 {both late}', 'e1g1 e8c8 |'],
    ['0-0', '1. Rh2 0-0-0', 'h1h2 e8c8 |'],
    ['0-0', '1. Rh20-0', 'h1h2 |'],
    ['1-0', '1. 0-0', 'e1g1 |'],
    ['1/2-1/2', '1. Rh8+1/2-1/2', 'h1h8 |'],
    ['+/-', '1. Rh2 +/-', 'h1h2 |'],
    ['1', '1. Rg1', 'h1g1 |'],
  ])('with the Result %s, %j has its moves', async (result, moves, wanted) => {
    const text = game(moves, `${CASTLING}[Result "${result}"]\n`);
    expect(await movesOf(text)).toBe(wanted);
    expect(await movesOf(jsonLines([{ text }]), { play: 'text' })).toBe(wanted);
  });

  it.each([
    ['31,22', 31],
    ['-29999,1', -29_999],
    ['-30000,0', null],
    ['0.31,22', 31],
    ['31', 3100],
    ['5e-05', 0],
    ['-1.5E+1,20', -1500],
    ['1e400', null],
  ])('[%%eval %s] is %j', async (value, wanted) => {
    expect(await rowsOf(game(`1. e4 {[%eval ${value}]}`), { plies: 1, columns: 'eval' })).toEqual([{ eval: wanted }]);
  });
});

describe('a guessed encoding', () => {
  const bytesOf = (text: string) =>
    Buffer.from(
      text.replace(/<(\w+)>/g, (_, hex) => Buffer.from(hex, 'hex').toString('latin1')),
      'latin1',
    );

  it.each([
    ['Windows-1251', 'c8e2e0edeee2', /windows-1252/],
    ['capitals of Windows-1251', 'c8c2c0cdcec2c8c2c0cdcec2c8c2c0cdcec2', /windows-1252/],
    ['GBK', 'd0bbbefc', /gbk/],
  ])('is named for %s', async (_, name, encoding) => {
    const text = bytesOf(game('1. e4', `[White "<${name}>"]\n`));
    const { warnings } = await runOn(text, { columns: 'White' });
    expect(warnings).toEqual([expect.stringMatching(encoding)]);
    expect(warnings[0]).toContain('--encoding');
    expect((await runOn(text, { columns: 'White', encoding: 'gbk' })).warnings).toEqual([]);
  });

  it('loses no move to a brace that it would swallow', async () => {
    expect(await movesOf(bytesOf(game('1. e4 {<c4c0c4c0c4>} e5 {b} 2. Nf3')))).toBe('e2e4 e7e5 g1f3 |');
  });

  it('loses none past the sample, and keeps a brace that is part of a character', async () => {
    const first = game(`1. e4 {<d0bbbefc> ${'long '.repeat(60_000)}}`);
    const text = bytesOf(first + game('1. d4 {caf<e9>} d5 {<817d>} 2. c4 {<e9>}'));
    const rows = await rowsOf(text, { columns: 'last_move,comment', where: 'index == 2', plies: '1-' });
    expect(rows.map(Object.values)).toEqual([
      ['d2d4', 'caf\ufffd'],
      ['d7d5', '亇'],
      ['c2c4', '\ufffd'],
    ]);
  });
});

describe('what is refused', () => {
  it.each([
    ['id,moves\n1,e4 e5\n', { from: 'pgn' }, /without a game/],
    [`${PAWN}\n`, { from: 'pgn' }, /without a game/],
    ['{"moves":"e4"}\n', { from: 'pgn' }, /without a game/],
    ['[section]\nkey=1\n', { from: 'pgn' }, /without a game/],
    ['RED a\nSTART{\n 1. C8.5 h8+7 }END\n', { from: 'pgn' }, /WXF/],
    [`XQ\n${'\0'.repeat(1021)}`, {}, /XQF/],
    [`\0\0,\0.\x01${'\0'.repeat(40)}`, {}, /ChessBase/],
    ['game,ply,move\n1,1,e4\n1,2,e5\n1,3,Nf3\n1,4,Nc6\n', {}, /one move a row(?!.*--play)/],
    ['n,white,black\n1,e4,e5\n2,Nf3,Nc6\n', {}, /one move a row/],
    [jsonLines(['h2e2', 'h9g7', 'h0g2'].map((move) => ({ move }))), {}, /one move a row/],
  ])('%j with %j is named', async (text, options, message) => {
    expect(await failureOf(text, options)).toMatchObject({
      code: 'not-boards',
      message: expect.stringMatching(message),
    });
  });

  it('replaces no good output', async () => {
    const [inputs, output] = [scratch({ 'a.csv': 'id,moves\n1,e4 e5\n' }), `${scratch()}/`];
    const run = (options) => runToMemory({ inputs: join(inputs, 'a.csv'), output, ...options });
    const written = () => readFileSync(join(output, readdirSync(output).at(-1)), 'utf8');
    await run({});
    const good = written();
    await expect(run({ from: 'pgn' })).rejects.toMatchObject({ code: 'not-boards' });
    expect(written()).toBe(good);
  });

  it('names a malformed tag', async () => {
    expect((await failureOf(game('1. e4', '[Variant "Atomic\']\n'))).message).toMatch(/the Variant tag is malformed/);
  });
});
