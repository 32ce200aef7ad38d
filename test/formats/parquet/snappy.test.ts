// Our snappy, against hyparquet's and hyparquet-writer's.

import fc from 'fast-check';
import { snappyUncompress as theirUncompress } from 'hyparquet/src/snappy.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { snappyCompress as theirCompress } from 'hyparquet-writer/src/snappy.js';
import { expect, test } from 'vitest';
import { snappyBlocks, snappyUncompress } from '../../../dist/src/input/parquet/snappy.js';
import { ParquetInstance } from '../../../dist/src/parquet/instance.js';
import { Random } from '../../support/random.ts';

const instance = new ParquetInstance();
const AROUND = 128;

/** The input lies among bytes of `filler`. */
function snappy(input, { hasWords = false, filler = 0 } = {}) {
  const start = instance.exports.reserve(0, input.length + 2 * AROUND) + AROUND;
  const out = instance.exports.reserve(1, 2 * input.length + 16);
  instance
    .view(start - AROUND, input.length + 2 * AROUND)
    .fill(filler)
    .set(input, AROUND);
  const end = instance.exports.snappyCompress(out, start, start + input.length, hasWords);
  const length = new ByteWriter();
  length.appendVarInt(input.length);
  return Buffer.concat([length.getBytes(), instance.view(out, end - out)]);
}

/** Stretches of noise, each repeated, so that there are literals and copies of every size and distance. */
const bytes = fc
  .array(fc.tuple(fc.uint8Array({ maxLength: 400, size: 'max' }), fc.nat(3), fc.nat(300)), { maxLength: 8 })
  .map((parts) =>
    Buffer.concat(
      parts.flatMap(([part, cut, times]) => Array(times + 1).fill(cut ? part.subarray(0, cut ** 3) : part)),
    ),
  );
/** Short repeats that overlap, and reach both ends. */
const fewLetters = fc.uint8Array({ max: 2, maxLength: 300, size: 'max' }).map((letters) => Buffer.from(letters));

test("each side reads what the other's writes", () => {
  fc.assert(
    fc.property(fc.oneof(bytes, fewLetters), fc.boolean(), (input, hasWords) => {
      const theirs = Buffer.alloc(input.length);
      theirUncompress(snappy(input, { hasWords }), theirs);
      expect(theirs.equals(input)).toBe(true);
      expect(snappyUncompress(Buffer.from(theirCompress(input)), input.length).equals(input)).toBe(true);
    }),
    { seed: 1, numRuns: 600 },
  );
});

test('what lies around the input in memory makes no difference', () => {
  const endingInZeros = fc.tuple(fewLetters, fc.nat(200)).map(([start, zeros]) => [...start, ...Array(zeros).fill(0)]);
  fc.assert(
    fc.property(endingInZeros, (input) => snappy(input).equals(snappy(input, { filler: 1 }))),
    { seed: 2, numRuns: 500 },
  );
});

/** By the format's description, a byte at a time. Null for elements that are wrong. */
function slowUnsnappy(elements) {
  const made = [];
  for (let at = 0; at < elements.length; ) {
    const tag = elements[at++];
    const kind = tag & 3;
    const extraBytes = kind ? [1, 2, 4][kind - 1] : Math.max((tag >> 2) - 59, 0);
    if (at + extraBytes > elements.length) return null;
    const extra = extraBytes && elements.readUIntLE(at, extraBytes);
    at += extraBytes;
    const size = kind === 1 ? ((tag >> 2) & 7) + 4 : (!kind && extraBytes ? extra : tag >> 2) + 1;
    const back = kind === 1 ? extra + (tag >> 5) * 256 : extra;
    if (kind ? !back || back > made.length : at + size > elements.length) return null;
    for (let done = 0; done < size; done++) made.push(kind ? made[made.length - back] : elements[at++]);
  }
  return Buffer.from(made);
}

test('any elements are either decoded as the format says, or called damaged', () => {
  const random = new Random(3);
  const noise = (length) => Array.from({ length }, () => random.between(0, 255));
  const element = () => {
    const [size, back] = [random.between(0, 63), random.between(0, 70)];
    return [
      [Math.min(size, 59) << 2, ...noise(Math.min(size, 59) + 1)],
      [63 << 2, size, 0, 0, 0, ...noise(size + 1)],
      [((size & 7) << 2) | 1, back],
      [(size << 2) | 2, back, 0],
      [(size << 2) | 3, back, 0, 0, 0],
    ][random.between(0, 4)];
  };
  const outcomes = { decoded: 0, refused: 0 };
  for (let round = 0; round < 5000; round++) {
    const whole = Buffer.from([59 << 2, ...noise(60), ...Array.from({ length: random.between(1, 9) }, element).flat()]);
    if (round % 2) whole[random.between(0, whole.length - 1)] = random.between(0, 255);
    const elements = round % 5 ? whole : whole.subarray(0, -random.between(1, 5));
    const expected = slowUnsnappy(elements);
    const length = Math.max((expected?.length ?? random.between(60, 400)) + (round % 7 ? 0 : random.between(-2, 2)), 0);
    const decode = () => snappyUncompress(Buffer.from([(length & 0x7f) | 0x80, length >> 7, ...elements]), length);
    const isSound = expected?.length === length;
    if (isSound) expect(decode().equals(expected)).toBe(true);
    else expect(decode).toThrow('a snappy page is damaged');
    outcomes[isSound ? 'decoded' : 'refused']++;
  }
  expect(Math.min(outcomes.decoded, outcomes.refused)).toBeGreaterThan(1000);
});

test('a large page whose literals are longer than is usual is still read in full', () => {
  const random = new Random(1);
  const noise = Buffer.alloc(1 << 20).map(() => random.between(0, 255));
  const input = Buffer.concat([Buffer.alloc(12 << 20, 'checkmate'), noise, Buffer.alloc(1000)]);
  const packed = snappy(input);
  const stored = { length: packed.length, read: (at, length) => packed.subarray(at, at + length) };
  const blocks = [...snappyBlocks(stored, input.length)];
  expect([blocks.length > 2, Buffer.concat(blocks).equals(input)]).toEqual([true, true]);
});

test.each(['checkmate', '.', '\0'])('repeats of %j are made small', (text) => {
  expect(snappy(Buffer.alloc(90_000, text)).length).toBeLessThan(5000);
});
