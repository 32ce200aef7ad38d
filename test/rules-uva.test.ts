import { describe, expect, it } from 'vitest';
import { referenceJudgeUva, referenceXiangqi, uvaToFen } from './reference/index.js';
import { randomUvaCase } from './support/boards.js';
import { Random, times } from './support/random.js';
import { linesOf, maskText, runOn } from './support/rows.js';

describe('UVa 1589, against the reference', () => {
  const random = new Random(1589);
  const cases = times(5000, () => randomUvaCase(random));
  const text = `${cases.join('\n')}0 0 0\n`;
  const results = cases.map((one) => referenceXiangqi(uvaToFen(one)));

  it('judges each case', async () => {
    const verdicts = linesOf((await runOn(text, { to: 'judge' })).text);
    expect(verdicts).toHaveLength(cases.length);
    expect(cases.filter((one, index) => verdicts[index] !== referenceJudgeUva(one))).toEqual([]);
  });

  it('counts every status, when that is all that is asked for', async () => {
    const statuses = results.map(({ status }) => status);
    const { text: written, summary } = await runOn(text, { columns: 'status', onError: 'fail' });
    expect(linesOf(written).slice(1)).toEqual(statuses);
    expect(Object.keys(summary.status)).toHaveLength(5);
    for (const [status, count] of Object.entries(summary.status)) {
      expect(count, status).toBeGreaterThan(0);
      expect(count, status).toBe(statuses.filter((other) => other === status).length);
    }
  });

  it('writes each case as a FEN, with the default results', async () => {
    const expected = results.map(({ safe, status, whiteAttacks, blackAttacks }, index) => {
      const fen = `${uvaToFen(cases[index] ?? '')} - - 0 1`;
      return [fen, safe, status, maskText(whiteAttacks, 90), maskText(blackAttacks, 90)].join();
    });
    expect(linesOf((await runOn(text)).text)).toEqual(['board,safe,status,white_attacks,black_attacks', ...expected]);
  });

  it('writes the other results', async () => {
    const columns = 'moves,flaw,safe_map,checkers,pinned,hanging';
    const expected = results.map(({ moves, flaw, safeMap, checkers, pinned, hanging }) =>
      [moves, flaw, ...[safeMap, checkers, pinned, hanging].map((mask) => maskText(mask, 90))].join(),
    );
    expect(linesOf((await runOn(text, { columns })).text)).toEqual([columns, ...expected]);
  });
});
