// Arrow output with threads, shards, folders and the queue, and what a reader gets from a run that fails.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { asLines, fens, listing, runInProcess, until } from '../../support/jobs.ts';
import { attackmap, generated, runToMemory, scratch } from '../../support/product.ts';
import { describePython, python } from '../../support/python.ts';
import { sharedDisk } from '../../support/shared-disk.ts';

const BOARDS = fens(2000);
const tuning = { chunkBytes: 16 << 10 };

const columnIn = (path, name) => [...tableFromIPC(readFileSync(path)).getChild(name)];
const isFileFormat = (bytes) => bytes.toString('latin1', 0, 6) === 'ARROW1';

test('the name of the output chooses between the file format and the stream format', async () => {
  const cwd = scratch({ 'in/a.fen': asLines(BOARDS) });
  const written = async (output, options, path = output) => {
    await runInProcess({ inputs: join(cwd, 'in'), output: join(cwd, output), ...options });
    return readFileSync(join(cwd, path));
  };
  const [file, stream] = [await written('x.arrow'), await written('x.ARROWS')];
  expect([isFileFormat(file), isFileFormat(stream)]).toEqual([true, false]);
  expect(file.subarray(8, 8 + stream.length).equals(stream)).toBe(true);
  expect((await written('x.feather', { to: 'arrow' })).equals(file)).toBe(true);
  expect((await written('out/', { to: 'arrow' }, 'out/a.arrow')).equals(file)).toBe(true);
  expect(attackmap(['run', 'in', '--to', 'arrow'], { cwd }).bytes.equals(stream)).toBe(true);
  await written('x.npy', { labels: join(cwd, 'labels.arrow') });
  expect(columnIn(join(cwd, 'labels.arrow'), 'board')).toEqual(BOARDS);
});

test.each([
  [{ output: 'x.arrow.zst' }, 'drop the last extension'],
  [{ output: 'x.arrow', planes: 'pieces', labels: 'x.csv' }, '--labels applies only to npy'],
  [{ output: 'x.arrow', labels: 'x.csv' }, '--labels applies only to npy'],
])('%j is refused', async (options, message) => {
  await expect(runInProcess({ boards: BOARDS, ...options })).rejects.toThrow(message);
});

test.each([{}, { planes: 'pieces,legal' }, { unique: true }])(
  'workers write the same bytes, with %j',
  async (flags) => {
    const inputs = join(scratch({ 'in.pgn': generated({ rules: 'chess', count: 60, to: 'pgn' }) }), 'in.pgn');
    const alone = await runToMemory({ inputs, to: 'arrow', ...flags }, tuning);
    const shared = await runToMemory({ inputs, to: 'arrow', ...flags, threads: 3 }, { ...tuning, onlyWorkers: true });
    expect(shared.bytes.equals(alone.bytes)).toBe(true);
    const { numRows, batches } = tableFromIPC(alone.bytes);
    expect([numRows, batches.length > 3]).toEqual([alone.summary.written, true]);
  },
);

test("each of the queue's shards is a whole file, and together they have the rows of one run", async () => {
  const { at, submit, workAll, published } = sharedDisk();
  const options = { to: 'arrow', planes: 'pieces', columns: 'key' };
  await workAll(await submit(options));
  const parts = ['part-00000.arrow', 'part-00001.arrow'];
  expect(published()).toEqual(['_summary.json', ...parts]);
  await runInProcess({ ...options, inputs: at('in'), output: at('whole.arrow') });
  expect(parts.flatMap((part) => columnIn(at('out', part), 'key'))).toEqual(columnIn(at('whole.arrow'), 'key'));
  expect(columnIn(at('out', parts[1]), 'planes')[0]).toHaveLength(12 * 64);
});

test('under --resume an unfinished file starts again, and a finished one is skipped', async () => {
  const folder = scratch({ 'in.fen': asLines(BOARDS) });
  const options = { inputs: [join(folder, 'in.fen')], output: join(folder, 'out.arrows'), resume: true };
  const stopper = new AbortController();
  const onProgress = ({ boards }) => boards && stopper.abort();
  const often = { ...tuning, checkpointMilliseconds: 0 };
  await expect(runInProcess({ ...options, signal: stopper.signal, onProgress }, often)).rejects.toThrow();
  expect(listing(folder)).not.toContain('out.arrows');
  await runInProcess(options, often);
  expect(columnIn(options.output, 'board')).toEqual(BOARDS);
  expect((await runInProcess(options, often)).warnings).toEqual([expect.stringContaining('skipped 1 output')]);
});

test('a batch is sent when it is ready, and a reader that waits holds up the input', async () => {
  let taken = 0;
  let holds = true;
  const waiting = [];
  async function* data() {
    for (; taken < 500; taken++) yield asLines(BOARDS);
  }
  const output = new Writable({
    write: (block, _, done) => (holds && block.includes(BOARDS[0]) ? waiting.push(done) : done()),
  });
  const running = runInProcess({ data: data(), output, to: 'arrow' });
  await until(() => waiting.length);
  await sleep(100);
  expect(taken).toBeLessThan(250);
  holds = false;
  waiting[0]();
  expect((await running).summary.written).toBe(500 * BOARDS.length);
});

describePython('in Python', ['duckdb', 'polars', 'pyarrow'], () => {
  test('the stream of a run that fails is refused, after the rows before the failure', async () => {
    const folder = scratch({
      'late.fen': asLines([...BOARDS, 'k7/9 w', ...BOARDS]),
      'early.fen': `k7/9 w\n${BOARDS[0]}`,
    });
    for (const name of ['late', 'early']) {
      const blocks = [];
      const output = new Writable({ write: (block, _, done) => done(void blocks.push(block)) });
      const options = { inputs: join(folder, `${name}.fen`), output, to: 'arrow', rules: 'chess', from: 'fen' };
      await expect(runInProcess(options, tuning)).rejects.toThrow(`${name}.fen:`);
      writeFileSync(join(folder, name), Buffer.concat(blocks));
    }
    const script = `import duckdb, polars as pl, pyarrow as pa
def failure(read):
  try: read()
  except Exception as error: return type(error).__name__
for name in "late", "early":
  rows = []
  print(failure(lambda: rows.extend(batch.num_rows for batch in pa.ipc.open_stream(name))), sum(rows))
  print(failure(lambda: duckdb.from_arrow(pa.ipc.open_stream(name)).count("*").fetchall()))
  print(failure(lambda: pl.read_ipc_stream(name)))
try: pa.ipc.open_stream("late").read_all()
except Exception as error: print(error)`;
    expect(python(script, folder).split('\n')).toEqual([
      ...[2000, 0].flatMap((rows) => [`ArrowInvalid ${rows}`, 'InvalidInputException', 'OSError']),
      'Corrupted metadata length, only 0 bytes available',
    ]);
    expect(tableFromIPC(readFileSync(join(folder, 'late'))).numRows).toBe(2000);
  });
});
