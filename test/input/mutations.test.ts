// No bytes may trap the core, hang the run or change another record's result.
import { describe, expect, it } from 'vitest';
import { readDamaged, textSpecimens } from '../support/damage.js';
import { mutate, ROUNDS, TEXT_BYTES } from '../support/mutate.js';
import { scratch } from '../support/product.js';
import { Random } from '../support/random.js';
import { linesOf, outcomes } from '../support/rows.js';
import { DATASETS } from '../support/samples.js';

const LOST_ENDS = ['unclosed-quote', 'unbalanced-array'];

const show = (bytes: Buffer) => JSON.stringify(bytes.toString('latin1'));

it.each(Object.entries(await textSpecimens()))(
  '%s, mutated, ends cleanly, and the same way whatever the cuts',
  async (_, specimens) => {
    const [random, folder] = [new Random(1), scratch()];
    const ends = new Set();
    for (let round = 0; round < ROUNDS; round++) ends.add(await readDamaged(random.pick(specimens), random, folder, 1));
    // An archive seldom survives, so its seal is also tried unbroken.
    for (const specimen of specimens.filter(({ sealedOutput }) => sealedOutput))
      ends.add(await readDamaged({ ...specimen, damage: () => specimen.bytes }, random, folder, 0));
    expect(ends).toContain('read');
    expect(ends.size).toBeGreaterThan(1);
  },
);

describe.each(DATASETS)('$name, mutated', (dataset) => {
  it('keeps the damage within its record', async () => {
    const random = new Random(2);
    const outcomeOf = outcomes();
    const good = dataset.parts.filter(({ fault }) => !fault);
    const [first, last] = [good[0], good.at(-1)];
    for (let round = 0; round < ROUNDS; round++) {
      const [, record = '', gap] = /^(.*?)(,?\s*)$/s.exec(random.pick(good.slice(0, -1)).text) ?? [];
      const before = `${dataset.head}${first?.text.repeat(2)}`;
      const after = `${gap}${dataset.name === 'grid' ? '\n' : ''}${last?.text}${dataset.tail}`;
      const damaged = mutate(random, Buffer.from(record), TEXT_BYTES);
      // In UVa's stream of tokens, a piece in a header's place is one piece too many for the case before it.
      if (dataset.name === 'uva' && /^[\0- ]*[GRHC](?![!-\xff])/i.test(damaged.toString('latin1'))) continue;
      const bytes = Buffer.concat([Buffer.from(before), damaged, Buffer.from(after)]);
      const { text, failure } = await outcomeOf(bytes, { ...dataset.hints, onError: 'keep', columns: 'safe,error' });
      const rows = linesOf(text);
      if (failure) expect(LOST_ENDS, show(bytes)).toContain(failure.code);
      else
        expect([rows[1], rows[2], rows.at(-1)], show(bytes)).toEqual(
          [first, first, last].map((part) => `${part?.safe},`),
        );
    }
  });
});
