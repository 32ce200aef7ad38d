import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FAULT_CODES } from '../../dist/src/schema/faults.js';
import { BAD_GAMES } from '../support/pgn.js';
import { runToMemory, scratch } from '../support/product.js';
import { times } from '../support/random.js';
import { failureOf, inputFile, linesOf, npyOf, outcomes, parseJsonLines, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK, XIANGQI } from '../support/samples.js';

const KINGS = '4k3/8/8/8/8/8/8/4K3';
const nested = (depth: number) => `{"fen":"${ROOK}","n":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;

/** For each format, a header and a good record. */
const SURROUNDINGS = {
  grid: ['', 'UU\nUP\n\n'],
  uva: ['', '2 1 4\nG 10 5\nR 6 4\n'],
  chess: ['', `${ROOK}\n`],
  xiangqi: ['', `${XIANGQI}\n`],
  csv: ['id,fen\n', `1,${ROOK}\n`],
  numbers: ['id,fen\n', `1,${ROOK}\n`],
  json: ['', `{"fen":"${ROOK}"}\n`],
} as const;

/** The last number says which of the record's lines is at fault. */
const BAD_RECORDS: [code: string, format: keyof typeof SURROUNDINGS, text: string, line?: number][] = [
  ['unknown-letter', 'grid', 'UU\nUU\nUN\n', 3],
  ['unknown-letter', 'chess', '4k3/8/8/8/8/8/8/4C3 w'],
  ['unknown-letter', 'xiangqi', '3k5/Q8/9/9/9/9/9/9/9/4K4 w'],
  ['row-length', 'grid', 'UU\nU\nUU\n', 2],
  ['row-length', 'grid', 'UU/U'],
  ['empty-board', 'grid', '[]'],
  ['empty-board', 'csv', '2,'],
  ['board-too-large', 'grid', `${'U'.repeat(1025)}\n`],
  ['board-too-large', 'grid', 'U\n'.repeat(1025), 1025],
  ['bad-row-list', 'grid', '["UU","UU"}'],
  ['rank-length', 'chess', '4k3/8/7/8/8/8/8/4K3 w'],
  ['rank-length', 'chess', '4k3/8/8/8/8/8/8/4K3P w'],
  ['rank-length', 'xiangqi', '3k5/8/9/9/9/9/9/9/9/4K4 w'],
  ['rank-count', 'chess', '4k3/8/8/8/8/8/4K3 w'],
  ['rank-count', 'chess', `${KINGS}/8 w`],
  ['bad-side', 'chess', `${KINGS} r - -`],
  ['bad-side', 'chess', `${KINGS} white`],
  ['bad-castling', 'chess', `${KINGS} w KX - 0 1`],
  ['bad-castling', 'chess', `${KINGS} w KQkqK - 0 1`],
  ['bad-castling', 'xiangqi', XIANGQI.replace('-', 'KQ')],
  ['bad-en-passant', 'chess', `${KINGS} w - e9 0 1`],
  ['bad-en-passant', 'chess', `${KINGS} w KQ 0 1`],
  ['bad-tag', 'chess', `[FEN "${ROOK}`],
  ['wrong-rules', 'chess', XIANGQI],
  ['wrong-rules', 'xiangqi', ROOK],
  ['wrong-rules', 'csv', '2,UU/UQ'],
  ['wrong-rules', 'grid', ROOK],
  ['bad-case-header', 'uva', 'case two'],
  ['bad-piece', 'uva', '2 1 4\nG 10 5\nP 6 4', 3],
  ['bad-piece', 'uva', '2 1 4\nG 10 5\nR 6', 3],
  ['bad-piece', 'uva', '2 1 4\nG 10 5\n6 4', 3],
  ['bad-case-header', 'uva', '0 0'],
  ['bad-case-header', 'uva', '25'],
  ['piece-count', 'uva', '3 1 4\nG 10 5\nR 6 4'],
  ['piece-count', 'uva', '1 1 4\nG 10 5\nR 6 4'],
  ['off-board', 'uva', '2 1 4\nR 6 0\nG 10 5', 2],
  ['off-board', 'uva', '2 1 4\nG 10 5\nR 4294967297 1', 3],
  ['shared-point', 'uva', '2 1 4\nG 10 5\nR 1 4', 3],
  ['outside-palace', 'uva', '1 4 4\nG 10 5'],
  ['outside-palace', 'uva', '1 1 4\nG 7 5', 2],
  ['general-count', 'uva', '1 1 4\nR 10 5'],
  ['general-count', 'uva', '2 1 4\nG 10 5\nG 9 5'],
  ['too-few-fields', 'csv', ROOK],
  ['too-many-fields', 'csv', `2,${ROOK},x`],
  ['bad-quote', 'csv', `"a"b,${ROOK}`],
  ['bad-json', 'json', `{"fen":"${ROOK}"} x`],
  ['bad-json', 'json', `{"fen":"${ROOK}","n":01}`],
  ['bad-json', 'json', `{"fen":"${ROOK}","n":"\\x"}`],
  ['json-too-deep', 'json', nested(257)],
  ['duplicate-key', 'json', `{"fen":"${ROOK}","fen":"${MATE}"}`],
  ['missing-field', 'json', '{}'],
  ['missing-field', 'json', '{"fen":null}'],
  ['not-a-board', 'json', '{"fen":8}'],
  ['not-a-board', 'json', '{"fen":NaN}'],
  ['bad-json', 'json', `{"fen":"${ROOK}","n":Nan}`],
  ['bad-number', 'numbers', `1.5,${ROOK}`],
];

