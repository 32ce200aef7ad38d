// --labels: each of the two files is what a run of its own would write.

import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { cellsOf, typesOf, writeParquet } from '../support/duckdb.js';
import {
  asLines,
  asQuotedCsv,
  countsOf,
  fens,
  killRun,
  listing,
  runInProcess,
  seeded,
  textOf,
} from '../support/jobs.js';
import { generated, scratch } from '../support/product.js';

const pgn = generated({ rules: 'chess', to: 'pgn', count: 30 });
const games = `${pgn}[Event "bad"]\n\n1. e5 *\n\n${pgn}`;
const tuning = { chunkBytes: 8192, checkpointMilliseconds: 0 };
const columns = 'index,ply,key,move_index,WhiteElo,Result';

function job(files = { 'a.pgn': games }, labels = 'labels.csv') {
  const [inputs, folder] = [scratch(files), scratch()];
  const at = (...names) => join(folder, ...names);
  const options = {
    inputs,
    output: at('planes.npy'),
    labels: at(labels),
    planes: 'pieces,side',
    columns,
    onError: 'keep',
  };
  const isSame = (name, other) => readFileSync(at(name)).equals(readFileSync(at(other)));
  /** Writes `alone.npy`, and the labels with `alone-` before their name. */
  const runApart = async (extra) => {
    const { planes, columns, labels: _, ...rest } = { ...options, ...extra, resume: false };
    await runInProcess({ ...rest, planes, output: at('alone.npy') });
    await runInProcess({ ...rest, columns, output: at(`alone-${labels}`) });
  };
  const expectWhole = () =>
    expect([isSame('planes.npy', 'alone.npy'), isSame(labels, `alone-${labels}`)]).toEqual([true, true]);
  return { folder, at, options, isSame, runApart, expectWhole };
}

describe('planes and labels', () => {
  it.each([
    ['labels.csv', {}, tuning],
    ['labels.jsonl', { threads: 3, pov: 'mover', unique: true, sample: 0.9 }, { ...tuning, onlyWorkers: true }],
    ['labels.tsv', { threads: 2, planes: 'legal', columns: undefined }, { chunkBytes: 1 << 22, onlyWorkers: true }],
  ])('are those of two runs, in %s', async (labels, extra, tuned) => {
    const { at, options, runApart, expectWhole } = job(undefined, labels);
    const { summary, warnings } = await runInProcess({ ...options, ...extra }, tuned);
    await runApart(extra);
    expectWhole();
    expect(summary.bytes_out).toBe(readFileSync(at('planes.npy')).length + readFileSync(at(labels)).length);
    expect(warnings).toEqual([expect.stringContaining('kept 1 bad record')]);
  });

  it('are compressed by the name of the labels alone', async () => {
    const { at, options, isSame, runApart } = job(undefined, 'labels.csv.gz');
    await runInProcess(options, tuning);
    await runApart();
    expect(isSame('planes.npy', 'alone.npy')).toBe(true);
    expect(String(gunzipSync(readFileSync(at('labels.csv.gz'))))).toBe(
      String(gunzipSync(readFileSync(at('alone-labels.csv.gz')))),
    );
  });

  it.each(['PGN', 'Parquet'])('can be Parquet, from %s', async (format) => {
    const { at, options, isSame, runApart } = job(undefined, 'labels.parquet');
    const table = join(scratch({ 'a.csv': asQuotedCsv(fens(900, { badEvery: 50 })) }), 'a.csv');
    const inputs = await writeParquet(at('in.parquet'), `FROM read_csv('${table}', header = true)`);
    const extra = format === 'PGN' ? {} : { inputs, columns: 'id,key,note', onError: 'skip' };
    await runInProcess({ ...options, ...extra, threads: 2 }, { chunkBytes: 2048, onlyWorkers: true });
    await runApart(extra);
    expect(isSame('planes.npy', 'alone.npy')).toBe(true);
    expect(await cellsOf(at('labels.parquet'))).toEqual(await cellsOf(at('alone-labels.parquet')));
    expect((await typesOf(at('labels.parquet'))).key).toBe('UBIGINT');
  });

  it('go with ChessCover boards', async () => {
    const { options, runApart, expectWhole } = job({
      'a.txt': generated({ rules: 'chesscover', count: 99, size: '7x5' }),
    });
    const extra = { planes: 'counts,safe_map', columns: 'index,safe' };
    await runInProcess({ ...options, ...extra }, tuning);
    await runApart(extra);
    expectWhole();
  });

  it('lie side by side under -o DIR/, where a shard removes both of a stale part', async () => {
    const { folder, at, options } = job({ 'a.fen': asLines(fens(90)), 'b.fen': asLines(fens(30)) });
    const many = { ...options, output: `${folder}/`, to: 'npy', labels: 'labels.csv', columns: 'index' };
    await runInProcess(many);
    expect(listing(folder)).toEqual(['a.labels.csv', 'a.npy', 'b.labels.csv', 'b.npy']);
    expect(textOf(at('b.labels.csv')).split('\n')).toHaveLength(32);
    await runInProcess({ ...many, output: at('parts/'), shard: '1/2' });
    await runInProcess({ ...many, output: at('parts/'), shard: '0/1' });
    expect(listing(at('parts'))).toEqual(
      ['a', 'b'].flatMap((stem) => [`${stem}.part-00000.labels.csv`, `${stem}.part-00000.npy`]),
    );
  });
});

