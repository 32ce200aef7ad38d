import { describe, expect, it } from 'vitest';
import { referenceJudgeUva, referenceXiangqi, uvaToFen } from '../reference/index.js';
import { randomUvaCase } from '../support/boards.js';
import { Random, times } from '../support/random.js';
import { linesOf, maskText, runOn } from '../support/rows.js';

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

  it.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['no empty lines', text.replaceAll('\n\n', '\n')],
    ['mixed line breaks', text.replaceAll('\n', () => random.pick(['\n', '\n', '\n', '\r\n', '\n\n', '\r']))],
    ['lower case', text.toLowerCase()],
  ])('reads the same cases with %s', async (_, variant) => {
    const boards = linesOf((await runOn(variant, { from: 'uva', columns: 'board' })).text).slice(1);
    expect(boards).toEqual(cases.map((one) => `${uvaToFen(one)} - - 0 1`));
  });

  it('reads a tidy case with any one byte changed as it reads an untidy one', async () => {
    const tidy = '3 1 4\nG 10 5\nR 9 5\nH 3 4\n';
    const damaged = [...tidy].flatMap((_, at) =>
      [...'\0 \n\r!/0149:GHhP'].map((byte) => `${tidy.slice(0, at)}${byte}${tidy.slice(at + 1)}\n${tidy}\n`),
    );
    // The status alone is solved from slices, and anything more from boards.
    for (const columns of ['status,safe_map,error', 'status,error']) {
      const options = { from: 'uva', columns, onError: 'keep' };
      const untidy = await runOn(damaged.join('').replaceAll('\n', ' \n'), options);
      expect((await runOn(damaged.join(''), options)).text).toBe(untidy.text);
    }
  });

  it('judges cases that turn untidy at any line', async () => {
    const variant = text.replaceAll('\n', () => random.pick(['\n', '\n', '\n', '\n', '\r\n', ' \n']));
    expect(linesOf((await runOn(variant, { from: 'uva', to: 'judge' })).text)).toEqual(cases.map(referenceJudgeUva));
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
