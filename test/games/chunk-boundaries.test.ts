// Where a PGN file is cut, who plays its games and where a run stops must never show; and no bytes may break it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Input, Moves, Option, Output } from '../../dist/assembly/abi.js';
import { Core } from '../../dist/src/engine/core.js';
import { coreModule } from '../../dist/src/engine/module.js';
import { encodePlan } from '../../dist/src/engine/plan.js';
import { parsePlies } from '../../dist/src/options/syntax.js';
import { countsOf, killRun, runInProcess } from '../support/jobs.js';
import { mutate, PGN_BYTES, ROUNDS } from '../support/mutate.js';
import { AWKWARD, XIANGQI_GAMES } from '../support/pgn.js';
import { generated, runToMemory, scratch } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { inputFile, linesOf, outcomes, runOn } from '../support/rows.js';

const core = new Core(coreModule());
const COLUMNS = [0, 1, 'ply', 'board', 'move', 'last_move', 'comment', 'eval', 'mate', 'clock', 'status', 'error'];
const planFor = (rules) =>
  encodePlan({
    rules,
    input: Input.Pgn,
    moves: Moves.AfterTags,
    plies: parsePlies('all'),
    output: Output.JsonLines,
    options: Option.KeepFaults,
    keys: ['Event', 'Site'].map((name) => Buffer.from(name)),
    cells: COLUMNS.map((source) => ({ source, name: Buffer.from(String(source)) })),
  });

function rowsIn(bytes: Buffer, outputLimit?: number): string {
  core.input(bytes.length).set(bytes);
  return Array.from(core.process({ outputLimit }), ({ output }) => Buffer.from(output).toString()).join('');
}

/** The cuts that windows of the text show: each that ends at any offset, or that also starts at any of `starts`. */
function cutsIn(bytes: Buffer, starts: number[]): number[] {
  const cuts = new Set<number>();
  for (const start of starts) {
    for (let end = start; end <= bytes.length; end++) {
      core.input(end - start).set(bytes.subarray(start, end));
      const cut = core.cut(!start);
      if (cut) cuts.add(start + cut);
    }
  }
  return [...cuts];
}

function expectSoundCuts(bytes: Buffer, starts: number[]): number {
  const whole = rowsIn(bytes);
  const cuts = cutsIn(bytes, starts);
  for (const cut of cuts) {
    const parts = rowsIn(bytes.subarray(0, cut)) + rowsIn(bytes.subarray(cut));
    if (parts !== whole) expect(parts, `${JSON.stringify(bytes.toString('latin1'))} at ${cut}`).toBe(whole);
  }
  return cuts.length;
}

describe('a cut', () => {
  it.each(['\n', '\r\n', '\r'])('from any window is one between games, with %j', (lineBreak) => {
    const bytes = Buffer.from(AWKWARD.replaceAll('\n', lineBreak));
    core.setPlan(planFor('chess'));
    expect(expectSoundCuts(bytes, times(bytes.length, Number))).toBe(5);
  });

  it('is not made at a byte order mark among tags', () => {
    core.setPlan(planFor('chess'));
    expect(expectSoundCuts(Buffer.from('[Site "a"]\n\ufeff\n\n[Event "b"]\n1. e4\n'), [0])).toBe(0);
  });

  it('is sound in any jumble of tags, comments and results', () => {
    const words = [
      '[Event "a"]',
      '[Site "}"]',
      '[Site "b',
      '[Event c]',
      '[Result "1-0"]',
      '[Event "d"]\n[Site "e"]',
      '1. e4',
      'e5',
      '1-0',
      '*',
      '\ufeff',
      ...'{};%(]" ',
    ];
    const random = new Random(5);
    let cuts = 0;
    core.setPlan(planFor('chess'));
    for (let round = 0; round < ROUNDS * 25; round++) {
      const text = times(14, () => random.pick([...words, words[0]]) + random.pick(['', ' ', '\n', '\n', '\n\n']));
      cuts += expectSoundCuts(Buffer.from(text.join('')), [0, random.between(1, 40)]);
    }
    expect(cuts).toBeGreaterThan(ROUNDS * 5);
  });

  it('never shows in a run', async () => {
    const outcomeOf = outcomes();
    const options = { onError: 'keep', columns: 'index,Event,Site,last_move', plies: 'last' };
    const whole = await outcomeOf(AWKWARD, options);
    expect(linesOf(whole.text).slice(1)).toEqual([
      '1,1,after an empty line,g1f3,',
      '2,2,,e8c8,',
      '3,3,still 3,,unclosed-comment',
      '4,4,,,',
      '5,5,,g8f6,',
      '6,6,,,illegal-move',
      '7,7,,,',
    ]);
    expect(whole.rejects.map(({ line }) => line)).toEqual([15, 26]);
    for (const chunkBytes of [1, 40, 90, 150, 220, 300])
      expect(await outcomeOf(AWKWARD, options, { chunkBytes }), `chunks of ${chunkBytes}`).toEqual(whole);
  });

  it('never shows in shards or workers', async () => {
    const text = generated({ rules: 'chess', to: 'pgn', count: 20 }) + AWKWARD;
    const options = { inputs: inputFile(text), onError: 'keep' };
    const rows = async (more, tuning?) => linesOf((await runToMemory({ ...options, ...more }, tuning)).text).slice(1);
    const whole = await rows({});
    const shards = [];
    for (let index = 0; index < 30; index++) shards.push(...(await rows({ shard: `${index}/30` })));
    expect(shards).toEqual(whole);
    expect(await rows({ threads: 3 }, { chunkBytes: 3000, onlyWorkers: true })).toEqual(whole);
  });
});

