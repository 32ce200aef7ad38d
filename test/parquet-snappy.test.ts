// Our snappy, against hyparquet's and hyparquet-writer's.

import fc from 'fast-check';
import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { expect, test } from 'vitest';
import { unsnappy, unsnappyBlocks } from '../dist/src/parquet/read/snappy.js';
import { snappy } from '../dist/src/parquet/write/snappy.js';
import { Random } from './support/random.ts';

/** Stretches of noise, each repeated, so that there are literals and copies of every size and distance. */
const bytes = fc
  .array(fc.tuple(fc.uint8Array({ maxLength: 400, size: 'max' }), fc.nat(3), fc.nat(300)), { maxLength: 8 })
  .map((parts) =>
    Buffer.concat(
      parts.flatMap(([part, cut, times]) => Array(times + 1).fill(cut ? part.subarray(0, cut ** 3) : part)),
    ),
  );

test("each side reads what the other's writes", () => {
  fc.assert(
    fc.property(bytes, (input) => {
      const theirs = Buffer.alloc(input.length);
      snappyUncompress(snappy(input), theirs);
      expect(theirs.equals(input)).toBe(true);
      expect(unsnappy(Buffer.from(snappyCompress(input)), input.length).equals(input)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a large page whose literals are longer than is usual is still read in full', () => {
  const random = new Random(1);
  const noise = Buffer.alloc(1 << 20).map(() => random.between(0, 255));
  const input = Buffer.concat([Buffer.alloc(12 << 20, 'checkmate'), noise, Buffer.alloc(1000)]);
  const packed = Buffer.from(snappy(input));
  const stored = { length: packed.length, read: (at, length) => packed.subarray(at, at + length) };
  const blocks = [...unsnappyBlocks(stored, input.length)];
  expect([blocks.length > 2, Buffer.concat(blocks).equals(input)]).toEqual([true, true]);
});

test('repeats are made small', () => {
  expect(snappy(Buffer.from('checkmate'.repeat(10_000))).length).toBeLessThan(5000);
});
