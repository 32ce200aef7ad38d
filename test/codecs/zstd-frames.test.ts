// A zstd file of many frames is unpacked side by side, and read from any frame.
import { spawnSync } from 'node:child_process';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { asJsonArray, asLines, asQuotedCsv, fens, killRun, runInProcess, textOf } from '../support/jobs.js';
import { attackmap, generated, runToMemory, scratch } from '../support/product.js';
import { inputFile, linesOf, runOn } from '../support/rows.js';
import { PACKED, skippableFrame, zstdFrame, zstdFrames } from '../support/zstd.js';

const boards = fens(3000, { badEvery: 211 });
const TEXTS = {
  fen: asLines(boards),
  'fen with CRLF': asLines(boards).replaceAll('\n', '\r\n'),
  csv: asQuotedCsv(boards),
  'a JSON array': asJsonArray(boards),
  grid: generated({ rules: 'chesscover', count: 1500 }),
  uva: generated({ rules: 'xiangqi', to: 'uva', count: 5000 }),
};
const tuning = { chunkBytes: 4096 };
const options = { to: 'jsonl', columns: 'index,board,safe', onError: 'keep' };
const packed = (...args) => Buffer.concat(zstdFrames(...args));

it('shares the threads that unpack among the files of a folder', async () => {
  const archive = packed(asLines(fens(1000)), 3000, true);
  const inputs = scratch(Object.fromEntries([...'abcdefgh'].map((name) => [`${name}.fen.zst`, archive])));
  let [threads, most] = [0, 0];
  const count = (worker) => {
    most = Math.max(most, ++threads);
    worker.on('exit', () => threads--);
  };
  process.on('worker', count);
  await runInProcess({ inputs, output: `${scratch()}/`, threads: 8 }, tuning).finally(() =>
    process.off('worker', count),
  );
  // Seven that solve, and two for each file; a few more may start while others are ending.
  expect(most).toBeLessThanOrEqual(7 + 2 * 8 + 4);
});

describe.each(Object.entries(TEXTS))('%s', (_, text) => {
  it('gives the rows of the plain text, on several threads', async () => {
    const plain = await runOn(text, options);
    expect((await runOn(packed(text, 5001, true), { ...options, threads: 4 }, tuning)).text).toBe(plain.text);
  });

  it.each([
    [37, false],
    [9001, true],
  ])('is divided among shards at frames of %i bytes', async (size, areSized) => {
    const archive = Buffer.concat([packed(text, size, areSized), skippableFrame(3)]);
    const inputs = inputFile(archive);
    const shards = [];
    for (let index = 0; index < 7; index++) shards.push(await runToMemory({ ...options, inputs, shard: `${index}/7` }));
    expect(shards.map((shard) => shard.text).join('')).toBe((await runOn(text, options)).text);
    expect(Math.min(...shards.map(({ summary }) => summary.boards))).toBeGreaterThan(100);
    expect(shards.reduce((sum, { summary }) => sum + summary.bytes_in, 0)).toBe(archive.length);
  });
});

it('gives each row to one shard when there are more shards than frames, or frames than rows', async () => {
  for (const [text, size] of [
    [asLines(boards.slice(0, 3)), 7],
    [asQuotedCsv(boards.slice(0, 3)), 3],
    [asLines(boards.slice(0, 30)), 800],
  ]) {
    const inputs = inputFile(packed(text, size));
    let rows = '';
    for (let index = 0; index < 40; index++)
      rows += (await runToMemory({ ...options, inputs, shard: `${index}/40` })).text;
    expect(rows).toBe((await runOn(text, options)).text);
  }
});

/** Makes the frame unreadable, by a reserved bit. Its length stays. */
function spoil(frame) {
  frame[4] = 0x08;
}

describe('a damaged frame', () => {
  const text = asLines(fens(150_000));

  it.each([1, 3])('is reported at its place after the rows before it, with %i threads', (threads) => {
    const frames = zstdFrames(text, 1 << 20);
    spoil(frames[6]);
    const args = ['run', inputFile(Buffer.concat(frames)), '--columns', 'board', `--threads=${threads}`];
    const { status, stdout, stderr } = attackmap(args);
    expect(status).toBe(1);
    expect(stderr).toContain(`frame at byte ${(6 * frames[0].length).toLocaleString('en-US')}`);
    expect(stdout === `board\n${text.slice(0, text.lastIndexOf('\n', (6 << 20) - 1) + 1)}`).toBe(true);
  });

  it('is not even read by a shard that starts after it', async () => {
    const frames = zstdFrames(text, 1 << 20);
    const shard = { shard: '3/4', columns: 'board' };
    const sound = await runOn(Buffer.concat(frames), shard);
    spoil(frames[2]);
    expect(sound.summary.boards).toBeGreaterThan(10_000);
    expect((await runOn(Buffer.concat(frames), shard)).text === sound.text).toBe(true);
  });
});

it('reads on past a frame that is larger than a waiting thread may hold', async () => {
  const long = Buffer.concat([zstdFrame(`#${'x'.repeat(1 << 20)}\n`.repeat(40)), zstdFrame(TEXTS.fen)]);
  const archive = Buffer.concat([packed(TEXTS.fen.repeat(2), 50_000), long]);
  const { text } = await runOn(archive, { ...options, threads: 2 }, { chunkBytes: 1 << 16 });
  expect(text).toBe((await runOn(TEXTS.fen.repeat(3), options)).text);
});

