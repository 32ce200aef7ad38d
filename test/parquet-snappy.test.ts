// Our snappy, against hyparquet's and hyparquet-writer's.

import fc from 'fast-check';
import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { expect, test } from 'vitest';
import { unsnappy } from '../dist/src/parquet/read/snappy.js';
import { snappy } from '../dist/src/parquet/write/snappy.js';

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

test('repeats are made small', () => {
  expect(snappy(Buffer.from('checkmate'.repeat(10_000))).length).toBeLessThan(5000);
});
