import { describe, expect, it } from 'vitest';
import { expressionsOf, subjectsOfGame } from '../support/expressions.js';
import { chessGame, xiangqiGame } from '../support/games.js';
import { killRun, runInProcess, textOf } from '../support/jobs.js';
import { generated, scratch } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { failureOf, inputFile, maskText, parseJsonLines, rowsOf, runOn } from '../support/rows.js';
import { ROOK } from '../support/samples.js';

describe.each([
  ['chess', 'white'],
  ['chess', 'mover'],
  ['xiangqi', 'mover'],
] as const)('random expressions on %s games, from the view of %s', (rules, pov) => {
  const random = new Random(20);
  const played = times(24, () => (rules === 'chess' ? chessGame : xiangqiGame)(random, false))
    .map(({ rows }) => rows)
    .sort((a, b) => b.length - a.length);
  const chosen = [
    played[5].slice(0, 20),
    played[0],
    played[6].slice(0, 1),
    played[7].slice(0, 3),
    played[1].slice(0, 70),
  ];
  const fields = chosen.map((_, index) => ({ n: ['3', '', '-2.25'][index % 3], t: ['fork', ''][index % 2] }));
  const movesOf = (rows) =>
    rows
      .slice(0, -1)
      .map(({ move }) => move)
      .join(' ');
  const input = chosen
    .map((rows, index) => JSON.stringify({ fen: rows[0].board, line: movesOf(rows), ...fields[index] }))
    .join('\n');
  const subjects = chosen.flatMap((rows, index) => subjectsOfGame(rules, rows, index + 1, fields[index], pov));
  const make = expressionsOf(rules, random, pov);
  const options = { rules, play: 'line', plies: 'all', ...(pov === 'mover' && { pov }) };

  it('has a game of several blocks', () => expect(played[0].length).toBeGreaterThan(128));

  it.each(['mask', 'number', 'truth'] as const)('give the slow evaluator’s value for a %s', async (type) => {
    // A run's margins are the widest of its expressions', so most runs have few.
    for (const count of [1, 1, 1, 1, 2, 2, 2, 3, 3, 20]) {
      const expressions = times(count, () => make[type](3));
      const rows = await rowsOf(input, { ...options, add: expressions.map(({ text }, index) => `x${index}=${text}`) });
      for (const [index, { text, of }] of expressions.entries()) {
        const values = subjects.map(of);
        const expected = type === 'mask' ? values.map((mask) => maskText(mask, subjects[0].pieces.length)) : values;
        expect(
          rows.map((row) => row[`x${index}`]),
          text,
        ).toEqual(expected);
      }
    }
  });

  it('see the plies that --plies, --reject-if and --where leave out', async () => {
    const ranges = {
      all: () => true,
      last: ({ ply, game }) => ply === game.length - 1,
      0: ({ ply }) => !ply,
      '60-130': ({ ply }) => ply >= 60 && ply <= 130,
    };
    for (let round = 0; round < 24; round++) {
      const [plies, isWanted] = Object.entries(ranges)[round % 4];
      const [refusal, test, value] = [make.truth(2), make.truth(3), make.number(3)];
      const asked = {
        plies,
        rejectIf: `(ply + index) % 3 == 0 and (${refusal.text})`,
        where: `(${test.text}) or ply < 0`,
        add: `x=${value.text}`,
      };
      const kept = subjects.filter(
        (subject) => isWanted(subject) && !((subject.ply + subject.index) % 3 === 0 && refusal.of(subject)),
      );
      const { text, summary } = await runOn(input, {
        ...options,
        ...asked,
        columns: 'index,ply,x',
        to: 'jsonl',
        onError: 'skip',
      });
      const expected = kept
        .filter(test.of)
        .map((subject) => ({ index: subject.index, ply: subject.ply, x: value.of(subject) }));
      expect([parseJsonLines(text), summary.boards], JSON.stringify(asked)).toEqual([expected, kept.length]);
    }
  });
});

const SHUFFLE = 'Nf3 Nf6 Ng1 Ng8 ';
const gameOf = (moves: string) => `[Event "?"]\n\n${moves} *\n\n`;

