// No bytes may trap the core, hang the run or change another record's result.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { mutate as mutateWith, ROUNDS } from './support/mutate.js';
import { Random } from './support/random.js';
import { linesOf, outcomes, parseJsonLines } from './support/rows.js';
import { DATASETS, textOf } from './support/samples.js';
import { PACKED } from './support/zstd.js';

const TELLING_BYTES = Buffer.from('\n\r\t\0 "\'\\,;|/[]{}:#-0189UQKGRkw\xef\xff\x1a', 'latin1');
const LOST_ENDS = ['unclosed-quote', 'unbalanced-array'];
const OUR_FAILURES = ['internal', 'io', 'worker-failed', undefined];

const mutate = (random: Random, original: Uint8Array) => mutateWith(random, original, TELLING_BYTES);
const show = (bytes: Buffer) => JSON.stringify(bytes.toString('latin1'));

describe.each(DATASETS)('$name, mutated', (dataset) => {
  it('ends cleanly, and the same way whatever the cuts', async () => {
    const random = new Random(1);
    const outcomeOf = outcomes();
    let finished = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const bytes = mutate(random, Buffer.from(textOf(dataset)));
      const to = random.pick(['csv', 'tsv', 'jsonl', 'judge']);
      const options = { onError: 'keep', to, ...(random.chance(0.5) ? dataset.hints : {}) };
      const whole = await outcomeOf(bytes, options);
      const chunkBytes = random.between(1, 80);
      expect(await outcomeOf(bytes, options, { chunkBytes }), `${show(bytes)} by ${chunkBytes}`).toEqual(whole);
      if (whole.failure) expect(OUR_FAILURES, show(bytes)).not.toContain(whole.failure.code);
      else finished++;
      if (to === 'jsonl') expect(() => parseJsonLines(whole.text), show(bytes)).not.toThrow();
    }
    expect(finished).toBeGreaterThan(ROUNDS / 8);
  });

  it('keeps the damage within its record', async () => {
    const random = new Random(2);
    const outcomeOf = outcomes();
    const good = dataset.parts.filter(({ fault }) => !fault);
    const [first, last] = [good[0], good.at(-1)];
    for (let round = 0; round < ROUNDS; round++) {
      const [, record = '', gap] = /^(.*?)(,?\s*)$/s.exec(random.pick(good.slice(0, -1)).text) ?? [];
      const before = `${dataset.head}${first?.text.repeat(2)}`;
      const after = `${gap}${dataset.name === 'grid' ? '\n' : ''}${last?.text}${dataset.tail}`;
      const damaged = mutate(random, Buffer.from(record));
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

describe.each([
  ['gzip', gzipSync(PACKED.text)],
  ['zstd', PACKED.bytes],
])('%s, mutated', (_, archive) => {
  it('gives the right answers or fails as bad input', async () => {
    const random = new Random(3);
    const outcomeOf = outcomes();
    const options = { to: 'judge' };
    const sound = await outcomeOf(archive, options);
    expect(sound.failure).toBeUndefined();
    for (let round = 0; round < ROUNDS / 2; round++) {
      const bytes = mutate(random, archive);
      const { text, failure } = await outcomeOf(bytes, options);
      if (failure) expect(OUR_FAILURES, bytes.toString('hex')).not.toContain(failure.code);
      else expect(text === sound.text, bytes.toString('hex')).toBe(true);
    }
  });
});