describe('a bad record', () => {
  it.each(BAD_RECORDS)('%s in %s is placed, and its neighbours are read (%#)', async (code, format, text, line = 1) => {
    const [header, good] = SURROUNDINGS[format];
    const before = header + good.repeat(3);
    const columns = format === 'numbers' ? { columns: 'id', types: 'id:int' } : { columns: 'error' };
    const options = { onError: 'keep', to: 'jsonl', ...columns };
    const outcome = await outcomes()(`${before}${text}\n${good.repeat(2)}`, options);
    expect(parseJsonLines(outcome.text).map(({ error }) => error)).toEqual([null, null, null, code, null, null]);
    const message = expect.not.stringMatching(/undefined|NaN/);
    expect(outcome.rejects).toEqual([
      { code, index: 4, line: linesOf(before).length + line, message, text: text.trim() },
    ]);
  });

  it('has a case here for each code', () => {
    const endingTheRun = ['unclosed-quote', 'unbalanced-array', 'new-key', 'mixed-sizes', 'record-too-large'];
    const tested = [...BAD_RECORDS, ...BAD_GAMES].map(([code]) => code);
    expect(new Set([...tested, ...endingTheRun, 'refused'])).toEqual(new Set(FAULT_CODES));
  });

  it('cannot put terminal controls into a message', async () => {
    const { message } = await failureOf(`${ROOK}\n${KINGS} \x1b[2J\u009b\n`);
    expect(message).toContain('[2J');
    expect(message).not.toMatch(/\p{Cc}/u);
  });
});

describe('--on-error', () => {
  const text = `id,fen\na,${MATE}\nb,8/8\nc,${ROOK}\nd,\n`;

  it('fails by default, as FILE:LINE', async () => {
    const file = inputFile(text);
    const error = await runToMemory({ inputs: [file] }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'InputError', code: 'rank-count', file, line: 3 });
    expect(error.message.startsWith(`${file}:3: `)).toBe(true);
  });

  it('skips, still counting the bad records in index', async () => {
    const { text: written, summary } = await runOn(text, { onError: 'skip', columns: 'index,id' });
    expect(written).toBe('index,id\n1,a\n3,c\n');
    expect(summary).toMatchObject({
      boards: 2,
      written: 2,
      rejected: 2,
      bytes_in: text.length,
      bytes_out: written.length,
    });
  });

  it('keeps the row, with empty results and its error added', async () => {
    const { text: written, summary } = await runOn(text, { onError: 'keep', columns: 'id,status,moves' });
    expect(written).toBe('id,status,moves,error\na,checkmate,0,\nb,,,rank-count\nc,none,15,\nd,,,empty-board\n');
    expect(summary).toMatchObject({
      boards: 2,
      written: 4,
      rejected: 2,
      status: { checkmate: 1, none: 1, illegal: 0 },
    });
  });

  it('keeps judge and npy in line with the input, or warns', async () => {
    const kept = await runOn(text, { onError: 'keep', to: 'judge' });
    expect(kept.text).toBe('YES\nERROR\nNO\nERROR\n');
    expect(kept.warnings.join()).not.toContain('lines up');
    expect((await runOn(text, { onError: 'skip', to: 'judge' })).warnings.join()).toContain('no longer lines up');
    const { data } = await npyOf(text, { onError: 'keep' });
    const isFiller = times(4, (row) => data.subarray(row * 128, row * 128 + 128).every((byte) => byte === 255));
    expect([data.length, ...isFiller]).toEqual([512, false, true, false, true]);
  });

  it('points at --reject-if when that refuses every record', async () => {
    const { message } = await failureOf('4k3/8/8/8/8/8/8/4K3 w', { rejectIf: 'safe > 0', onError: 'skip' });
    expect(message).toContain('every record is bad; check --reject-if)');
  });

  it.each(['skip', 'keep'])('%s fails after more than --max-errors, or when every record is bad', async (onError) => {
    expect((await runOn(text, { onError, maxErrors: 2 })).summary.rejected).toBe(2);
    expect(await failureOf(text, { onError, maxErrors: 1 })).toMatchObject({ code: 'too-many-errors', line: 5 });
    expect(await failureOf(text, { onError, maxErrors: 0 })).toMatchObject({ code: 'too-many-errors', line: 3 });
    expect(await failureOf(`${KINGS} x\n${KINGS} y\n`, { onError })).toMatchObject({
      code: 'no-good-records',
      line: 1,
    });
  });

  it('lists each bad record in --rejects', async () => {
    const [file, rejects] = [inputFile(text), join(scratch(), 'bad.jsonl')];
    await runToMemory({ inputs: [file], onError: 'skip', rejects });
    const listed = parseJsonLines(readFileSync(rejects, 'utf8'));
    expect(listed.map((entry) => Object.keys(entry).join())).toEqual(
      times(2, () => 'file,line,index,code,message,text'),
    );
    expect(listed[0]).toMatchObject({ file, line: 3, index: 2, code: 'rank-count', text: 'b,8/8' });
  });
});

