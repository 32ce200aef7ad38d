// The other tests trust the reference, so it is checked here against answers that come from elsewhere.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import {
  legalFens,
  referenceChess,
  referenceChessCover,
  referenceJudgeUva,
  referenceXiangqi,
  uvaToFen,
} from './index.js';

const REFERENCES = { chess: referenceChess, xiangqi: referenceXiangqi };
type RuleSet = keyof typeof REFERENCES;

/** The large tables are sampled, unless ATTACKMAP_FULL_CORPUS is set. */
const STRIDE = process.env.ATTACKMAP_FULL_CORPUS ? 1 : 10;
const SLOW = { timeout: 120_000 };

const read = (file: string) => readFileSync(corpusPath(file), 'utf8').trim();
const readLines = (file: string) => read(file).split(/\r?\n/);
const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const sample = <T>(items: T[], stride: number) => items.filter((_, i) => i % stride === 0);

function parseCell(cell: string): string | number | bigint | null {
  if (cell === '') return null;
  if (cell.startsWith('0x')) return BigInt(cell);
  return /^\d+$/.test(cell) ? Number(cell) : cell;
}

/** A table whose first column is the board; the others come back as the reference would give them. */
function readTable(file: string) {
  const [header = [], ...rows] = readLines(file).map((line) => line.split(','));
  return rows.map((cells) => {
    const results = header.map((name, i) => [camelCase(name), parseCell(cells[i] ?? '')] as const).slice(1);
    return { board: cells[0] ?? '', expected: Object.fromEntries(results.filter(([name]) => name !== 'why')) };
  });
}

function perft(rules: RuleSet, fen: string, depth: number): number {
  if (depth === 0) return 1;
  return legalFens(rules, fen).reduce((nodes, next) => nodes + perft(rules, next, depth - 1), 0);
}

describeCorpus('the reference, against the corpus', () => {
  it.each([
    ['chess', 'expected/chess.csv', STRIDE],
    ['chess', 'expected/tricky-chess.csv', 1],
    ['xiangqi', 'expected/xiangqi.csv', STRIDE],
    ['xiangqi', 'expected/tricky-xiangqi.csv', 1],
  ] as const)('gives every %s column of %s', SLOW, (rules, file, stride) => {
    const rows = sample(readTable(file), stride);
    expect(rows).not.toHaveLength(0);
    for (const { board, expected } of rows) {
      expect(REFERENCES[rules](board), board).toMatchObject(expected);
    }
  });

  it.each([
    ['chess', 20 * STRIDE],
    ['xiangqi', 1],
  ] as const)('counts the %s perft suite to depth 2', SLOW, (rules, stride) => {
    for (const line of sample(readLines(`${rules}/perft.epd`), stride)) {
      const [fen = ''] = line.split(';');
      expect(perft(rules, fen, 2), fen).toBe(Number(/D2 (\d+)/.exec(line)?.[1]));
    }
  });

  it.each(['examples', 'random'])('answers chesscover-%s', SLOW, (name) => {
    const boards = read(`contest/chesscover-${name}.txt`).split(/\n\s*\n/);
    const answers = boards.map((board) => String(referenceChessCover(board.split(/\s+/)).safe));
    expect(answers).toEqual(readLines(`contest/chesscover-${name}.out`));
  });

  it('draws the published ChessCover maps', () => {
    for (const { board, expected } of readTable('contest/chesscover-maps.csv')) {
      expect(referenceChessCover(board.split('/')), board).toMatchObject(expected);
    }
  });

  it.each(['sample', 'edge', 'random'])('answers uva-%s', SLOW, (name) => {
    const cases = read(`contest/uva-${name}.in`).match(/\d+\s+\d+\s+\d+(\s+[GRHC]\s+\d+\s+\d+)+/g) ?? [];
    expect(cases.map(referenceJudgeUva)).toEqual(readLines(`contest/uva-${name}.out`));
  });
});

describe('the ChessCover reference', () => {
  it('counts attackers by mask bit, on occupied squares too', () => {
    expect(referenceChessCover(['UPU', 'RUB'])).toEqual({
      safe: 1,
      safeMap: 0b100_000n,
      attacks: 0b011_111n,
      counts: [1, 1, 2, 1, 1, 0],
    });
  });
});

describe('the chess reference', () => {
  it.each([
    ['r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -', 2, 2039],
    ['8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -', 3, 2812],
    ['r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -', 3, 9467],
  ])('counts the moves from %s to depth %i', SLOW, (fen, depth, nodes) => {
    expect(perft('chess', fen, depth)).toBe(nodes);
  });

  it.each([
    ['K', null, 'H'],
    ['KH', null, 'H'],
    ['QG', null, 'GA'],
    ['GH', 'castling', 'H'],
    ['KG', 'castling', 'H'],
    ['BK', 'castling', 'H'],
    ['kQ', 'castling', 'A'],
  ])('reads the rights %s with flaw %s and keeps %s', (rights, flaw, kept) => {
    const fen = `4k3/8/8/8/8/8/8/R3K1RR b ${rights} -`;
    expect(referenceChess(fen).flaw).toBe(flaw);
    expect(legalFens('chess', fen)[0]?.split(' ')[2]).toBe(kept);
  });

  it('does not castle with a rook that shields the destination', () => {
    expect(legalFens('chess', '4k3/8/8/8/8/8/8/1R2K3 w B -')).toContain('4k3/8/8/8/8/8/8/2KR4 b - -');
    expect(legalFens('chess', '4k3/8/8/8/8/8/8/rR2K3 w B -')).not.toContain('4k3/8/8/8/8/8/8/r1KR4 b - -');
  });

  it.each([
    '4k3/4n3/8/3Pp3/8/8/8/4K3 w - e6',
    '4k3/8/4n3/3Pp3/8/8/8/4K3 w - e6',
    '4k3/8/8/3Pn3/8/8/8/4K3 w - e6',
    '4k3/8/8/8/3Pp3/8/8/4K3 w - e5',
  ])('finds the en passant square of %s flawed', (fen) => {
    expect(referenceChess(fen).flaw).toBe('en-passant');
  });

  it('lifts every king of the mover, and counts none of their squares', () => {
    expect(referenceChess('8/8/8/8/8/8/8/r1K1K3')).toMatchObject({ safe: 49, flaw: 'kings', moves: null });
  });
});

describe('the Xiangqi reference', () => {
  it('reads H, E and r as N, B and w', () => {
    expect(referenceXiangqi('1he1k4/9/9/9/9/9/9/9/9/1HEK5 r')).toEqual(
      referenceXiangqi('1nb1k4/9/9/9/9/9/9/9/9/1NBK5 w'),
    );
  });

  it('faces an enemy general from above and below', () => {
    expect(referenceXiangqi('9/9/9/9/k8/9/9/9/9/9')).toMatchObject({ safe: 80, blackAttacks: 0n, flaw: 'kings' });
  });

  it('keeps a lone piece between the generals on their file', () => {
    expect(referenceXiangqi('4k4/9/9/9/4c4/9/9/9/9/4K4 b')).toMatchObject({ moves: 10, pinned: 1n << 49n });
  });

  it('lets a misplaced advisor attack into its palace', () => {
    expect(referenceXiangqi('5k3/9/9/9/9/9/9/9/9/2A6').whiteAttacks).toBe(1n << 12n);
  });

  it('writes a UVa case as a FEN', () => {
    expect(uvaToFen('3 1 5\nH 4 5\nG 10 5\nC 7 5')).toBe('4k4/9/9/4N4/9/9/4C4/9/9/4K4 b');
  });
});
