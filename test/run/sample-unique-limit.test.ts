// --sample, --unique and --limit, against the same run without them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { planJob } from '../../dist/src/commands/queue/manifest.js';
import { KeySet } from '../../dist/src/run/key-set.js';
import { cellsOf, writeParquet } from '../support/duckdb.js';
import { asLines, asQuotedCsv, fens, killRun, listing, runInProcess } from '../support/jobs.js';
import { generated, runToMemory, scratch, startAttackmap } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { failureOf, inputFile, parseJsonLines, rowsOf, runOn } from '../support/rows.js';

const random = new Random(5);
const distinct = fens(500, { badEvery: 41 });
const boards = times(1500, () => random.pick(distinct));
const lines = asLines(boards);
const pgn = generated({ rules: 'chess', to: 'pgn', count: 40 });
const tuning = { chunkBytes: 4096 };
const WAYS = [
  ['one thread', { threads: 1 }, tuning],
  ['one chunk', { threads: 1 }, {}],
  ['workers', { threads: 3 }, { ...tuning, onlyWorkers: true }],
];

async function rowsAndSummary(inputs, options, tuned) {
  const { text, summary } = await runToMemory({ inputs, to: 'jsonl', onError: 'keep', ...options }, tuned);
  return { rows: parseJsonLines(text), summary };
}

function firstOfEachKey(rows) {
  const seen = new Set();
  return rows.filter(({ key }) => key === null || seen.size < seen.add(key).size);
}

async function asParquet(rows) {
  const folder = scratch({ 'a.csv': asQuotedCsv(rows) });
  return writeParquet(join(folder, 'a.parquet'), `FROM read_csv('${folder}/a.csv', header = true)`);
}

const INPUTS = {
  FENs: () => inputFile(lines),
  'several files': () =>
    scratch({ 'a.fen': asLines(boards.slice(0, 100)), 'b.fen.gz': gzipSync(lines), 'c.fen': lines }),
  games: () => inputFile(`${pgn}[Event "bad"]\n\n1. e5 *\n\n${pgn}`),
  Parquet: () => asParquet(boards),
};

describe.each(Object.entries(INPUTS))('on %s', (_, makeInput) => {
  it('--unique and --limit keep the same rows and counts on any threads', async () => {
    const inputs = await makeInput();
    const base = { columns: 'file,index,board,key,status,safe', pov: 'mover' };
    const chosen = { ...base, where: 'index!=3,4', sample: 0.8 };
    const { rows: everything } = await rowsAndSummary(inputs, base);
    const { rows: all } = await rowsAndSummary(inputs, chosen);
    const unique = firstOfEachKey(all);
    const limit = Math.floor(unique.length * 0.9);
    expect(unique.length).toBeLessThan(all.length * 0.7);

    const last = JSON.stringify(unique[limit - 1]);
    const read = everything.slice(0, everything.findIndex((row) => JSON.stringify(row) === last) + 1);
    const good = read.filter(({ error }) => !error);
    for (const [way, threads, tuned] of WAYS) {
      const { rows, summary } = await rowsAndSummary(inputs, { ...chosen, ...threads, unique: true, limit }, tuned);
      expect(rows, way).toEqual(unique.slice(0, limit));
      expect(summary, way).toMatchObject({
        written: limit,
        boards: good.length,
        rejected: read.length - good.length,
        records: new Set(good.map(({ file, index }) => file + index)).size,
        status: { none: good.filter(({ status }) => status === 'none').length },
      });
    }
    const [, threads, tuned] = WAYS[2];
    expect((await rowsAndSummary(inputs, { ...chosen, ...threads, unique: true }, tuned)).rows).toEqual(unique);
  });
});

it('expressions choose the same rows in both passes', async () => {
  const inputs = inputFile(pgn + pgn);
  const options = {
    columns: 'index,ply,key,own',
    add: 'own=count(own_pieces & white_attacks)',
    where: ['own % 3 != 0', 'WhiteElo > 1200'],
    rejectIf: 'count(pins) > 0',
    onError: 'skip',
  };
  const unique = firstOfEachKey((await rowsAndSummary(inputs, options)).rows);
  const limit = unique.length - 50;
  const rejected = new Set();
  for (const [way, threads, tuned] of WAYS) {
    const { rows, summary } = await rowsAndSummary(inputs, { ...options, ...threads, unique: true, limit }, tuned);
    expect(rows, way).toEqual(unique.slice(0, limit));
    rejected.add(summary.rejected);
  }
  expect([limit > 500, rejected.size, rejected.has(0)]).toEqual([true, 1, false]);
});