describe.each([
  ['chess', AWKWARD],
  ['xiangqi', XIANGQI_GAMES],
])('games of %s, mutated', (rules, text) => {
  it('give whole rows of legal positions, leave their neighbours alone, and cut soundly', () => {
    const random = new Random(rules.length);
    const good = Buffer.from(generated({ rules, to: 'pgn', count: 1 }));
    core.setPlan(planFor(rules));
    const goodRows = rowsIn(good);
    for (let round = 0; round < ROUNDS * 10; round++) {
      const damaged = mutate(random, Buffer.from(text), PGN_BYTES);
      const rows = rowsIn(Buffer.concat([good, damaged, Buffer.from('\n*\n\n'), good]));
      expect(rows.startsWith(goodRows) && rows.endsWith(goodRows), damaged.toString('hex')).toBe(true);
      for (const { status, error } of linesOf(rows.slice(goodRows.length, -goodRows.length)).map(JSON.parse))
        if (!error === (status === null || status === 'illegal')) throw new Error(damaged.toString('hex'));
      if (round % 10 === 0) expectSoundCuts(damaged, [0]);
    }
  });
});

describe('a long game', () => {
  const longGame = (turns: number, tags = '') => `[Event "A"]\n${tags}\n${'Nf3 Nf6 Ng1 Ng8 '.repeat(turns)}*\n\n`;

  it('gives the same rows when the core stops after every block', () => {
    const bytes = Buffer.from(longGame(100) + AWKWARD + longGame(16));
    core.setPlan(planFor('chess'));
    expect(rowsIn(bytes, 1)).toBe(rowsIn(bytes));
  });

  it('does not hang on many lines of annotation that each look like a first move', async () => {
    const game = `[Event "A"]\n\n${'1. W1.\n\n'.repeat(200_000)}1. e4 e5 *\n`;
    expect((await runOn(game, { plies: 'last', columns: 'Event,ply' })).text).toBe('Event,ply\nA,2\n');
  });

  it('repeats a large tag in every row', async () => {
    const site = 'x'.repeat(600_000);
    const { text } = await runOn(longGame(5, `[Site "${site}"]\n`), { columns: 'ply,Site' });
    expect(
      linesOf(text)
        .slice(1)
        .map((line) => line.replace(site, 'site')),
    ).toEqual(times(21, (ply) => `${ply},site`));
  });

  it('is played to its end up to the limit on a record, and refused past it', async () => {
    const options = { plies: 'last', columns: 'ply,board' };
    expect((await runOn(longGame(1_000_000), options)).text).toMatch(/\n4000000,rnbq.* 4000000 2000001\n$/);
    await expect(runOn(longGame(1_100_000), options)).rejects.toMatchObject({ code: 'record-too-large' });
  });

  it('is resumed from a kill in its middle', async () => {
    const short = generated({ rules: 'chess', to: 'pgn', count: 1 });
    // Its rows fill the core's output more than twice.
    const inputs = inputFile(short + longGame(40_000) + short);
    const tuning = { chunkBytes: 2048, checkpointMilliseconds: 0 };
    const [unbroken, output] = ['unbroken.csv', 'out.csv'].map((name) => join(scratch(), name));
    const { summary } = await runInProcess({ inputs, output: unbroken }, tuning);
    const options = { inputs, output, resume: true };
    await killRun({ options, tuning, renameTo: 'checkpoint.json', isAfter: true });
    await killRun({ options, tuning, step: 2, isAfter: false });
    const work = join(dirname(output), '.out.csv.attackmap');
    const written = readdirSync(work).reduce((sum, name) => sum + statSync(join(work, name)).size, 0);
    expect(written / summary.bytes_out).toBeGreaterThan(0.05);
    expect(written / summary.bytes_out).toBeLessThan(0.95);
    const resumed = await runInProcess(options, tuning);
    expect(resumed.warnings[0]).toMatch(/resuming after [1-9]/);
    expect(resumed.solvedBoards).toBeGreaterThan(160_000);
    expect(countsOf(resumed.summary)).toEqual(countsOf(summary));
    expect(readFileSync(output).equals(readFileSync(unbroken))).toBe(true);
  });
});
