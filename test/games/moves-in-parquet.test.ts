import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { query, writeParquet } from '../support/duckdb.js';
import { runToMemory, scratch } from '../support/product.js';
import { linesOf } from '../support/rows.js';
import { ROOK } from '../support/samples.js';

describe('moves in Parquet', () => {
  it.each([
    ['text', `SELECT 7 AS id, 'e4 e5' AS line`, {}, ['e2e4', 'e7e5', null]],
    ['a list', `SELECT 7 AS id, ['e4', 'e5'] AS line`, {}, ['e2e4', 'e7e5', null]],
    ['a list beside a board', `SELECT 7 AS id, '${ROOK}' AS fen, ['h1h8'] AS line`, { play: 'line' }, ['h1h8', null]],
  ])('are played from %s, and each row has its fields', async (_, sql, options, moves) => {
    const folder = scratch();
    const inputs = await writeParquet(join(folder, 'in.parquet'), sql);
    const output = join(folder, 'out.parquet');
    await runToMemory({ inputs, output, plies: 'all', ...options });
    expect(await query(`SELECT id, move FROM '${output}'`)).toEqual(moves.map((move) => [7, move]));
    const { text } = await runToMemory({ inputs, plies: 'all', columns: 'id,move', ...options });
    expect(linesOf(text).slice(1)).toEqual(moves.map((move) => `7,${move ?? ''}`));
  });
});
