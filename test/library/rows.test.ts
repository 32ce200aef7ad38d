import { deepStrictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { analyze, rows, run } from '../../dist/src/index.js';
import { resultsOf } from '../../dist/src/schema/columns.js';
import { collect, cycle, expectRowsOfRun, FENS, failureOf, GAMES, slowly } from '../support/library.js';
import { scratch } from '../support/product.js';
import { parseJsonLines } from '../support/rows.js';
import { DATASETS, MATE, ROOK, XIANGQI } from '../support/samples.js';
import { zstdFrame } from '../support/zstd.js';

describe('rows gives what run writes', () => {
  it.each(DATASETS)('for $name, with bad records', ({ head, parts, tail }) =>
    expectRowsOfRun({ data: head + parts.map(({ text }) => text).join('') + tail, onError: 'keep' }),
  );

  it.each([
    ['chess', GAMES],
    ['xiangqi', 'data/xiangqi-games.pgn'],
    ['chesscover', 'data/chesscover-random.txt'],
  ])('for every column of %s', (rules, inputs) => expectRowsOfRun({ inputs, columns: resultsOf(rules), limit: 300 }));

  it.each([
    { where: 'status=check', add: ['near=around(kings)', 'half=safe / 2', 'early=ply < 9', 'who=White'] },
    { plies: '3-9', pov: 'mover', unique: true, columns: 'index,WhiteElo,side,board,move,eval' },
    { sample: 0.1, seed: 7, rejectIf: 'safe < 12', onError: 'skip' },
    { shard: '1/2', plies: 'last' },
  ])('with %o', (options) => expectRowsOfRun({ inputs: GAMES, ...options }));

  it('for typed and played fields, also from Parquet', async () => {
    const data = `FEN,Moves,Rating,Note\n${ROOK},h1h2 e8d8,1500,"é, 棋"\n${ROOK},O-O,,\n`;
    await expectRowsOfRun({ data, play: 'Moves', plies: 1, types: 'Rating:int' });
    const inputs = join(scratch(), 'in.parquet');
    await run({ data, output: inputs, columns: 'FEN,Moves,Rating,Note', types: 'auto' });
    await expectRowsOfRun({ inputs, play: 'Moves', plies: 'all' });
  });

  it('for JSON inputs whose members differ, even past the sample', async () => {
    const lines = Array.from(cycle(5000), (fen, id) => JSON.stringify({ id, fen }));
    lines.push(JSON.stringify({ late: { a: [1, '"'] }, fen: ROOK, safe: 'mine', text: 'é\n' }));
    const folder = scratch({ 'a.jsonl': lines.join('\n'), 'b.jsonl': JSON.stringify({ fen: MATE, other: true }) });
    await expectRowsOfRun({ inputs: folder });
  });

  it('on several threads', async () => {
    const data = `${FENS.join('\n')}\n`.repeat(600);
    await expectRowsOfRun({ data, threads: 2, columns: 'index,board', where: 'index % 97 == 0', limit: 3000 });
  });
});

describe('a row', () => {
  it('has its results as analyze gives them', async () => {
    const boards = [...FENS.slice(0, 50), MATE, '8/8/8/8/8/8/8/8 w', `${ROOK} moves e1g1`, `${ROOK} ;a note`];
    const found = await collect({ boards, columns: 'board,key,status,checkers,legal_moves,comment,flaw' });
    expect(boards.map((board) => analyze(board))).toMatchObject(found.map((row) => ({ ...row })));
    expect(found.slice(50, 52).map(({ legalMoves }) => legalMoves)).toEqual([[], null]);
  });

  it('is strictly equal to one of another call, and is plain without a bigint', async () => {
    deepStrictEqual(await collect({ boards: [XIANGQI] }), await collect({ data: XIANGQI }));
    deepStrictEqual(await collect({ boards: [MATE], columns: 'status' }), [{ status: 'checkmate' }]);
  });

  it.each([
    ['CSV', (names) => `fen,${names}\n${ROOK},${names}`],
    ['JSON', (names) => `{"fen":"${ROOK}",${names.map((name) => `"${name}":"${name}"`)}}`],
  ])('keeps every field of %s, whatever it is called', async (_, spell) => {
    const names = ['__proto__', 'constructor', 'then', 'toJSON', 'safe', 'whiteAttacks', 'input_whiteAttacks', 'a_b'];
    const [row] = await collect({ data: spell(names) });
    const { safe, status, whiteAttacks, blackAttacks } = analyze(ROOK);
    const renamed = { toJSON: 'input_toJSON', safe: 'input_safe', whiteAttacks: 'input_input_whiteAttacks' };
    expect(Object.entries(row)).toEqual([
      ['fen', ROOK],
      ...names.map((name) => [Object.hasOwn(renamed, name) ? renamed[name] : name, name]),
      ...Object.entries({ safe, status, whiteAttacks, blackAttacks }),
    ]);
    expect(JSON.stringify(row)).toContain('"__proto__":"__proto__"');
  });

  it('lets a result of a later release give way to a field', async () => {
    const data = `fen,key,legalMoves\n${MATE},a,b`;
    expect(await collect({ data, columns: 'key,result_key,legalMoves,legal_moves' })).toEqual([
      { key: 'a', resultKey: analyze(MATE).key, legalMoves: 'b', resultLegalMoves: [] },
    ]);
  });

  it('keeps the digits of a long number', async () => {
    const data = `{"fen":"${ROOK}","id":9007199254740993,"n":9007199254740991,"x":-Infinity,"list":[NaN,"NaN"]}`;
    const [row] = await collect({ data, columns: 'id,n,x,list' });
    expect(row).toEqual({ id: 9007199254740993n, n: 2 ** 53 - 1, x: -Infinity, list: [null, 'NaN'] });
    expect(JSON.parse(JSON.stringify(row)).id).toBe('9007199254740993');
  });
});

describe('the loop', () => {
  it('holds up the input while it is slow, and closes it on leaving', async () => {
    const state = { taken: 0, isClosed: false };
    const loop = rows({ boards: cycle(Infinity, state), threads: 1 });
    await sleep(20);
    expect(state.taken).toBe(0);
    for await (const _ of loop) {
      await sleep(200);
      break;
    }
    expect(state.taken).toBeLessThan(10_000);
    expect(state.isClosed).toBe(true);
    expect(await loop.next()).toEqual({ done: true, value: undefined });
  });

  it.each(['Node', 'web'])('holds up an endless %s stream, and cancels it on leaving', async (kind) => {
    const block = Buffer.from(`${FENS.join('\n')}\n`);
    let [sent, isClosed] = [0, false];
    const next = () => {
      sent += block.length;
      return block;
    };
    const close = () => {
      isClosed = true;
    };
    const data =
      kind === 'web'
        ? new ReadableStream({ pull: (controller) => controller.enqueue(next()), cancel: close })
        : new Readable({ read: () => data.push(next()) }).on('close', close);
    for await (const _ of rows({ data, threads: 2 })) {
      await sleep(200);
      break;
    }
    expect(sent).toBeLessThan(16 << 20);
    expect(isClosed).toBe(true);
  });

  it('closes boards that are silent on leaving', async () => {
    const boards = new PassThrough({ objectMode: true });
    boards.write(ROOK);
    for await (const _ of rows({ boards })) break;
    expect(boards.destroyed).toBe(true);
  });

  it('ends a call of next that is waiting, on leaving', async () => {
    const loop = rows({ data: new PassThrough() });
    expect(await Promise.all([loop.next(), loop.return()])).toMatchObject([{ done: true }, { done: true }]);
  });

  it.skipIf(!existsSync('/proc/self/fd'))('leaves no file or thread behind', () => {
    const fens = `${FENS.join('\n')}\n`.repeat(400);
    const cwd = scratch({ 'a.fen': fens, 'b.fen.gz': gzipSync(fens, { level: 1 }), 'c.fen.zst': zstdFrame(fens) });
    const script = `import { readdirSync, readlinkSync } from 'node:fs';
      import { rows } from '${new URL('../../dist/src/index.js', import.meta.url)}';
      let workers = 0;
      process.on('worker', (worker) => { workers++; worker.on('exit', () => workers--); });
      const fileOf = (fd) => { try { return readlinkSync('/proc/self/fd/' + fd); } catch { return ''; } };
      const files = () => readdirSync('/proc/self/fd').filter((fd) => fileOf(fd).includes('.fen')).length;
      for (const inputs of ['a.fen', 'b.fen.gz', 'c.fen.zst']) {
        let during;
        for await (const row of rows({ inputs, threads: 2, rejects: 'bad.jsonl', columns: 'index' })) {
          during ??= files();
          if (row.index === 100000) break;
        }
        if (inputs === 'a.fen') console.log(during, files(), workers);
        while (files()) await new Promise((resolve) => setTimeout(resolve, 10));
      }`;
    const result = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd,
      encoding: 'utf8',
      timeout: 60_000,
    });
    expect(result).toMatchObject({ status: 0, stdout: '1 0 0\n', stderr: '' });
    expect(readdirSync(cwd)).toHaveLength(3);
  });

  it('stops at once on its signal', async () => {
    const stopper = new AbortController();
    const loop = rows({ boards: FENS, signal: stopper.signal });
    await loop.next();
    stopper.abort('enough');
    await expect(loop.next()).rejects.toMatchObject({ code: 'aborted', cause: 'enough' });
  });

  it.each(['boards', 'data'])('stops on its signal while %s is silent', async (source) => {
    const silent = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
    expect(await failureOf({ [source]: silent, signal: AbortSignal.timeout(30) })).toMatchObject({ code: 'aborted' });
  });

  it('answers calls of next in order, when they do not wait for each other', async () => {
    const loop = rows({ boards: cycle(6000), columns: 'index' });
    const steps = await Promise.all(Array.from({ length: 6001 }, () => loop.next()));
    expect(steps.map(({ value }) => value?.index)).toEqual([
      ...Array.from({ length: 6000 }, (_, at) => at + 1),
      undefined,
    ]);
  });

  it('lists its bad records, and fails when all are bad', async () => {
    const rejects = join(scratch(), 'bad.jsonl');
    expect(await collect({ boards: [ROOK, '8/8/8 w'], onError: 'skip', rejects })).toHaveLength(1);
    expect(parseJsonLines(readFileSync(rejects, 'utf8'))).toMatchObject([{ file: '<boards>', index: 2 }]);
    expect(await failureOf({ boards: ['8/8/8 w'], onError: 'skip' })).toMatchObject({ code: 'no-good-records' });
  });
});

