// The two promises: a program written against a release keeps working, and what a release stored still opens.
// Each folder of test/compat/released is what scripts/record-release.mjs got from that release, and is never edited.

import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { checkShardJob } from '../../dist/src/commands/queue/formats.js';
import { Root } from '../../dist/src/commands/queue/root.js';
import { runShard } from '../../dist/src/commands/queue/shard.js';
import { cellsOf, typesOf } from '../support/duckdb.js';
import { countsOf, pauseRun, runInProcess, textOf, until } from '../support/jobs.js';
import { attackmap, runToMemory, scratch } from '../support/product.js';
import { describeWithServer, startServer, visible } from '../support/queue.js';
import { askCommand, askLibrary, exportsOf, filesIn, moveJob, parseLines, STORED_ROOT } from './ask.mjs';

const TODAY = fileURLToPath(new URL('../..', import.meta.url));
const RELEASED = fileURLToPath(new URL('released', import.meta.url));
const LANES = 3;
/** A copy of an input is another input, which is what a checkpoint of today's own version would say. */
const RESTART = /starting again, because the (?:program version|input) changed/;

/** A summary's counts, and the types of the members that differ from run to run. */
function promisedOfSummary(summary) {
  const typesIn = (object) => Object.fromEntries(Object.entries(object).map(([name, value]) => [name, typeof value]));
  return { ...typesIn(summary), ...countsOf(summary), schema: summary.schema, seconds: typesIn(summary.seconds) };
}