describe('--limit', () => {
  const good = asLines(fens(3000));

  it.each([0, 1, 64, 65, 3000, 3001])('%i gives that many rows, or all', async (limit) => {
    const all = await rowsOf(good, { columns: 'index' });
    expect(await rowsOf(good, { columns: 'index', limit }, tuning)).toEqual(all.slice(0, limit));
  });

  it.each([WAYS[0], WAYS[2]])('is not failed by what follows its last row, on %s', async (_, threads, tuned) => {
    const long = asLines(fens(12_000));
    for (const [files, limit] of [
      [{ 'a.fen': `${good}8/8/x w\n${good}` }, 3000],
      [{ 'a.fen': good, 'b.fen': 'no boards here' }, 3000],
      [{ 'a.fen.gz': gzipSync(long).subarray(0, -2000) }, 5000],
    ]) {
      const options = { inputs: scratch(files), ...threads, limit };
      expect((await runToMemory(options, tuned)).summary).toMatchObject({ written: limit, boards: limit, rejected: 0 });
      expect((await runToMemory({ ...options, limit: 12_000 }, tuned).catch((error) => error)).name).toBe('InputError');
    }
  });

  it('is not failed by a bad game that is read with the last row, when that comes in a later part', async () => {
    const folder = scratch({ 'a.pgn': `${pgn}[Event "bad"]\n\n1. e5 *\n\n` });
    const options = { inputs: join(folder, 'a.pgn'), output: join(folder, 'a.npy'), planes: 'legal', limit: 2200 };
    expect((await runInProcess(options, { chunkBytes: 1 << 22 })).summary).toMatchObject({
      written: 2200,
      rejected: 0,
    });
  });

  it('finishes a Parquet file, with the fields of Parquet input', async () => {
    const [inputs, output] = [await asParquet(fens(300)), join(scratch(), 'out.parquet')];
    await runInProcess({ inputs, output, limit: 70 });
    expect(await cellsOf(output, 'id, note')).toEqual((await cellsOf(inputs, 'id, note')).slice(0, 70));
  });

  it.each(['1', '2'])('ends the reading of an endless pipe, with --threads %s', async (threads) => {
    const output = join(scratch(), 'out.csv');
    const { child, done } = startAttackmap([
      'run',
      '--limit=2',
      '--columns=index',
      `--threads=${threads}`,
      '-o',
      output,
    ]);
    const endless = new Readable({ read: () => endless.push(good) });
    pipeline(endless, child.stdin, () => {});
    expect([(await done).status, readFileSync(output, 'utf8')]).toEqual([0, 'index\n1\n2\n']);
  });
});

describe('--resume', () => {
  it.each([
    ['carries on under --limit', { limit: 900 }, /resuming after/],
    ['starts again under --unique', { unique: true }, /skipped \d+ bad/],
  ])('%s', async (_, extra, warning) => {
    const folder = scratch({ 'a.fen': lines });
    const at = (name) => join(folder, name);
    const options = { inputs: at('a.fen'), output: at('out.csv'), onError: 'skip', resume: true, ...extra };
    const tuned = { chunkBytes: 1024, checkpointMilliseconds: 0 };
    await runInProcess({ ...options, output: at('whole.csv'), resume: false });
    await killRun({
      options,
      tuning: tuned,
      ...(extra.unique ? { step: 20 } : { renameTo: 'checkpoint.json', isAfter: true }),
    });
    expect((await runInProcess(options, tuned)).warnings[0]).toMatch(warning);
    expect(readFileSync(at('out.csv'), 'utf8')).toBe(readFileSync(at('whole.csv'), 'utf8'));
    expect((await runInProcess(options, tuned)).solvedBoards).toBe(0);
  });
});

