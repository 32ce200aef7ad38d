import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { referenceChess, referenceXiangqi } from '../reference/index.js';
import { scratch } from '../support/product.js';
import { failureOf, linesOf, npyOf, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK, XIANGQI } from '../support/samples.js';

const SEEDED = { seed: 1, numRuns: 400 };
const latin1 = (text: string) => Buffer.from(text, 'latin1');
const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
const headerOf = async (text: string, options: object = {}) => linesOf((await runOn(text, options)).text)[0];

/** RFC 4180, for text that ends with a line feed. */
function parseTable(text: string, separator: string): string[][] {
  const rows: string[][] = [[]];
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^"\\r\\n${separator}]*))([\\n${separator}])`, 'gy');
  for (const [, inQuotes, bare = '', ending] of text.matchAll(cell)) {
    rows.at(-1)?.push(inQuotes?.replaceAll('""', '"') ?? bare);
    if (ending === '\n') rows.push([]);
  }
  return rows.slice(0, -1);
}

describe('fields pass through', () => {
  const unit = fc.constantFrom(...'"",,\t\n\r\\ ;|/ab0\x01\x7fé将🨀');
  const cells = fc.sample(fc.string({ unit, maxLength: 80, size: 'max' }), SEEDED);
  const inputs = {
    csv: `fen,note\n${cells.map((cell) => `${ROOK},${quoted(cell)}\n`).join('')}`,
    json: cells.map((note) => `${JSON.stringify({ fen: ROOK, note })}\n`).join(''),
    'escaped JSON': JSON.stringify(cells.map((note) => ({ fen: ROOK, note }))).replace(
      /[^ -~]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  };

  it.each(Object.entries(inputs))('any text, from %s to each format', async (_, text) => {
    const table = [['note', 'moves'], ...cells.map((cell) => [cell, '15'])];
    const columns = 'note,moves';
    expect(parseTable((await runOn(text, { columns })).text, ',')).toEqual(table);
    expect(parseTable((await runOn(text, { columns, to: 'tsv' })).text, '\t')).toEqual(table);
    expect(await rowsOf(text, { columns })).toEqual(cells.map((note) => ({ note, moves: 15 })));
  });

  it.each([undefined, 2])('any JSON value, indented by %s, to JSON and as text to a table', async (indent) => {
    const values = JSON.parse(JSON.stringify(fc.sample(fc.jsonValue({ maxDepth: 3 }), SEEDED))) as unknown[];
    const text = JSON.stringify(
      values.map((value) => ({ value, fen: ROOK })),
      null,
      indent,
    );
    const options = { columns: 'value', field: 'fen', escapeFormulas: false };
    expect(await rowsOf(text, options)).toEqual(values.map((value) => ({ value })));
    const asText = (value: unknown) =>
      typeof value === 'string' || value === null ? (value ?? '') : JSON.stringify(value);
    expect(parseTable((await runOn(text, options)).text, ',').slice(1)).toEqual(values.map((value) => [asText(value)]));
  });

  it('keeps CSV cells as strings, and JSON numbers as they are written', async () => {
    expect(await rowsOf(`fen,a,b,c\n${ROOK},007, x ,`, { columns: 'a,b,c' })).toEqual([{ a: '007', b: ' x ', c: '' }]);
    const { text } = await runOn(`{"fen":"${ROOK}","a":12345678901234567890,"b":1.0}`, { columns: 'a,b', to: 'jsonl' });
    expect(text).toBe('{"a":12345678901234567890,"b":1.0}\n');
  });

  it('keeps the order of JSON keys, numbers too, and finds them in any order', async () => {
    const text = `{"z":1,"20":2,"fen":"${ROOK}","\\u0033":3}\n{"3":6,"fen":"${ROOK}","y":7,"20":5,"z":4}\n`;
    const rows = linesOf((await runOn(text)).text).map((line) => line.split(',', 5).join());
    expect(rows).toEqual(['z,20,fen,3,y', `1,2,${ROOK},3,`, `4,5,${ROOK},6,7`]);
  });

  it.each([
    ['CSV', `fen,caf\xe9\n${ROOK},\xbd\xab\xe2\x82\n${ROOK},\xff\n`],
    ['JSON', `{"fen":"${ROOK}","caf\xe9":"\xbd\xab\xe2\x82"}\n{"fen":"${ROOK}","caf\xe9":"\xff"}\n`],
  ])('keeps bytes of %s that are not UTF-8 in a table, and replaces them in JSON', async (_, text) => {
    const table = await runOn(latin1(text));
    const cellsOf = (line: string) => line.split(',')[1];
    expect(linesOf(table.bytes.toString('latin1')).map(cellsOf)).toEqual(['caf\xe9', '\xbd\xab\xe2\x82', '\xff']);
    expect(table.warnings).toEqual([]);
    const json = await runOn(latin1(text), { to: 'jsonl' }, { chunkBytes: 8 });
    expect(json.text).toContain('"caf\ufffd":"\ufffd\ufffd\ufffd"');
    expect(json.bytes.equals(Buffer.from(json.text))).toBe(true);
    expect(json.warnings).toEqual([expect.stringContaining('UTF-8')]);
  });

  it('replaces broken UTF-8 as TextDecoder does', async () => {
    const byte = fc.constantFrom(
      0x41,
      0x80,
      0x8f,
      0x90,
      0x9f,
      0xa0,
      0xbf,
      0xc1,
      0xc2,
      0xe0,
      0xe1,
      0xed,
      0xf0,
      0xf4,
      0xf5,
    );
    const notes = fc.sample(fc.array(byte), SEEDED).map((bytes) => Buffer.from(bytes));
    const text = latin1(`fen,note\n${notes.map((note) => `${ROOK},${note.toString('latin1')}\n`).join('')}`);
    const { bytes } = await runOn(text, { columns: 'note', to: 'jsonl' });
    const expected = notes.map((note) => `{"note":"${new TextDecoder().decode(note)}"}\n`).join('');
    expect(bytes.toString('hex')).toBe(Buffer.from(expected).toString('hex'));
  });
});

describe('columns', () => {
  const text = `status,fen,moves\nold,${MATE},e2e4\n`;

  it('default to the fields or the board, and the main results', async () => {
    expect(await headerOf('UU/UQ')).toBe('board,safe');
    expect(await headerOf('id,rows\n1,UU/UQ', { onError: 'keep' })).toBe('id,rows,safe,error');
    expect(await headerOf(`${ROOK} ;note`)).toBe('board,safe,status,white_attacks,black_attacks');
  });

  it('rename a field only when a result of its name is written too', async () => {
    expect(await headerOf(text)).toBe('input_status,fen,moves,safe,status,white_attacks,black_attacks');
    expect(await rowsOf(text, { columns: 'moves,input_moves,input_status' })).toEqual([
      { moves: 0, input_moves: 'e2e4', input_status: 'old' },
    ]);
  });

  it('give repeated names distinct keys in JSON', async () => {
    expect(await rowsOf(`n,fen,n\n1,${ROOK},2`)).toMatchObject([{ n: '1', n_2: '2' }]);
  });

  it.each([
    [text, 'Safe'],
    [text, 'attacks'],
    [text, 'comment'],
    ['UU/UQ', 'status'],
  ])('of %j do not include %s', async (input, columns) => {
    expect(await failureOf(input, { columns })).toMatchObject({
      code: 'usage',
      message: expect.stringContaining(columns),
    });
  });
});

describe('a JSON key that first comes after the sample', () => {
  const text = `${`{"fen":"${ROOK}"}\n`.repeat(8000)}{"late":[1],"fen":"${ROOK}","safe":"x"}\n`;

  it('stops a table, naming --columns', async () => {
    const message = expect.stringMatching(/"late".*--columns/);
    expect(await failureOf(text, { onError: 'skip' })).toMatchObject({ code: 'new-key', line: 8001, message });
  });

  it('is written when --columns names it', async () => {
    expect(linesOf((await runOn(text, { columns: 'index,late' })).text).slice(-2)).toEqual(['8000,', '8001,[1]']);
  });

  it('passes to JSON, renamed if a result has its name', async () => {
    const rows = await rowsOf(text);
    expect(rows[0]).not.toHaveProperty('late');
    expect(rows.at(-1)).toMatchObject({ late: [1], input_safe: 'x', safe: referenceChess(ROOK).safe });
  });
});

describe('the formula guard', () => {
  const formulas = ['=A1', '=1', '=SUM(1,2)', '+f(1)', '-a|b', '@x!y'];
  const harmless = ['=', '=+', '-0.5', '+1', '+-', '@name', 'a=b(1)', '#-3'];
  const text = `fen,=note\n${[...formulas, ...harmless].map((cell) => `${ROOK},${quoted(cell)}\n`).join('')}`;

  it.each([
    ['csv', ','],
    ['tsv', '\t'],
  ])('marks formulas in %s, with one warning', async (to, separator) => {
    const { text: written, warnings } = await runOn(text, { to, columns: '=note' }, { chunkBytes: 8 });
    expect(parseTable(written, separator).flat()).toEqual([
      ...['=note', ...formulas].map((cell) => `'${cell}`),
      ...harmless,
    ]);
    expect(warnings).toEqual([expect.stringContaining('--no-escape-formulas')]);
  });

  it('covers comments and the text of bad boards', async () => {
    const { text: written } = await runOn(`${ROOK} =A1\n${ROOK}\n=B2\n`, { columns: 'board,comment', onError: 'keep' });
    expect(linesOf(written).slice(1)).toEqual([`${ROOK},'=A1,`, `${ROOK},,`, "'=B2,,unknown-letter"]);
  });

  it.each([{ escapeFormulas: false }, { to: 'jsonl' }])('is off with %j', async (options) => {
    const { text: written, warnings } = await runOn(text, options);
    expect(written).toContain('=A1');
    expect([written.includes("'"), warnings]).toEqual([false, []]);
  });
});

describe('files', () => {
  it.each([
    ['out.csv', {}, 'board,safe\nUU/UP,2\n'],
    ['out.TSV', {}, 'board\tsafe\nUU/UP\t2\n'],
    ['out.jsonl.gz', {}, '{"board":"UU/UP","safe":2}\n'],
    ['out.csv', { to: 'judge' }, '2\n'],
  ])('%s with %j gets its format', async (name, options, expected) => {
    const output = join(scratch(), name);
    await runOn('UU/UP', { output, ...options });
    expect(String(name.endsWith('.gz') ? gunzipSync(readFileSync(output)) : readFileSync(output))).toBe(expected);
  });
});

describe('npy', () => {
  const python = process.env.ATTACKMAP_PYTHON ?? 'python3';
  const hasNumPy = spawnSync(python, ['-c', 'import numpy']).status === 0;

  it('loads in NumPy as (boards, planes, ranks, files)', async ({ skip }) => {
    skip(!hasNumPy && !process.env.ATTACKMAP_REQUIRE_ALL, 'python3 with NumPy is not installed');
    const { path } = await npyOf(`${XIANGQI}\n`.repeat(3), { planes: 'counts,pieces' });
    const script = `import json, sys, numpy
a = numpy.load(sys.argv[1], mmap_mode="r")
print(json.dumps([str(a.dtype), a.shape, a[2, 0].ravel().tolist(), numpy.argwhere(a[2, 2:]).tolist()]))`;
    const { stdout, stderr } = spawnSync(python, ['-c', script, path], { encoding: 'utf8' });
    expect(stderr).toBe('');
    const [chariot, red, black] = ['3,8,0', '6,0,4', '13,9,3'].map((place) => place.split(',').map(Number));
    expect(JSON.parse(stdout)).toEqual([
      'uint8',
      [3, 16, 10, 9],
      referenceXiangqi(XIANGQI).whiteCounts,
      [chariot, red, black],
    ]);
  });

  it('counts only the rows that are written', async () => {
    const { header, data } = await npyOf(`${ROOK}\n${MATE}\n${ROOK}\n`, { where: 'status=checkmate' });
    const { whiteCounts, blackCounts } = referenceChess(MATE);
    expect(header).toContain("'shape': (1, 2, 8, 8)");
    expect([...data]).toEqual([...whiteCounts, ...blackCounts]);
  });

  it('takes its size from the first good ChessCover board, and refuses another', async () => {
    expect((await npyOf('UX\n\nUUU\nUUQ\n', { onError: 'keep' })).header).toContain("'shape': (2, 1, 2, 3)");
    const output = join(scratch(), 'out.npy');
    expect(await failureOf('UU/UU\nUUU/UUU\n', { output, onError: 'skip' })).toMatchObject({
      code: 'mixed-sizes',
      line: 2,
    });
  });
});