it.each([
  [undefined, 'object'],
  [[ROOK], 'source as inputs, data or boards'],
  [{ boards: [], output: 'out.csv' }, 'output does not apply'],
  [{ boards: [], planes: 'counts' }, 'planes does not apply'],
  [{ boards: [], from: 'csv' }, 'from does not apply to boards'],
  [{ boards: [], data: '' }, 'not both'],
  [{ data: '', inputs: 'a.fen' }, 'not both'],
  [{ boards: ROOK }, '[fen]'],
  [{ boards: Buffer.from(ROOK) }, 'as data'],
  [{ boards: [ROOK, `${ROOK}\r\n${MATE}`] }, '<boards>:2: this element holds several records'],
  [{ boards: [readFileSync(GAMES, 'utf8')] }, 'several records'],
  [{ data: [ROOK] }, 'as boards'],
  [{ data: Readable.from([{}]) }, 'text or bytes'],
  [{ data: ROOK, encoding: 'gbk' }, 'text already'],
  [{ data: slowly([ROOK]), encoding: 'gbk' }, 'text already'],
  [{ data: ROOK, shard: '0/2' }, 'needs files'],
  [{ boards: [ROOK], colums: 'safe' }, 'unknown option'],
])('refuses wrong options (%#)', async (options, words) => {
  expect(await failureOf(options)).toMatchObject({ name: 'UsageError', message: expect.stringContaining(words) });
});

it('gives the same rows from a bundle that has nothing of Node', async () => {
  const bundling = { bundle: true, platform: 'browser', globalName: 'library', write: false };
  const [{ text }] = buildSync({ entryPoints: ['dist/src/index.js'], ...bundling }).outputFiles;
  const ofWeb = { TextEncoder, TextDecoder, atob, AbortController, AbortSignal, MessageChannel, performance };
  const library = runInNewContext(`${text};library`, { ...ofWeb, structuredClone, setTimeout, clearTimeout });
  const options = { data: readFileSync(GAMES), where: 'attacks(queens) & e4', unique: true };
  const found = [];
  for await (const row of library.rows(options)) found.push(row);
  expect(JSON.stringify(found)).toBe(JSON.stringify(await collect(options)));
  expect(found.length).toBeGreaterThan(0);
});