describe('--sample', () => {
  const sampleOf = async (contents, options) =>
    (await rowsOf(contents, { columns: 'index,ply', sample: 0.3, ...options }, tuning)).map(
      ({ index, ply }) => `${index}:${ply}`,
    );

  it.each([
    ['games', pgn],
    ['FENs', asLines(fens(3000))],
  ])('keeps about its share of %s, chosen by the seed', async (_, text) => {
    const [all, some, more, others] = [
      await sampleOf(text, { sample: 1 }),
      await sampleOf(text),
      await sampleOf(text, { sample: 0.6 }),
      await sampleOf(text, { seed: 1 }),
    ];
    expect(all).toHaveLength((await rowsOf(text)).length);
    const isNear = (count, share) =>
      Math.abs(count - share * all.length) < 4 * Math.sqrt(all.length * share * (1 - share));
    expect([isNear(some.length, 0.3), isNear(more.length, 0.6), isNear(others.length, 0.3)]).toEqual([
      true,
      true,
      true,
    ]);
    expect(more).toEqual(expect.arrayContaining(some));
    expect(isNear(some.filter((row) => others.includes(row)).length, 0.09)).toBe(true);
    expect(await sampleOf(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(some);
    const shards = [await sampleOf(text, { shard: '0/2' }), await sampleOf(text, { shard: '1/2' })];
    expect(shards.flat()).toEqual(some);
    expect((await rowsOf(text, { columns: 'index', sample: 0.3 })).map(({ index }) => index)).toEqual(
      some.map(Number.parseFloat),
    );
  });

  it('chooses the rows of Parquet whatever the columns', async () => {
    const inputs = await asParquet(fens(400));
    const indexes = async (columns) =>
      (await rowsAndSummary(inputs, { columns, sample: 0.5 })).rows.map(({ index }) => index);
    const some = await indexes('index');
    expect(some.length).toBeGreaterThan(150);
    expect(await indexes('note,index,id,board')).toEqual(some);
  });
});

describe('--unique', () => {
  it('holds keys that share a half, through every growth of their table', () => {
    const [keys, set] = [new Set(), new KeySet(Number.POSITIVE_INFINITY)];
    let wrong = 0;
    for (let count = 0; count < 100_000; count++) {
      const [low, high] = [
        Math.imul(random.between(-300, 300), 7_158_271),
        Math.imul(random.between(1, 200), 0x0a12_3457),
      ];
      wrong += Number(set.add(low, high) !== keys.size < keys.add(`${low},${high}`).size);
    }
    expect([wrong, keys.size > 50_000, keys.size < 90_000]).toEqual([0, true, true]);
  });

  it('goes by output, under -o DIR/', async () => {
    const inputs = scratch({ 'a.fen': asLines(fens(50)).repeat(2), 'b.fen': asLines(fens(50)) });
    const count = new Set((await rowsOf(asLines(fens(50)), { columns: 'key' })).map(({ key }) => key)).size;
    expect((await runInProcess({ inputs, output: `${scratch()}/`, unique: true })).summary.written).toBe(2 * count);
  });

  it.each([WAYS[0], WAYS[2]])('says when memory runs out, and publishes nothing, on %s', async (_, threads, tuned) => {
    const folder = scratch();
    const options = { ...threads, unique: true, output: join(folder, 'a.npy'), labels: join(folder, 'a.csv') };
    const failure = await failureOf(asLines(fens(5000)), options, { ...tuned, maxSpareBytes: 1000 });
    expect(failure).toMatchObject({ name: 'IoError', code: 'out-of-memory' });
    expect(failure.message).toMatch(/^--unique ran out of memory after [\d,]{3,} distinct positions/);
    expect(listing(folder)).toEqual([]);
  });
});

describe('wrong usage', () => {
  it.each([
    [{ unique: true, shard: '0/2' }, /--unique does not work with --shard.*column key/],
    [{ limit: 5, shard: '0/2' }, /--limit does not work with --shard/],
    [{ limit: 1.5 }, /--limit takes a whole number/],
    [{ sample: 0 }, /--sample takes a share/],
    [{ sample: 5 }, /--sample takes a share/],
    [{ sample: Number.NaN }, /--sample takes a share/],
    [{ seed: 1 }, /--seed needs --sample/],
    [{ pov: 'black' }, /--pov "black" is not one of white, mover/],
  ])('%o', async (options, message) => {
    await expect(runOn(lines, options)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
  });

  it('is refused with many outputs, and by the queue', async () => {
    const options = { inputs: scratch({ 'a.fen': lines, 'b.fen': lines }), output: `${scratch()}/` };
    await expect(runInProcess({ ...options, limit: 5 })).rejects.toThrow(/--limit needs one output/);
    await expect(planJob({ ...options, limit: 5 })).rejects.toThrow(/--limit does not work with a queue/);
    await expect(planJob({ ...options, unique: true })).rejects.toThrow(
      /--unique does not work with a queue.*column key/,
    );
  });
});