it.each(['fen', 'csv'])('a killed run of %s carries on from a frame', async (format) => {
  const frames = zstdFrames(TEXTS[format], 5001, true);
  const folder = scratch({ 'in.zst': Buffer.concat(frames) });
  const run = { ...options, inputs: join(folder, 'in.zst'), output: join(folder, 'out'), resume: true, threads: 2 };
  const often = { ...tuning, checkpointMilliseconds: 0 };
  const position = () => JSON.parse(textOf(folder, '.out.attackmap/checkpoint.json')).position;
  for (let kill = 0; kill < 2; kill++)
    await killRun({ options: run, tuning: often, renameTo: 'checkpoint.json', isAfter: true });
  expect(position().offset).toBeGreaterThan(0);
  const { solvedBoards, summary } = await runInProcess(run, often);
  expect(solvedBoards).toBeLessThan(summary.boards);
  expect(textOf(run.output)).toBe((await runOn(TEXTS[format], options)).text);
});

it('a resumed run does not unpack the frames that it has done', async () => {
  const text = asLines(fens(400_000));
  const frames = zstdFrames(text, 1 << 20);
  const folder = scratch();
  const run = { inputs: join(folder, 'in.zst'), output: join(folder, 'out.csv'), columns: 'board', resume: true };
  const save = () => {
    writeFileSync(run.inputs, Buffer.concat(frames));
    utimesSync(run.inputs, 1e9, 1e9);
  };
  // The one bad record stops the first run late in the file.
  frames[18].write('\n?\n', 500);
  save();
  const reached = () => JSON.parse(textOf(folder, '.out.csv.attackmap/checkpoint.json')).position.frame.stored;
  // On a slow disk the checkpoints lag, and each try gets further.
  for (let tries = 0; !tries || (tries < 9 && reached() <= 6 << 20); tries++)
    await expect(runInProcess(run, { checkpointMilliseconds: 0 })).rejects.toMatchObject({ name: 'InputError' });
  spoil(frames[5]);
  frames[18] = zstdFrames(text, 1 << 20)[18];
  save();
  expect(reached()).toBeGreaterThan(6 << 20);
  await runInProcess(run);
  expect(textOf(run.output) === `board\n${text}`).toBe(true);
});

describe('zstd output', () => {
  it('is the plain output, whatever the threads, in frames that divide among shards', async () => {
    const folder = scratch({ 'in.fen': TEXTS.fen });
    const write = async (name, threads) => {
      const output = join(folder, name);
      const run = { inputs: join(folder, 'in.fen'), output, onError: 'skip', columns: 'board', threads };
      await runInProcess(run, { ...tuning, onlyWorkers: true });
      return readFileSync(output);
    };
    const [plain, one, three] = [await write('a.csv', 1), await write('b.csv.zst', 1), await write('c.csv.ZSTD', 3)];
    expect(one.equals(three)).toBe(true);
    expect(one.length).toBeLessThan(0.7 * plain.length);
    expect((await runOn(one, { columns: 'input_board' })).text).toBe(`input_${plain}`);
    expect(linesOf((await runOn(one, { shard: '1/3' })).text).length).toBeLessThan(1100);
    const outside = spawnSync('zstd', ['-dc'], { input: one });
    if (!outside.error || process.env.ATTACKMAP_REQUIRE_ALL) expect(outside.stdout.equals(plain)).toBe(true);
  });

  it('is written by generate too', async () => {
    const output = join(scratch(), 'boards.fen.zst');
    expect(attackmap(['generate', '--rules', 'chess', '--count', '9', '-o', output]).status).toBe(0);
    expect((await runToMemory({ inputs: output, columns: 'board' })).text).toBe(`board\n${asLines(fens(9))}`);
  });
});

it('finds the ends of compressed frames with checksums', async () => {
  const inputs = inputFile(Buffer.concat(Array(4).fill(PACKED.bytes)));
  for (const shard of ['0/2', '1/2'])
    expect((await runToMemory({ inputs, shard, to: 'judge' })).summary.boards).toBe(240_000);
});

describe('a pzstd file that is cut off just after the size of a frame', () => {
  const frames = zstdFrames(asLines(fens(300)), 5001, true);
  const cutIn = (index) => Buffer.concat([...frames.slice(0, index), frames[index].subarray(0, 12)]);
  const failure = (index) => {
    const start = Buffer.concat(frames.slice(0, index)).length.toLocaleString('en');
    return { code: 'corrupt-archive', message: expect.stringContaining(`cut off in the frame at byte ${start};`) };
  };

  it.each([0, 2])('is refused at frame %i, also when another file is joined on', async (index) => {
    for (const archive of [cutIn(index), Buffer.concat([cutIn(index), ...frames])]) {
      const data = (async function* () {
        for (let at = 0; at < archive.length; at += 1251) yield archive.subarray(at, at + 1251);
      })();
      await expect(runToMemory({ data, onError: 'skip' })).rejects.toMatchObject(failure(index));
      for (const threads of [1, 4])
        await expect(runOn(archive, { threads, onError: 'skip' }, tuning)).rejects.toMatchObject(failure(index));
    }
  });

  it('is refused by its last shard', async () => {
    const archive = Buffer.concat([packed(TEXTS.fen.repeat(2), 5001, true), cutIn(0)]);
    await expect(runOn(archive, { ...options, shard: '2/3' })).rejects.toMatchObject({ code: 'corrupt-archive' });
  });
});
