import { describe, expect, it } from 'vitest';
import { type PositionReference, referenceChess, referenceChessCover } from '../reference/index.js';
import { chessWithRights, randomCover } from '../support/boards.js';
import { Random, times } from '../support/random.js';
import { failureOf, linesOf, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK } from '../support/samples.js';

async function kept(text: string, where: string | string[], options: object = {}): Promise<unknown[]> {
  return (await rowsOf(text, { where, columns: 'index', ...options }, { chunkBytes: 4096 })).map(({ index }) => index);
}

describe('--where', () => {
  const random = new Random(4);
  const fens = [MATE, ...times(400, () => chessWithRights(random))];
  const results = fens.map((fen, index) => ({ ...referenceChess(fen), index: index + 1 }));

  it.each<[string | string[], (result: PositionReference & { index: number }) => boolean]>([
    ['status=checkmate,stalemate', ({ status }) => status === 'checkmate' || status === 'stalemate'],
    ['status != none, illegal', ({ status }) => status !== 'none' && status !== 'illegal'],
    ['safe=30,31', ({ safe }) => safe === 30 || safe === 31],
    ['safe!=30', ({ safe }) => safe !== 30],
    ['safe<30', ({ safe }) => safe < 30],
    ['safe<=30', ({ safe }) => safe <= 30],
    ['safe>30', ({ safe }) => safe > 30],
    ['safe>=30', ({ safe }) => safe >= 30],
    ['moves<5', ({ moves }) => moves !== null && moves < 5],
    ['moves=0', ({ moves }) => moves === 0],
    ['moves=', ({ moves }) => moves === null],
    ['flaw=', ({ flaw }) => flaw === null],
    ['flaw=castling,en-passant', ({ flaw }) => flaw === 'castling' || flaw === 'en-passant'],
    ['pinned>0', ({ pinned }) => Boolean(pinned)],
    ['hanging=0x0', ({ hanging }) => hanging === 0n],
    ['white_attacks>=0x8000000000000000', ({ whiteAttacks }) => whiteAttacks >= 1n << 63n],
    ['index>255', ({ index }) => index > 255],
    [`board=${MATE}`, ({ index }) => index === 1],
    [['safe>20', 'status=check', 'safe<4294967296'], ({ safe, status }) => safe > 20 && status === 'check'],
  ])('keeps the rows that pass %s, though that column is not written', async (where, passes) => {
    const expected = results.filter(passes).map(({ index }) => index);
    expect([0, fens.length]).not.toContain(expected.length);
    expect(await kept(fens.join('\n'), where)).toEqual(expected);
  });

  it('compares ChessCover masks of any size', async () => {
    const boards = times(60, () => randomCover(random, random.between(1, 20), random.between(2, 20)));
    const masks = boards.map((rows) => referenceChessCover(rows).safeMap);
    const text = boards.map((rows) => rows.join('/')).join('\n');
    for (const mask of masks.slice(0, 20)) {
      const expected = masks.flatMap((other, index) => (other <= mask ? [index + 1] : []));
      expect(await kept(text, `safe_map<=${mask}`)).toEqual(expected);
    }
  });

  it('matches a comma in brackets, where a test is an expression, and says so to one that tries without', async () => {
    const text = ['a, b', 'b"', '"a', 'say "a, b"'].map((comment) => `${ROOK} ; ${comment}\n`).join('');
    expect(await kept(text, '(comment == "a, b")')).toEqual([1]);
    expect(await kept(text, '(comment!="say \\"a, b\\"")')).toEqual([1, 2, 3]);
    const short = await runOn(text, { where: 'comment="a, b"', columns: 'index,comment' });
    expect(linesOf(short.text).map((line) => line[0])).toEqual(['i', '2', '3']);
    expect(short.warnings).toEqual([expect.stringContaining('write (comment == "a, b")')]);
  });

  it('sees a kept bad record as empty results and an error', async () => {
    const text = `${ROOK}\n8/8 w\n${MATE}\n`;
    expect(await kept(text, 'error!=', { onError: 'keep' })).toEqual([2]);
    expect(await kept(text, 'safe>=0', { onError: 'keep' })).toEqual([1, 3]);
  });

  it.each([
    ['safe', '<='],
    ['Safe=1', 'safe_map'],
    ['status=mate', 'checkmate'],
    ['status<check', '='],
    ['safe=many', 'number'],
    ['safe<1,2', 'one number'],
    ['attacks=0', 'white_attacks'],
  ])('refuses %s, saying what is allowed', async (where, allowed) => {
    const { code, message } = await failureOf(ROOK, { where });
    expect(code).toBe('usage');
    expect(message.slice(message.indexOf(':'))).toContain(allowed);
  });
});