/** What is promised of a file. The wording of a message is not. */
async function promisedOf(path, root = STORED_ROOT) {
  if (path.endsWith('.parquet')) return { types: Object.entries(await typesOf(path)), cells: await cellsOf(path) };
  if (path.endsWith('summary.json')) return promisedOfSummary(JSON.parse(textOf(path)));
  if (/(?:rejects|log)\.jsonl$/.test(path))
    return parseLines(textOf(path).replaceAll(root, STORED_ROOT)).map(({ message, error, ...rest }) => rest);
  return { bytes: (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString('latin1') };
}

describe.each(visible(RELEASED))('release %s', (version) => {
  const stored = (...names) => join(RELEASED, version, ...names);
  const release = JSON.parse(textOf(stored('release.json')));
  const copyOf = (...names) => {
    const folder = realpathSync(scratch());
    for (const name of names) cpSync(stored(name), join(folder, name), { recursive: true });
    return folder;
  };

  test('its commands give the same rows, files and exit codes', async () => {
    const cwd = copyOf('inputs');
    for (const folder of ['written', 'unkept']) mkdirSync(join(cwd, folder));
    const waiting = parseLines(textOf(stored('commands.jsonl'))).values();
    const ask = async () => {
      for (const { line, ...answer } of waiting) expect.soft(await askCommand(TODAY, cwd, line), line).toEqual(answer);
    };
    await Promise.all(Array.from({ length: LANES }, ask));
    expect(filesIn(join(cwd, 'written'))).toEqual(filesIn(stored('written')));
    for (const name of filesIn(stored('written')))
      expect
        .soft(await promisedOf(join(cwd, 'written', name)), name)
        .toMatchObject(await promisedOf(stored('written', name)));
  });

  test('its library calls give the same results and errors, which may gain members', () => {
    expect(exportsOf(TODAY)).toEqual(expect.arrayContaining(release.exports));
    const recorded = parseLines(textOf(stored('calls.jsonl')));
    const answers = askLibrary(
      TODAY,
      copyOf('inputs'),
      recorded.map(({ call }) => call),
    );
    for (const [index, { call, ...answer }] of recorded.entries())
      expect.soft(answers[index], JSON.stringify(call)).toMatchObject(answer);
  });

  const results = filesIn(stored('written')).filter((name) => /^chess\.(?!npy)/.test(name));
  test.each(results)('its results in %s are read again', async (name) => {
    const columns = 'board,input_safe,input_status,white_attacks,black_attacks';
    const { text } = await runToMemory({ inputs: stored('written', name), columns });
    expect(text.replaceAll('input_', '')).toBe(textOf(stored('written/chess.csv')));
  });

  test('bench --compare opens its file, and finds the same results', () => {
    const gate = ['--compare', stored('bench.json'), '--max-slowdown', '1e9'];
    const cwd = copyOf('inputs');
    mkdirSync(join(cwd, 'unkept'));
    const { status, stdout, stderr } = attackmap([...release.bench.split(' '), ...gate], { cwd });
    expect([status, stdout], stderr).toEqual([0, expect.stringMatching(/Compared with .*\n.*: takes .* time/)]);
  });

  test.each(['finished', 'unfinished'])('its %s output is started again, with a notice', (folder) => {
    const cwd = copyOf('inputs', folder);
    const { status, stderr } = attackmap([...release.resumed.split(' '), '-o', `${folder}/rows.csv`], { cwd });
    expect([status, stderr]).toEqual([0, expect.stringMatching(RESTART)]);
    expect(textOf(cwd, folder, 'rows.csv')).toBe(textOf(stored('finished/rows.csv')));
  });

  test('its finished output stays until the new one is whole', async () => {
    const output = join(copyOf('finished'), 'finished/rows.csv');
    const options = { inputs: stored('inputs/chess.fen'), output, resume: true };
    const finish = await pauseRun({ options, renameTo: '/rows.csv' });
    expect(textOf(output)).toBe(textOf(stored('finished/rows.csv')));
    await finish();
    expect(textOf(output)).toBe(textOf(stored('written/chess.csv')));
  });

  /** Some parts are finished, one is begun, and the rest wait. */
  describe.each(visible(stored()).filter((name) => /^queued(?!.*result)/.test(name)))('its job in %s', (folder) => {
    async function expectJobFinished(work) {
      const root = join(copyOf(folder), folder);
      const jobs = moveJob(root, STORED_ROOT, root);
      const finished = visible(join(root, 'parts'));
      const identities = () => finished.map((part) => statSync(join(root, 'parts', part)).ino);
      const before = identities();
      await work(root, jobs);
      expect(identities()).toEqual(before);
      for (const name of readdirSync(stored(`${folder}-result`))) {
        const path = join(root, name.startsWith('part-') ? 'parts' : '', name);
        expect(await promisedOf(path, root), name).toMatchObject(await promisedOf(stored(`${folder}-result`, name)));
      }

      const manifest = JSON.parse(textOf(root, 'parts/.attackmap-queue', jobs[0].data.id, 'manifest.json'));
      const options = { ...manifest.options, inputs: join(root, 'in'), output: join(root, 'whole') };
      const { summary } = await runInProcess({ ...options, labels: options.labels && join(root, options.labels) });
      const { bytes_out, ...counts } = countsOf(summary);
      const joined = JSON.parse(textOf(root, 'parts/_summary.json'));
      expect({ ...countsOf(joined), records: joined.records }).toMatchObject({ ...counts, records: summary.records });
      if (manifest.sideFiles.report) expect(textOf(root, 'report.html')).toContain(counts.boards.toLocaleString('en'));
    }

    test("is finished by today's workers, with its shard boundaries", () =>
      expectJobFinished(async (root, jobs) => {
        const notices = [];
        const options = { root: new Root(root), threads: 1, signal: new AbortController().signal };
        for (const { data } of jobs)
          await runShard(checkShardJob(data), { ...options, onWarning: (message) => notices.push(message) });
        expect(notices).toEqual([expect.stringMatching(RESTART)]);
      }));

    describeWithServer('on a server', () => {
      test('is listed and finished', () =>
        expectJobFinished(async (root, jobs) => {
          const { queue, work, command } = await startServer();
          await queue.addBulk(jobs);
          work(root);
          await until(async () => !(await queue.getJobCountByTypes('waiting', 'active')));
          expect((await command(['status']).done).stdout).toContain(`parts  0 waiting, 0 active, ${jobs.length} done`);
        }));
    });
  });
});