describe('prev, next and ever', () => {
  it('reach their limit in both directions, in a game whose text allows few rows in a block', async () => {
    const add = [
      'back=prev(prev(ply, 16), 8)',
      'on=next(next(ply, 8), 16)',
      'seen=prev(ever(next(ply == 40, 16)), 16)',
    ];
    const rows = await rowsOf(gameOf(`{${'x'.repeat(400_000)}} ${SHUFFLE.repeat(25)}`), {
      add,
      columns: 'back,on,seen',
    });
    expect(rows).toEqual(
      times(101, (ply) => ({ back: ply < 24 ? null : ply - 24, on: ply > 76 ? null : ply + 24, seen: ply >= 40 })),
    );
  });

  it('take a game of 200,000 plies', async () => {
    const where = 'ever(ply == 7) and prev(repetitions, 4) == 49999 and next(move) == ""';
    expect(await rowsOf(gameOf(SHUFFLE.repeat(50_000)), { where, columns: 'ply' })).toEqual([{ ply: 200_000 }]);
  });

  it('have no key, count or error past the ends', async () => {
    const add = [
      'same=prev(key, 4) == key',
      'other=prev(key, 4) != key',
      'rest=prev(key) % 1',
      'n=count(next(legal_moves, 4))',
      'e=next(error)',
    ];
    const rows = await rowsOf(gameOf(SHUFFLE), { add, columns: 'same,other,rest,n,e', plies: '0-4' });
    expect([rows[0], rows[4]]).toEqual([
      { same: false, other: false, rest: null, n: 20, e: null },
      { same: true, other: false, rest: 0, n: null, e: null },
    ]);
  });

  it('write no key past the ends', async () => {
    const options = { add: 'k=prev(key)', columns: 'ply,k', plies: 0 };
    expect((await runOn(gameOf('e4'), options)).text).toBe('ply,k\n0,\n');
    expect(await rowsOf(gameOf('e4'), options)).toEqual([{ ply: 0, k: null }]);
  });

  it.each(['all', 'last', '50-70'])('pick and mark the games of PGN at --plies %s', async (plies) => {
    const fields = [25, 1, 16, 40].map((count) => `${SHUFFLE.repeat(count)}\n`);
    for (const input of [fields.map(gameOf).join(''), `moves\n${fields.join('')}`]) {
      for (const limit of [undefined, 2]) {
        const write = async (where: string) =>
          (await runOn(input, { where, plies, limit, to: 'pgn', mark: 'here' })).text;
        const expected = await write('ply > 40 and ply % 4 == 0');
        expect(await write('ever(ply == 41) and prev(ply, 4) % 4 == 0 and not next(ply, 9) < 0')).toBe(expected);
        expect(expected).toContain('{here}');
      }
    }
  });

  it('read a refused row that is kept, and pass over a bad game', async () => {
    const options = {
      add: 'before=prev(move)',
      where: 'error != "" or prev(ply) == 1',
      rejectIf: 'ply == 1',
      onError: 'keep',
      columns: 'before',
    };
    expect(await rowsOf(gameOf('e4 e5') + gameOf('e5') + gameOf('d4'), options)).toEqual([
      { before: null, error: 'refused' },
      { before: 'e7e5', error: null },
      { before: null, error: 'illegal-move' },
      { before: null, error: 'refused' },
    ]);
  });

  it('follow the moves after a FEN', async () => {
    const rows = await rowsOf(`${ROOK} moves e1g1\n${ROOK}\n`, {
      add: 'x=squares(prev(move_to))',
      columns: 'x',
    });
    expect(rows).toEqual([{ x: 'g1' }, { x: null }]);
  });

  it('give the same rows on any threads, in any shards, and after a kill', async () => {
    const input = generated({ rules: 'chess', to: 'pgn', count: 40 });
    const where = 'ever(captured == "queen") and prev(piece, 2) == next(piece)';
    const options = { where, add: 'm=mates(1)', columns: 'index,ply,repetitions,m', to: 'jsonl', sample: 0.5 };
    const whole = await rowsOf(input, options);
    const shards = await Promise.all(
      [0, 1, 2].map((part) => rowsOf(input, { ...options, shard: `${part}/3` }, { chunkBytes: 3000 })),
    );
    expect([shards.flat(), whole.length > 50]).toEqual([whole, true]);
    const limited = await rowsOf(input, { ...options, threads: 2, limit: 50 }, { chunkBytes: 3000, onlyWorkers: true });
    expect(limited).toEqual(whole.slice(0, 50));

    const job = { ...options, inputs: inputFile(input), output: `${scratch()}/out.jsonl`, resume: true };
    const tuning = { chunkBytes: 3000, checkpointMilliseconds: 0 };
    await killRun({ options: job, tuning, renameTo: 'checkpoint.json', isAfter: true });
    expect((await runInProcess(job, tuning)).warnings).toEqual([expect.stringMatching(/resuming after [1-9]/)]);
    expect(parseJsonLines(textOf(job.output))).toEqual(whole);
  });
});

describe('a wrong call', () => {
  it.each([
    ['prev(ply, 17) > 0', '17', 'from 1 to 16'],
    ['next(ply, ply) > 0', 'ply', 'from 1 to 16'],
    ['prev(ply, -1) > 0', '-1', 'from 1 to 16'],
    ['prev(ever(prev(checkers, 16)), 9)', 'prev(ever(prev(checkers, 16)), 9)', 'over the limit of 24'],
    ['ever(ply)', 'ply', 'where truth is wanted'],
    ['count(mates(4)) > 0', '4', 'from 1 to 3'],
    ['count(move) > 0', 'move', 'a list of moves'],
    ['position("8/8/8 w")', '"8/8/8 w"', 'the FEN is wrong'],
    [`position("${ROOK} and so on")`, `"${ROOK} and so on"`, 'the FEN is wrong'],
    ['includes(board)', 'board', 'in quotes'],
    ['if(checkers, 1, "a") > 0', '"a"', 'of one type'],
    ['hash(ply) % 2 == 0', 'ply', 'where text is wanted'],
    ['min(ply) > 0', 'min(ply)', 'two or more'],
    ['prev(piece) == "horse"', '"horse"', 'is one of pawn'],
  ])('is marked in %s', async (where, place, cause) => {
    const { name, message } = await failureOf(gameOf('e4'), { where });
    const [first, text, marks] = message.split('\n');
    expect([name, first]).toEqual(['UsageError', expect.stringContaining(cause)]);
    expect(text.slice(marks.indexOf('^'), marks.length)).toBe(place);
  });

  it.each([`${ROOK}\n`, `fen\n${ROOK}\n`])('is prev without games', async (input) => {
    expect((await failureOf(input, { where: 'prev(checkers)' })).message).toContain('prev applies only to games');
  });
});
