import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Chess } from 'chessops/chess';
import { parsePgn } from 'chessops/pgn';
import { makeSanAndPlay, parseSan } from 'chessops/san';
import { describe, expect, it } from 'vitest';
import { generate } from '../../dist/src/commands/generate.js';
import { referenceChess, referenceXiangqi, uvaToFen } from '../reference/index.js';
import { attackmap, generated, scratch } from '../support/product.js';
import { linesOf, rowsOf, runOn } from '../support/rows.js';

const gridsOf = (text: string) => text.trim().split('\n\n');

describe('generate', () => {
  it.each([
    ['chesscover', 'grid'],
    ['xiangqi', 'uva'],
    ['xiangqi', 'fen'],
    ['chess', 'fen'],
  ])('repeats %s as %s for a seed, and run reads it', async (rules, to) => {
    const text = generated({ rules, to, count: 500, seed: 7 });
    expect(generated({ rules, to, count: 500, seed: 7 })).toBe(text);
    for (const seed of [0, 8, 2 ** 32 + 7]) expect(generated({ rules, to, count: 500, seed })).not.toBe(text);
    expect((await runOn(text)).summary).toMatchObject({ rules, boards: 500, rejected: 0 });
    expect((await runOn(generated({ rules, to, count: 0 }))).summary.boards).toBe(0);
  });

  it.each(['chess', 'xiangqi'])(
    'repeats %s games for a seed, with results that agree with their ends',
    async (rules) => {
      const text = generated({ rules, to: 'pgn', count: 600, seed: 7 });
      expect(text.startsWith(generated({ rules, to: 'pgn', count: 500, seed: 7 }))).toBe(true);
      expect(generated({ rules, to: 'pgn', count: 1, seed: 8 })).not.toBe(text.split(/(?=\[Event)/)[0]);
      const ends = await rowsOf(text, { plies: 'last', columns: 'board,status,Result,WhiteElo,clock' });
      expect(ends).toHaveLength(600);
      for (const end of ends) expect(end).toMatchObject({ WhiteElo: expect.any(Number), clock: expect.any(Number) });
      const mates = ends.filter(({ status }) => status === 'checkmate');
      expect(mates.length).toBeGreaterThan(5);
      for (const { board, Result } of mates) expect(Result).toBe(board.includes(' w ') ? '0-1' : '1-0');
    },
  );

  it('writes games as chessops would', () => {
    for (const { moves } of parsePgn(generated({ rules: 'chess', to: 'pgn', count: 100 }))) {
      const position = Chess.default();
      for (const { san } of moves.mainline()) expect(makeSanAndPlay(position, parseSan(position, san))).toBe(san);
      expect(position.fullmoves).toBeGreaterThan(1);
    }
  });

  it('fills from 2% to 26% of a ChessCover board, varying by board', () => {
    const boards = gridsOf(generated({ rules: 'chesscover', count: 300, size: '100x100' }));
    const filled = boards.map((board) => board.replace(/[U\n]/g, '').length / 100).sort((a, b) => a - b);
    expect(filled).toHaveLength(300);
    expect(Math.abs(Number(filled[0]) - 2)).toBeLessThan(1);
    expect(Math.abs(Number(filled[150]) - 14)).toBeLessThan(3);
    expect(Math.abs(Number(filled[299]) - 26)).toBeLessThan(2);
  });

  it('takes the size as width by height', () => {
    expect(generated({ rules: 'chesscover', count: 2, size: '5x3' })).toMatch(/^(([UQRBKP]{5}\n){3}\n?){2}$/);
  });

  it('makes UVa cases that are legal and in check, a good share of them mates', () => {
    const text = generated({ rules: 'xiangqi', to: 'uva', count: 600 });
    const cases = text.match(/\d+ \d+ \d+(\s+[GRHC] \d+ \d+)+/g) ?? [];
    const statuses = cases.map((one) => referenceXiangqi(uvaToFen(one)).status);
    const mates = statuses.filter((status) => status === 'checkmate').length;
    expect(text.endsWith('0 0 0\n')).toBe(true);
    expect(cases).toHaveLength(600);
    expect(new Set(cases).size).toBeGreaterThan(550);
    expect(new Set(statuses)).toEqual(new Set(['check', 'checkmate']));
    expect(mates).toBeGreaterThan(90);
    expect(mates).toBeLessThan(450);
  });

  it.each([
    ['chess', referenceChess],
    ['xiangqi', referenceXiangqi],
  ])('makes varied, flawless %s positions', (rules, reference) => {
    const fens = linesOf(generated({ rules, count: 500, seed: 3 }));
    expect(new Set(fens).size).toBeGreaterThan(480);
    expect(fens.filter((fen) => reference(fen).flaw !== null || fen.split(' ').length !== 6)).toEqual([]);
  });

  it.each([
    { rules: 'go' },
    { rules: undefined },
    { count: undefined },
    { count: -1 },
    { count: 1.5 },
    { seed: -1 },
    { size: '0x5' },
    { size: '1025x1' },
    { size: 'big' },
    { to: 'uva' },
    { rules: 'chess', size: '8x8' },
  ])('refuses %o', (wrong) => {
    expect(() => generated({ rules: 'chesscover', count: 1, ...wrong })).toThrow(
      expect.objectContaining({ code: 'usage' }),
    );
  });

  it.each(['a.parquet', 'a.npy', 'a.json.gz'])('does not put plain text in %s', async (name) => {
    await expect(generate({ rules: 'chess', count: 1 }, join(scratch(), name))).rejects.toThrow('writes plain text');
  });

  it('writes the same boards to standard output and to a compressed file', () => {
    const cwd = scratch();
    const args = ['generate', '--rules', 'chess', '--count', '20', '--seed', '4'];
    const expected = generated({ rules: 'chess', count: 20, seed: 4 });
    expect(attackmap(args).stdout).toBe(expected);
    expect(attackmap([...args, '-o', 'out.fen.gz'], { cwd }).status).toBe(0);
    expect(String(gunzipSync(readFileSync(join(cwd, 'out.fen.gz'))))).toBe(expected);
  });
});