describe('more than one call of the core holds', () => {
  const isBad = (index: number) => index % 5 !== 0;
  const records = (good: string, bad: string) => times(6000, (index) => (isBad(index) ? bad : good));

  it.each([
    ['grid', 1, records('U/U\n', 'U/X\n').join('')],
    ['uva', 1, records('1 1 4 G 10 5\n', '1 1 4 G 1 5\n').join('')],
    ['fen', 1, records(`${ROOK}\r\n`, `${KINGS} x\r\n`).join('')],
    ['csv', 2, `n,rows\r\n${records('1,U/U\r\n', '2,\r\n').join('')}`],
    ['a JSON array', 2, `[\n${records('"U/U"', '7').join(',\n')}]`],
  ])('numbers thousands of bad records in %s', async (_, firstLine, text) => {
    const outcomeOf = outcomes();
    const indexes = times(6000, (index) => index + 1);
    const expected = indexes.filter((index) => isBad(index - 1)).map((index) => `${index}:${index + firstLine - 1}`);
    for (const threads of [1, 2]) {
      const options = { onError: 'keep', columns: 'index', threads };
      const { text: written, rejects } = await outcomeOf(text, options, { onlyWorkers: threads > 1 });
      expect(rejects.map(({ index, line }) => `${index}:${line}`).join()).toBe(expected.join());
      expect(written.match(/^\d+/gm)?.join()).toBe(indexes.join());
    }
  });

  it('writes far more than it reads', async () => {
    const count = 150_000;
    const { text } = await runOn('U\n\n'.repeat(count), { to: 'jsonl', columns: 'index,board,safe,safe_map,attacks' });
    const row = (index: number) => `{"index":${index + 1},"board":"U","safe":1,"safe_map":"0x1","attacks":"0x0"}\n`;
    expect(text === times(count, row).join('')).toBe(true);
  });
});

describe('the limits', () => {
  const filler = (mebibytes: number) => 'x'.repeat(mebibytes * 2 ** 20);
  const FORMATS: [string, number, (note: string) => string][] = [
    ['fen', 2, (note) => `${ROOK}\n${ROOK} ;${note}\n${ROOK}\n`],
    ['csv', 3, (note) => `fen,n\n${ROOK},a\n${ROOK},"${note}"\n${ROOK},b\n`],
    ['JSON Lines', 2, (note) => `{"f":"${ROOK}"}\n{"f":"${ROOK}","n":"${note}"}\n{"f":"${ROOK}"}\n`],
    ['a JSON array', 2, (note) => `[{"f":"${ROOK}"},\n{"f":"${ROOK}","n":"${note}"},\n{"f":"${ROOK}"}]`],
  ];

  it.each(FORMATS)('%s takes a record just under 16 MiB, and refuses one over', async (_, line, make) => {
    const options = { to: 'judge', onError: 'skip' };
    expect((await runOn(make(filler(16).slice(100)), options)).text).toBe('NO\nNO\nNO\n');
    expect(await failureOf(make(filler(16.01)), options)).toMatchObject({ code: 'record-too-large', line });
  });

  it('refuses a first row over 16 MiB by name', async () => {
    expect(await failureOf(`fen,n\n${ROOK},${filler(16.01)}`)).toMatchObject({ code: 'record-too-large' });
  });

  it('takes JSON nested 256 deep', async () => {
    expect(await rowsOf(nested(256), { columns: 'moves' })).toEqual([{ moves: 15 }]);
  });
});

it('keeps the text of a line that has underscores and no placement', async () => {
  const text = `${'7k/8/8/8/8/8/8/K7 b\n'.repeat(3)}______\nset_a_end\n`;
  expect((await rowsOf(text, { columns: 'board', onError: 'keep' })).slice(3)).toEqual([
    { board: '______', error: 'unknown-letter' },
    { board: 'set_a_end', error: 'unknown-letter' },
  ]);
});
