import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { decode } from '../../dist/src/codecs/decode.js';
import { attackmap } from '../support/product.js';
import { times } from '../support/random.js';
import { failureOf, outcomes, rowsOf, runOn } from '../support/rows.js';
import { DATASETS, expectedOf, RESULTS, ROOK, textOf } from '../support/samples.js';
import { PACKED, skippableFrame, zstdFrame } from '../support/zstd.js';

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const inPieces = (text: string, size: number) => text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
const joined = (...parts: (Uint8Array | string)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

const WAYS_OF_SAVING: Record<string, (text: string) => string | Buffer> = {
  'a BOM': (text) => `\ufeff${text}`,
  'two BOMs': (text) => `\ufeff\ufeff${text}`,
  'UTF-16LE': (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16BE': (text) => utf16(`\ufeff${text}`).swap16(),
  'UTF-16LE without a BOM': utf16,
  'UTF-16BE without a BOM': (text) => utf16(text).swap16(),
  'no last newline': (text) => text.trimEnd(),
  'an end-of-file mark': (text) => `${text}\x1a`,
  'padding at the end': (text) => `${text}\n \n\0\0\0`,
  gzip: (text) => gzipSync(text),
  'gzip in many members': (text) => joined(...['', ...inPieces(text, 13), ''].map((piece) => gzipSync(piece))),
  'gzip padded with zeros': (text) => joined(gzipSync(text), Buffer.alloc(500)),
  'gzip twice, of UTF-16': (text) => gzipSync(gzipSync(utf16(`\ufeff${text}`))),
  zstd: (text) => zstdFrame(text),
  'zstd with the largest window': (text) => zstdFrame(text, 27),
  'zstd in many frames, some skippable': (text) =>
    joined(...['', ...inPieces(text, 13)].flatMap((piece) => [skippableFrame(4), zstdFrame(piece)]), skippableFrame(0)),
};

describe.each(DATASETS)('$name', (dataset) => {
  const text = textOf(dataset);
  const expected = expectedOf(dataset);

  it.each(Object.entries(WAYS_OF_SAVING))('reads the same with %s', async (_, save) => {
    expect(await outcomes()(save(text), RESULTS)).toMatchObject(expected);
  });

  it.each([
    ['spaces at line ends', (saved: string) => saved.replaceAll('\n', '  \n')],
    ['indented lines', (saved: string) => saved.replace(/^(?=.)/gm, '  ')],
    ['NULs at line ends', (saved: string) => saved.replaceAll('\n', '\0\n')],
    ['CR CR LF', (saved: string) => saved.replaceAll('\n', '\r\r\n')],
    ['empty lines first', (saved: string) => `\n\n${saved}`],
  ])('gives the same rows with %s', async (_, save) => {
    expect((await runOn(save(text), RESULTS)).text).toBe(expected.text);
  });
});

describe('archives', () => {
  const text = `${ROOK}\n`.repeat(3);
  const gzip = gzipSync(text);
  const flip = (bytes: Buffer, at: number) => bytes.map((byte, index) => (index === bytes.length + at ? ~byte : byte));

  it('unpacks more than a buffer of compressed zstd blocks', async () => {
    const { text: answers } = await runOn(PACKED.bytes, { to: 'judge' });
    expect(answers === '4\n2\n'.repeat(60_000)).toBe(true);
  });

  it.each([
    ['gzip', gzip],
    ['zstd', zstdFrame(text)],
  ])('fails on %s cut off anywhere, whatever --on-error says', async (_, archive) => {
    for (let length = 4; length < archive.length; length++)
      expect(await failureOf(archive.subarray(0, length), { onError: 'skip' })).toMatchObject({
        code: 'corrupt-archive',
      });
  });

  it.each([
    ['a wrong gzip checksum', flip(gzip, -6)],
    ['a wrong gzip length', flip(gzip, -1)],
    ['text after gzip', joined(gzip, text)],
    ['text after the padding of gzip', joined(gzip, '\0\0', text)],
    ['a second gzip member cut off', joined(gzip, gzip.subarray(0, 1))],
    ['a wrong zstd checksum', flip(PACKED.bytes, -1)],
    ['text after zstd', joined(zstdFrame(text), text)],
    ['a skippable frame cut off', joined(zstdFrame(text), skippableFrame(9).subarray(0, 12))],
    ['archives nested without end', times(9, () => gzipSync).reduce((bytes, pack) => pack(bytes), gzip)],
  ])('fails on %s', async (_, archive) => {
    const error = await failureOf(archive, { onError: 'keep', to: 'judge' });
    expect(error).toMatchObject({ name: 'InputError', code: 'corrupt-archive' });
  });

  it('refuses a zstd window over 128 MiB by name', async () => {
    expect(await failureOf(zstdFrame(text, 28))).toMatchObject({
      code: 'window-too-large',
      message: expect.stringContaining('128 MiB'),
    });
  });

  it('reads an empty archive as no boards', async () => {
    for (const archive of [gzipSync(''), zstdFrame('')]) expect((await runOn(archive)).summary.boards).toBe(0);
  });

  it.each([
    ['gzip', joined(gzip, gzip)],
    ['zstd', joined(skippableFrame(3), zstdFrame(text), zstdFrame(text))],
    ['UTF-16', utf16(`\ufeff${text}${text}`)],
  ])('reads %s from a pipe, and a byte at a time', async (_, input) => {
    expect(attackmap(['run', '--to', 'judge'], { input })).toMatchObject({ status: 0, stdout: 'NO\n'.repeat(6) });
    async function* trickle() {
      for (const byte of input) yield Uint8Array.of(byte);
    }
    let decoded = '';
    for await (const block of decode('pipe', trickle())) decoded += Buffer.from(block);
    expect(decoded).toBe(text + text);
  });
});

it('keeps all of Unicode from UTF-16', async () => {
  const rows = await rowsOf(utf16(`\ufefffen,名\n${ROOK},é将🨀\n`), { columns: '名' });
  expect(rows).toEqual([{ 名: 'é将🨀' }]);
});
