// Our zstd decoder against libzstd: the `zstd` command's frames, and the decoder in the package that we encode with.
import { spawnSync } from 'node:child_process';
import { init, decompress as libzstd } from '@bokuweb/zstd-wasm';
import { beforeAll, describe, expect, it } from 'vitest';
import { ZstdError } from '../../dist/assembly/zstd/abi.js';
import { compressorFor } from '../../dist/src/codecs/compress.js';
import { ZstdDecoder } from '../../dist/src/codecs/zstd-decoder.js';
import { compress } from '../../dist/src/vendor/zstd-encoder.js';
import { generated } from '../support/product.js';
import { Random } from '../support/random.js';
import { PACKED, skippableFrame, zstdFrame } from '../support/zstd.js';

const random = new Random(1);
const below = (limit) => random.between(0, limit - 1);
const bytesOf = (length, byteAt) => Buffer.from(Uint8Array.from({ length }, byteAt));

/** Runs with periods on both sides of a vector's length, between literals of any length. */
const periodic = () =>
  Buffer.concat(
    Array.from({ length: 600 }, (_, index) => {
      const period = bytesOf(1 + (index % 40), () => below(256));
      return Buffer.concat([Buffer.alloc(below(300), period), bytesOf(below(50), () => below(256))]);
    }),
  );

const noise = bytesOf(140_000, () => below(256));
const TEXTS = {
  games: Buffer.from(generated({ rules: 'chess', to: 'pgn', count: 150 })),
  periodic: periodic(),
  noise,
  'one byte': Buffer.alloc(300_000, 'U'),
  'few letters': bytesOf(200_000, () => below(4) * below(4)),
  'skewed letters': bytesOf(150_000, () => Math.clz32(below(2 ** 32)) * 8 + below(8)),
  // Both lengths and the offset are so long that a sequence takes more than one read of the stream.
  'long copies': Buffer.concat([noise.subarray(0, 70_000), noise, noise.subarray(9, 66_000), Buffer.from('end')]),
  'matches of three': bytesOf(262_144, (_, at) => (at % 4 ? at % 4 : below(256))),
};

/** Yields after each step, and returns the text with the last step's verdict. */
function* decodeSteps(decoder, archive, inputBytes = archive.length, outputBytes = 1 << 16) {
  const parts = [];
  decoder.reset();
  for (let at = 0; ; yield) {
    const output = Buffer.allocUnsafe(outputBytes);
    const { consumed, produced, isAtFrameEnd, error } = decoder.step(archive.subarray(at, at + inputBytes), output);
    parts.push(output.subarray(0, produced));
    at += consumed;
    if (error || (at === archive.length && produced < outputBytes))
      return { text: Buffer.concat(parts), error: error ?? (isAtFrameEnd ? undefined : ZstdError.CutOff) };
  }
}

const decoder = new ZstdDecoder();

function decode(...args) {
  for (const steps = decodeSteps(decoder, ...args); ; ) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

function expectText({ text, error }, expected, label = '') {
  expect([error, text.length, text.equals(expected)], label).toEqual([undefined, expected.length, true]);
}

beforeAll(() => Promise.all([init(), compressorFor('zstd')]));

describe.each(Object.entries(TEXTS))('%s', (_, text) => {
  it('is decoded at any level', () => {
    for (const level of [-5, 1, 3, 7, 16]) expectText(decode(compress(text, level)), text, `level ${level}`);
  });

  const hasZstd = process.env.ATTACKMAP_REQUIRE_ALL || !spawnSync('zstd', ['--version']).error;
  it.skipIf(!hasZstd)('is decoded with a checksum, in a window that wraps many times', () => {
    for (const flags of ['-3 --zstd=wlog=10', '-13 --zstd=wlog=14,mml=3']) {
      const { stdout } = spawnSync('zstd', flags.split(' '), { input: text });
      expectText(decode(stdout, 4099, 5003), text, flags);
    }
  });
});

it('decodes texts of every short length', () => {
  for (let length = 0; length < 400; length++) {
    const text = TEXTS.games.subarray(1000, 1000 + length);
    expectText(decode(compress(text, 3)), text);
  }
});

it('takes its input a byte at a time', () => {
  const short = TEXTS.games.subarray(0, 3000);
  const archive = Buffer.concat([skippableFrame(5), zstdFrame('raw'), PACKED.bytes, zstdFrame(''), compress(short, 3)]);
  expectText(decode(archive, 1, 4096), Buffer.concat([Buffer.from(`raw${PACKED.text}`), short]));
});

it('keeps apart the frames of decoders that take turns', () => {
  const texts = [TEXTS.games, TEXTS['few letters'], TEXTS['skewed letters']];
  const running = new Map(texts.map((text) => [decodeSteps(new ZstdDecoder(), compress(text, 7), 1000), text]));
  expect.assertions(texts.length);
  while (running.size) {
    for (const [steps, text] of running) {
      const { done, value } = steps.next();
      if (done && running.delete(steps)) expectText(value, text);
    }
  }
});

it.each([
  ['28b52ffd 00 00 010000 0a', ZstdError.UnknownMagic],
  ['28b52ffd 08 00 010000', ZstdError.ReservedBit],
  ['28b52ffd 00 90 010000', ZstdError.WindowTooLarge],
  ['28b52ffd 01 00 07 010000', ZstdError.NeedsDictionary],
  ['28b52ffd 00 00 070000', ZstdError.Corrupt],
  ['28b52ffd 00 00 0b2000 55', ZstdError.Corrupt],
  ['28b52ffd 20 02 090000 55', ZstdError.Corrupt],
  ['28b52ffd 04 00 010000 00000000', ZstdError.WrongChecksum],
  ['28b52ffd 00 00 2d0000 1340000100', ZstdError.NoHuffmanTable],
  ['28b52ffd 00 00 0d0000', ZstdError.CutOff],
  // One match, from before the start of the text.
  ['28b52ffd 00 00 3d0000 00 01 54 000200 04', ZstdError.Corrupt],
])('refuses %s with error %i', (hex, error) => {
  expect(decode(Buffer.from(hex.replaceAll(' ', ''), 'hex')).error).toBe(error);
});

it('accepts a damaged frame only if libzstd makes the same text of it', () => {
  const frames = Object.values(TEXTS).map((text) => compress(text.subarray(0, 2500), 16));
  let accepted = 0;
  for (let round = 0; round < 4000; round++) {
    const frame = Buffer.from(frames[round % frames.length]);
    // The frame's own header is spared, or libzstd would allocate whatever size it then gave.
    frame[7 + below(round % 3 ? frame.length - 7 : 12)] ^= 1 << below(8);
    const { text, error } = decode(frame, frame.length, 4096);
    if (error) continue;
    accepted++;
    expect(text.equals(libzstd(frame)), frame.toString('hex')).toBe(true);
  }
  expect(accepted).toBeGreaterThan(400);
  expect(accepted).toBeLessThan(3600);
});
