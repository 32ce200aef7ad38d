// Files that are damaged, unusual or very large.

import { closeSync, openSync, readdirSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { CompressionCodecs } from 'hyparquet/src/constants.js';
import { expect, test } from 'vitest';
import { FooterWriter } from '../../../dist/src/formats/parquet/footer.js';
import { run } from '../../../dist/src/index.js';
import { readFooter } from '../../../dist/src/input/parquet/footer.js';
import { STRING } from '../../../dist/src/parquet/types.js';
import { readDamaged } from '../../support/damage.ts';
import { PARQUET_KINDS, parquetOf, parquetSpecimen } from '../../support/damage-parquet.ts';
import { cellsOf, writeParquet } from '../../support/duckdb.ts';
import { attackmap, generated, runToMemory, scratch } from '../../support/product.ts';
import { Random } from '../../support/random.ts';

const FENS = generated({ rules: 'chess', count: 40 });

const sample = (...options) => parquetOf(FENS, scratch(), ...options);

test.each(PARQUET_KINDS)('with changed bytes, a file of %s and %s is read or refused cleanly', async (...options) => {
  const specimen = parquetSpecimen(await sample(...options));
  const [random, folder] = [new Random(7), scratch()];
  const ends = new Set();
  for (let trial = 0; trial < 200; trial++) ends.add(await readDamaged(specimen, random, folder, 0));
  expect(ends).toContain('corrupt-parquet');
  // Without checksums, damage can pass for other values.
  expect(['read', 'corrupt-parquet', 'unsupported-parquet', 'not-boards', 'no-good-records']).toEqual(
    expect.arrayContaining([...ends]),
  );
});

test('a file that is cut off anywhere is refused, and leaves no output', async () => {
  const sound = await sample();
  const folder = scratch();
  for (const length of [2, 4, 8, 11, 12, 500, sound.length - 9, sound.length - 1]) {
    writeFileSync(join(folder, 'in.parquet'), sound.subarray(0, length));
    const running = run({ inputs: [join(folder, 'in.parquet')], output: join(folder, 'out.csv'), onError: 'skip' });
    await expect(running).rejects.toMatchObject({ code: 'corrupt-parquet' });
  }
  const { status, stderr } = attackmap(['run', 'in.parquet', '-o', 'out.parquet'], { cwd: folder });
  expect([status, readdirSync(folder)]).toEqual([1, ['in.parquet']]);
  expect(stderr).toMatch(/^[^\n]*in\.parquet: [^\n]*cut off[^\n]*\n$/);
});

test('damage to a column is found even if it would only be copied, unless the column is not wanted', async () => {
  const folder = scratch({ 'in.fen': FENS });
  const input = join(folder, 'in.parquet');
  await run({ inputs: [join(folder, 'in.fen')], output: input, columns: ['board', 'white_attacks'] });
  const bytes = readFileSync(input);
  bytes[bytes.length - bytes.readUInt32LE(bytes.length - 8) - 12] ^= 1;
  writeFileSync(input, bytes);
  const output = join(folder, 'out.parquet');
  await expect(run({ inputs: [input], output })).rejects.toThrow(/column 2, rows 1 to 40: a page fails its checksum/);
  expect((await run({ inputs: [input], output, columns: ['safe'] })).boards).toBe(40);
});

test('a codec that we lack is named', async () => {
  const bytes = await sample('COMPRESSION uncompressed');
  // In the footer the codec follows the column's name.
  bytes[bytes.lastIndexOf('fen\x15\x00') + 4] = 2 * CompressionCodecs.indexOf('LZO');
  const folder = scratch({ 'in.parquet': bytes });
  await expect(runToMemory({ inputs: [join(folder, 'in.parquet')] })).rejects.toThrow(/LZO.*snappy, zstd/);
});

test('--from that does not fit the file, and Parquet on a pipe, are explained', async () => {
  const bytes = await sample();
  const folder = scratch({ 'in.parquet': bytes, 'in.fen': FENS });
  await expect(runToMemory({ inputs: [join(folder, 'in.fen')], from: 'parquet' })).rejects.toThrow(/not Parquet/);
  await expect(runToMemory({ inputs: [join(folder, 'in.parquet')], from: 'csv' })).rejects.toThrow(/not csv/);
  expect(attackmap(['run', '--from', 'parquet'], { input: bytes }).stderr).toContain('not from a pipe');
});

test('a row over 16 MiB is refused by name', async () => {
  const sql = `SELECT '${FENS.split('\n')[0]}' AS fen, repeat('x', n * 17000000) AS big FROM range(2) t(n)`;
  const inputs = [await writeParquet(join(scratch(), 'in.parquet'), sql)];
  await expect(runToMemory({ inputs })).rejects.toMatchObject({ code: 'record-too-large', line: 2 });
});

test('a row group past 4 GiB is listed where it lies, and read from there', async () => {
  const folder = scratch({ 'in.fen': FENS });
  const { bytes } = await runToMemory({ inputs: [join(folder, 'in.fen')], to: 'parquet', columns: ['board'] });
  writeFileSync(join(folder, 'small.parquet'), bytes);
  const small = openSync(join(folder, 'small.parquet'), 'r');
  const [{ start, length }] = readFooter({ name: 'small', fd: small, id: 0 }, bytes.length).rowGroups[0].columns;
  closeSync(small);

  // The same group twice, with a hole between.
  const path = join(folder, 'sparse.parquet');
  const far = 5 * 2 ** 30;
  const footer = new FooterWriter([{ name: 'board', type: STRING }]);
  const column = {
    length,
    uncompressedLength: length,
    dataOffset: 0,
    codec: 'SNAPPY',
    encodings: ['PLAIN', 'RLE'],
    statistics: { nulls: 0 },
  };
  for (const offset of [start, far]) footer.add({ rows: 40, columns: [column] }, offset);
  const fd = openSync(path, 'w');
  writeSync(fd, bytes, 0, start + length, 0);
  const end = Buffer.concat([bytes.subarray(start, start + length), footer.finish()]);
  writeSync(fd, end, 0, end.length, far);
  closeSync(fd);
  expect((await cellsOf(path)).flat()).toEqual((FENS + FENS).trim().split('\n'));
  expect((await runToMemory({ inputs: [path], columns: ['board'] })).text).toBe(`board\n${FENS}${FENS}`);
});
