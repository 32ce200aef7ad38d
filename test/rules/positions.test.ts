import { parseFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { describe, expect, it } from 'vitest';
import { cellsOf } from '../../bench/peers/elephantops-cells.mjs';
import { statusOf } from '../../bench/peers/label-lines.mjs';
import { analyze } from '../../dist/src/index.js';
import { Board } from '../reference/board.js';
import { type PositionReference, referenceChess, referenceXiangqi } from '../reference/index.js';
import { anyPlacement, chessWithRights, crowdedXiangqi } from '../support/boards.js';
import { generated } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { linesOf, maskText, npyOf, rowsOf, runOn } from '../support/rows.js';

const GAMES = {
  chess: { reference: referenceChess, kinds: 'PNBRQKpnbrqk' },
  xiangqi: { reference: referenceXiangqi, kinds: 'PNBRCAKpnbrcak' },
};
const VERDICTS = { none: 'NO', check: 'NO', checkmate: 'YES', stalemate: 'YES', illegal: 'ILLEGAL' };

function seeded(count: number, make: (random: Random) => string): () => string[] {
  const random = new Random(count);
  return () => times(count, () => make(random));
}

const played = (rules: string, count: number) => () => linesOf(generated({ rules, count, seed: 11 }));

/** Each piece on each point, beside the two generals or in the place of one. */
function loneXiangqiPieces(): string[] {
  return [...GAMES.xiangqi.kinds].flatMap((piece) =>
    times(90, (point) => {
      const cells = Object.assign(new Array<string>(90).fill(''), { 3: 'K', 85: 'k', [point]: piece });
      return `${new Board(9, cells).toPlacement()} ${'wb'[(point >> 1) % 2]}`;
    }),
  );
}

/** `reaches` lists the statuses and flaws without which the dataset would prove little. */
const DATASETS = [
  { rules: 'chess', name: 'random play', make: played('chess', 400), reaches: ['none', 'check'] },
  {
    rules: 'chess',
    name: 'impossible placements',
    make: seeded(500, (random) => anyPlacement(random, 'chess')),
    reaches: ['kings', 'placement', 'opposite-check', 'none'],
  },
  {
    rules: 'chess',
    name: 'Chess960, en passant and flawed rights',
    make: seeded(2500, chessWithRights),
    reaches: ['castling', 'en-passant', 'check', 'checkmate'],
  },
  { rules: 'xiangqi', name: 'random play', make: played('xiangqi', 300), reaches: ['none', 'check'] },
  {
    rules: 'xiangqi',
    name: 'impossible placements',
    make: seeded(500, (random) => anyPlacement(random, 'xiangqi')),
    reaches: ['kings', 'placement'],
  },
  {
    rules: 'xiangqi',
    name: 'crowded files',
    make: seeded(2500, crowdedXiangqi),
    reaches: ['opposite-check', 'check', 'checkmate', 'stalemate'],
  },
  { rules: 'xiangqi', name: 'lone pieces', make: loneXiangqiPieces, reaches: ['kings', 'placement', 'check'] },
] as const;

function asRow(result: PositionReference): Record<string, unknown> {
  const mask = (value: bigint | null) => maskText(value, result.pieces.length);
  return {
    safe: result.safe,
    safe_map: mask(result.safeMap),
    status: result.status,
    white_attacks: mask(result.whiteAttacks),
    black_attacks: mask(result.blackAttacks),
    moves: result.moves,
    checkers: mask(result.checkers),
    pinned: mask(result.pinned),
    hanging: mask(result.hanging),
    flaw: result.flaw,
  };
}

describe('two castling rights on one wing', () => {
  it.each([
    ['4k3/8/8/8/8/8/8/RR2K3 w', 'AB', 'A'],
    ['4k1rr/8/8/8/8/8/8/4K3 b', 'gh', 'h'],
    ['4k1rr/8/8/8/8/8/8/4K3 b', 'gk', 'h'],
    ['r5rk/8/8/8/8/8/8/1K6 b', 'ag', 'a'],
  ])('keeps the outer one of %s %s, in either order', (start, rights, outer) => {
    const { moves } = analyze(`${start} ${outer} -`);
    const inner = rights.replace(outer === 'h' ? /[hk]/ : outer, '');
    expect(analyze(`${start} ${inner} -`).moves).not.toBe(moves);
    for (const letters of [rights, [...rights].reverse().join('')]) {
      const fen = `${start} ${letters} -`;
      expect(analyze(fen)).toMatchObject({ moves, flaw: 'castling' });
      expect(referenceChess(fen)).toMatchObject({ moves, flaw: 'castling' });
    }
  });
});

describe('Xiangqi, against elephantops', () => {
  const random = new Random(90);
  // The library refuses a third piece of a kind.
  const fens = times(1000, () => crowdedXiangqi(random)).filter((fen) => !/([A-Za-z]).*\1.*\1.* /.test(fen));
  const expected = fens.map((fen) => {
    const setup = parseFen(fen).unwrap();
    return cellsOf(
      setup,
      Xiangqi.fromSetup(setup).unwrap(statusOf, () => 'illegal'),
    );
  });
  const cellsIn = async (lines: string[]) => {
    const options = { columns: 'safe,status,white_attacks,black_attacks', rules: 'xiangqi', onError: 'skip' };
    return linesOf((await runOn(lines.join('\n'), options)).text).slice(1);
  };

  it('is not disturbed by bad records in the same block', async () => {
    const junk = () => times(random.between(1, 120), () => random.pick('rnbakcpRNBAKCP19////')).join('');
    expect(await cellsIn(fens.flatMap((fen) => (random.chance(0.3) ? [junk(), fen] : [fen])))).toEqual(expected);
  });

  // A few boards are solved one by one, and more of them together.
  it.each([1, 11, 12, 13, 63, 64, 65, 77])('solves a file of %i boards', async (count) => {
    expect(await cellsIn(fens.slice(-count))).toEqual(expected.slice(-count));
  });
});

describe.each(DATASETS)('$rules, against the reference: $name', ({ rules, make, reaches }) => {
  const { reference, kinds } = GAMES[rules];
  const fens = make();
  const text = fens.join('\n');
  const results = fens.map((fen) => reference(fen));
  const expected = results.map(asRow);
  const columns = Object.keys(expected[0] ?? {});

  it('reaches the cases that it is for', () => {
    const seen = new Set(results.flatMap(({ status, flaw }) => [status, flaw]));
    expect(reaches.filter((outcome) => !seen.has(outcome))).toEqual([]);
  });

  // The core takes short cuts that depend on what is asked for.
  it.each(
    [columns, ['safe', 'status', 'white_attacks', 'black_attacks'], ...columns.map((name) => [name])].map(String),
  )('writes %s', async (names) => {
    const rows = await rowsOf(text, { columns: `board,${names}` });
    expect(rows).toHaveLength(fens.length);
    for (const [index, row] of rows.entries()) {
      const cells = names.split(',').map((name) => [name, expected[index]?.[name]]);
      const wanted = { board: fens[index], ...Object.fromEntries(cells) };
      if (JSON.stringify(row) !== JSON.stringify(wanted)) expect(row).toEqual(wanted);
    }
  });

  it('writes the same values as CSV', async () => {
    const lines = expected.map((row) => Object.values(row).join());
    expect(linesOf((await runOn(text, { columns })).text)).toEqual([columns.join(), ...lines]);
  });

  it('gives the verdicts', async () => {
    expect(linesOf((await runOn(text, { to: 'judge' })).text)).toEqual(results.map(({ status }) => VERDICTS[status]));
  });

  it('gives the library the same results, and attacker counts', () => {
    for (const [index, { pieces: _, ...result }] of results.slice(0, 500).entries())
      expect(analyze(fens[index]), fens[index]).toMatchObject({ rules, ...result });
  });

  it.each(['counts', 'attacks', 'pieces,attacks,counts'])('writes the planes %s', async (planes) => {
    const { data } = await npyOf(fens.slice(0, 300).join('\n'), { planes });
    const boardBytes = data.length / 300;
    for (const [index, { whiteCounts, blackCounts, pieces }] of results.slice(0, 300).entries()) {
      const counts = [...whiteCounts, ...blackCounts];
      const byName: Record<string, number[]> = {
        counts,
        attacks: counts.map(Math.sign),
        pieces: [...kinds].flatMap((kind) => pieces.map((piece) => Number(piece === kind))),
      };
      const wanted = planes.split(',').flatMap((name) => byName[name]);
      expect(data.subarray(index * boardBytes, (index + 1) * boardBytes).join(), fens[index]).toBe(wanted.join());
    }
  });
});