describe('neither file appears', () => {
  it('when the input is bad', async () => {
    const { folder, options } = job();
    await expect(runInProcess({ ...options, onError: 'fail' }, tuning)).rejects.toMatchObject({ code: 'illegal-move' });
    expect(listing(folder)).toEqual([]);
  });

  it('when the labels have no folder', async () => {
    const { folder, options } = job(undefined, 'missing/labels.csv');
    await expect(runInProcess(options)).rejects.toMatchObject({
      message: expect.stringContaining('missing/labels.csv'),
    });
    expect(listing(folder)).toEqual([]);
  });

  it.each(['planes.npy', 'labels.csv'])('when a folder has taken the name %s by the end', async (name) => {
    const { folder, at, options } = job();
    const onProgress = () => mkdirSync(at(name), { recursive: true });
    await expect(runInProcess({ ...options, onProgress })).rejects.toMatchObject({ code: 'io' });
    expect(listing(folder)).toEqual([name]);
  });

  it.each([
    [{ output: 'a.csv', planes: undefined }, /--labels applies only to npy/],
    [{ labels: undefined }, /--columns does not apply to npy output without --labels/],
    [{ labels: 'b.npy' }, /is not a table/],
    [{ labels: 'b.parquet.gz' }, /Parquet is compressed already/],
    [{ labels: 'b.csv', summary: 'b.csv' }, /named for two outputs/],
    [{ labels: 'in.csv', inputs: 'in.csv' }, /both an input and an output/],
    [{ labels: 'sub/' }, /takes a file/],
    [{ output: 'sub/', labels: 'b.csv' }, /give --labels a name/],
  ])('on wrong usage: %o', async (names, message) => {
    const folder = scratch({ 'in.csv': asQuotedCsv(fens(3)) });
    const paths = Object.entries(names).map(([option, name]) => [option, name && join(folder, name)]);
    const options = {
      ...job().options,
      to: names.output === 'a.csv' ? undefined : 'npy',
      ...Object.fromEntries(paths),
    };
    await expect(runInProcess(options)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
    expect(listing(folder)).toEqual(['in.csv']);
  });
});

describe('an older array', () => {
  it('is never left beside new labels by a kill', async () => {
    const { at, options, runApart, expectWhole } = job();
    await runApart();
    await runInProcess({ ...options, limit: 5 });
    chmodSync(at('planes.npy'), 0o600);
    await killRun({ options: { ...options, resume: true }, tuning, renameTo: 'planes.npy' });
    expect([existsSync(at('planes.npy')), textOf(at('labels.csv'))]).toEqual([false, textOf(at('alone-labels.csv'))]);
    expect((await runInProcess({ ...options, resume: true }, tuning)).solvedBoards).toBe(0);
    expectWhole();
    expect(statSync(at('planes.npy')).mode & 0o777).toBe(0o600);
  });

  it('stays when the labels cannot be published', async () => {
    const { at, options } = job();
    writeFileSync(at('planes.npy'), 'older');
    const onProgress = () => mkdirSync(at('labels.csv'), { recursive: true });
    await expect(runInProcess({ ...options, onProgress })).rejects.toMatchObject({ code: 'io' });
    expect(textOf(at('planes.npy'))).toBe('older');
  });
});

describe('killed and resumed', () => {
  it.each(['labels.csv', 'labels.parquet'])("they are byte for byte the unbroken run's, with %s", async (labels) => {
    const { folder, at, options: plain, isSame } = job(undefined, labels);
    const options = { ...plain, pov: 'mover', sample: 0.7, resume: true };
    const unbroken = { ...options, resume: false, output: at('whole.npy'), labels: at(`whole-${labels}`) };
    const { summary } = await runInProcess(unbroken, { ...tuning, chunkBytes: 2048 });
    const tuned = { ...tuning, chunkBytes: 2048 };
    const random = seeded(labels.length);
    if (labels.endsWith('csv')) await killRun({ options, tuning: tuned, renameTo: 'checkpoint.json', isAfter: true });
    for (let kill = 0; kill < 3; kill++) {
      await killRun({ options, tuning: tuned, step: 1 + random(20), isAfter: random(2) === 1 });
      expect([existsSync(options.output), existsSync(options.labels)]).toEqual([false, false]);
    }
    const resumed = await runInProcess(options, tuned);
    expect(resumed.solvedBoards < summary.boards).toBe(labels.endsWith('csv'));
    expect(countsOf(resumed.summary)).toEqual(countsOf(summary));
    expect([isSame('planes.npy', 'whole.npy'), isSame(labels, `whole-${labels}`)]).toEqual([true, true]);
    expect(listing(folder).filter((name) => name.startsWith('.labels'))).toEqual([]);
  });

  it.each(['labels.csv', 'planes.npy'])('just before the rename to %s, nothing is solved again', async (renameTo) => {
    const { at, options, runApart, expectWhole } = job();
    await runApart();
    await killRun({ options: { ...options, resume: true }, tuning, renameTo });
    expect((await runInProcess({ ...options, resume: true }, tuning)).solvedBoards).toBe(0);
    expectWhole();
    rmSync(at('labels.csv'));
    expect((await runInProcess({ ...options, resume: true }, tuning)).warnings[0]).toMatch(/starting again/);
    expectWhole();
  });

  it('they start again if another job has written to the same labels', async () => {
    const { at, options, runApart, expectWhole } = job();
    await runApart();
    await killRun({ options: { ...options, resume: true }, tuning, renameTo: 'checkpoint.json', isAfter: true });
    await killRun({
      options: { ...options, output: at('other.npy'), columns: 'board' },
      tuning,
      renameTo: 'labels.csv',
    });
    expect((await runInProcess({ ...options, resume: true }, tuning)).warnings[0]).toMatch(
      /its partial labels are gone/,
    );
    expectWhole();
  });
});
