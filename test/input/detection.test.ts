import { describe, expect, it } from 'vitest';
import { referenceChess } from '../reference/index.js';
import { times } from '../support/random.js';
import { failureOf, linesOf, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK, XIANGQI } from '../support/samples.js';

const KINGS = '4k3/8/8/8/8/8/8/4K3';

/** Each record's board, or its error. */
async function boardsOf(text: string, options: object = {}): Promise<unknown[]> {
  const rows = await rowsOf(text, { columns: 'board', onError: 'keep', ...options });
  return rows.map(({ board, error }) => error ?? board);
}

async function fieldsOf(text: string, options: object = {}): Promise<string> {
  const [header = ''] = linesOf((await runOn(text, { onError: 'skip', ...options })).text);
  return header.replace(/,safe\b.*/, '');
}

describe('formats and rules', () => {
  it.each([
    ['chesscover', 'U', ['U']],
    ['chesscover', 'uq\nuu\n\nQQ\n', ['UQ/UU', 'QQ']],
    ['chesscover', `UU/UQ\n{"UU", "UR"}\n["UU","UB"]\n['UU','UK']`, ['UU/UQ', 'UU/UR', 'UU/UB', 'UU/UK']],
    ['chesscover', '["UU","UQ"]', ['UU/UQ']],
    ['chesscover', '[["UU","UQ"],"UU/UR"]', ['UU/UQ', 'UU/UR']],
    ['chesscover', 'id,rows\n1,"[""UU"",""UQ""]"', ['UU/UQ']],
    ['xiangqi', '2 1 4 G 10 5 R 2 1', [XIANGQI]],
    ['xiangqi', '2\n1\n4\ng\n10\n5\nr\n2\n1\n0 0 0\n2 1 4\nG 10 5\nR 2 1\n', [XIANGQI, XIANGQI]],
    ['xiangqi', '1he1k4/9/9/9/9/9/9/9/9/1HEK5 r', ['1he1k4/9/9/9/9/9/9/9/9/1HEK5 r']],
    ['xiangqi', `{"a":{"b":"${XIANGQI}"}}`, [XIANGQI]],
    ['chess', `# note\n[Event "x"]\n[FEN "${ROOK}"]\n[Site "y"]\n${MATE}`, [ROOK, MATE]],
    ['chess', `${ROOK};a;b\n;;\n${MATE};c;d\n;;\n,\n`, [ROOK, MATE]],
    ['chess', `${KINGS}\tb\t-\t-\t0\t1\n`, [`${KINGS}\tb\t-\t-\t0\t1`]],
    ['chess', `"${ROOK}"\n"${MATE}"\n`, [ROOK, MATE]],
    ['chess', `["${ROOK}", "${MATE}"]`, [ROOK, MATE]],
    ['chess', `#1,${ROOK}\n#2,${MATE}\n`, [ROOK, MATE]],
    ['chess', `${ROOK}\n${XIANGQI}\n${MATE}\n`, [ROOK, 'wrong-rules', MATE]],
  ])('finds %s in %j', async (rules, text, boards) => {
    expect(await boardsOf(text)).toEqual(boards);
    expect((await runOn(text, { onError: 'skip' })).summary.rules).toBe(rules);
  });

  it('takes a line of rows as one board under --from json', async () => {
    expect(await boardsOf('["UU","UQ"]\n', { from: 'json' })).toEqual(['UU/UQ']);
  });

  it.each([
    [`${KINGS} b`, `${KINGS} b`, null],
    [`${KINGS} b 3 40 good`, `${KINGS} b 3 40`, 'good'],
    [`${KINGS} w - - bm Kd1; id "a, b";`, `${KINGS} w - -`, 'bm Kd1; id "a, b";'],
    [`${KINGS} w bm Kd1;`, `${KINGS} w`, 'bm Kd1;'],
    [`${KINGS} w - - 0 1 25`, `${KINGS} w - - 0 1`, '25'],
    [`${KINGS} w - - 0;D1 5 ;D2 25`, `${KINGS} w - - 0`, 'D1 5 ;D2 25'],
  ])('parts %j from its comment', async (line, board, comment) => {
    expect(await rowsOf(line, { columns: 'board,comment' })).toEqual([{ board, comment }]);
  });

  it('lets White move when no side is given, with one warning', async () => {
    const placement = '4k3/8/8/8/8/8/8/r3K3';
    const { text, warnings } = await runOn(`${placement}\n`.repeat(3), { columns: 'status' }, { chunkBytes: 8 });
    expect(text).toBe(`status\n${'check\n'.repeat(3)}`);
    expect(warnings).toEqual([expect.stringContaining('White moves')]);
  });
});

describe('tables', () => {
  it.each([',', ';', '\t', '|'])('finds the separator %j, with and without a header', async (separator) => {
    const rows = `1${separator}${ROOK}${separator}"a,b;c|d\te"\n2${separator}${MATE}${separator}f\n`;
    expect(await fieldsOf(rows)).toBe('column1,column2,column3');
    const text = `${['id', 'state', 'note'].join(separator)}\n${rows}`;
    expect(await rowsOf(text, { columns: 'id,board,note' })).toEqual([
      { id: '1', board: ROOK, note: 'a,b;c|d\te' },
      { id: '2', board: MATE, note: 'f' },
    ]);
  });

  it.each([
    [`fen\n${ROOK}`, 'fen'],
    [`fen;eval\n${ROOK};0,5\n${MATE};1,5`, 'fen,eval'],
    [`${ROOK},1`, 'column1,column2'],
    [`,fen\n0,${ROOK}`, ',fen'],
    [`,0,1\n0,a,${ROOK}`, ',0,1'],
    [`fen,2024\n${ROOK},1`, 'fen,2024'],
    [` "the fen" , n \n${ROOK},1`, 'the fen,n'],
    [`fen,n,,\n${ROOK},1`, 'fen,n'],
    [`board\tside\tcastling\tep\n${KINGS}\tw\t-\t-`, 'board,side,castling,ep'],
  ])('names the fields of %j', async (text, fields) => {
    expect(await fieldsOf(text)).toBe(fields);
  });

  it.each([
    [`局面,1990\n${KINGS} w,3\n`, { field: '局面' }, '局面'],
    ['id,着法\na,h2e2 h9g7\n', { play: '着法' }, 'id'],
    ['编号,着法\na,h2e2 h9g7\n', { play: '着法' }, '编号'],
    ['编号,着法\na,h2e2 h9g7\n', {}, '编号'],
    ['红方姓名,着法\n胡荣华,炮二平五 马８进７\n', {}, '红方姓名'],
    ['Белые игроки,Ходы\nТаль,e4 e5\n', {}, 'Белые игроки'],
  ])('finds the header of %j by a name that is not ASCII', async (text, options, name) => {
    expect(await fieldsOf(text, options)).toContain(name);
  });

  it('obeys --header, --no-header and --delimiter', async () => {
    expect(await boardsOf(`${ROOK},1\n${MATE},2`, { header: true })).toEqual([MATE]);
    expect(await boardsOf(`fen,n\n${MATE},2`, { header: false })).toEqual(['unknown-letter', MATE]);
    expect(await fieldsOf(`${ROOK};1`, { delimiter: ';' })).toBe('column1,column2');
    expect(await fieldsOf(`a,b:fen\n1,2:${ROOK}`, { delimiter: ':' })).toBe('"a,b",fen');
  });

  it('skips titles above a header with a warning, and still counts their lines', async () => {
    const text = `Puzzles, May\n\nby the club,,\nid,state,n\n1,${ROOK},2\n2,8/8,3\n`;
    const { text: written, warnings } = await runOn(text, { columns: 'id', onError: 'skip' });
    expect(written).toBe('id\n1\n');
    expect(warnings[0]).toContain('skipped 2 title lines');
    expect(await failureOf(text)).toMatchObject({ code: 'rank-count', line: 6 });
  });

  it.each([
    '4k3/8/8 w',
    '4k3/8/8/8/8/8/8/4X3 w',
    '4k3',
    'rnbqkbnr',
    'rnbqkbnr/pppp',
    'rnbqkbnrpppppppp8888PPPPPPPPRNBQKBNR w KQkq - 0 1',
    'None',
    'N/A',
  ])('takes a first board of %j for a bad record, not a header', async (damaged) => {
    for (const text of [`${damaged}\n${ROOK}\n${MATE}`, `a,${damaged}\nb,${ROOK}\nc,${MATE}`])
      expect(await boardsOf(text)).toEqual([expect.stringMatching(/^[a-z-]+$/), ROOK, MATE]);
  });

  it.each([
    [`a,\nb,${ROOK}`, 'empty-board'],
    [`7,oops\n8,${ROOK}`, 'unknown-letter'],
    [`easy,oops\neasy,${ROOK}`, 'unknown-letter'],
    [`a,,position\nb,${ROOK},position`, 'empty-board'],
    [`id,fen,kind\na,,position\nb,${ROOK},puzzle`, 'empty-board'],
    [`From the club, in May:\n${ROOK}`, 'unknown-letter'],
  ])('loses no first record of %j', async (text, code) => {
    expect(await boardsOf(text)).toEqual([code, ROOK]);
  });
});

describe('a quoted cell of several lines', () => {
  const lines = (count) => times(count, () => MATE).join('\n');

  it.each([
    [`fen,line\n${ROOK},"${lines(5)}"\n${ROOK},"${lines(5)}"\n`, 2],
    [`${ROOK},"${lines(9)}"\n`, 1],
    [`${ROOK};"${lines(9)}"\n${ROOK};x\n`, 2],
    [`line\tfen\n"${lines(50)}"\t${ROOK}\n`, 1],
    [`fen|line\n${ROOK}|"${lines(10_000)}"\n`, 1],
    [`fen,log\n${ROOK},"${`position fen ${MATE}\n`.repeat(9)}"\n`, 1],
    [`fen,log\n${ROOK},"${`{""fen"":""${MATE}""}\n`.repeat(9)}"\n`, 1],
  ])('is one cell, whatever it holds (%#)', async (text, count) => {
    for (const options of [{}, { from: 'csv' }])
      expect(await boardsOf(text, options)).toEqual(times(count, () => ROOK));
  });

  it.each([',', ';', '\t'])('that is never closed is reported, however much follows, with %j', async (separator) => {
    for (const rows of [3, 20_000]) {
      const text = `fen,note\n${ROOK},"open\n${`${MATE},x\n`.repeat(rows)}`.replaceAll(',', separator);
      for (const options of [{}, { from: 'csv' }])
        expect(await failureOf(text, { onError: 'skip', ...options })).toMatchObject({
          code: 'unclosed-quote',
          line: 2,
        });
    }
  });

  it('is not opened by a stray quote in a comment, and is lines under --from fen', async () => {
    expect(await boardsOf(`${ROOK};a\n${ROOK};"b\n${MATE};c\n`)).toEqual([ROOK, ROOK, MATE]);
    expect(await boardsOf(`${ROOK};"a\n${MATE} b"\n`, { from: 'fen' })).toEqual([ROOK, MATE]);
  });
});

describe('the field of boards', () => {
  const table = `before,after\n${ROOK},${MATE}\n`;
  const json = `{"before":"${ROOK}","then":{"after":"${MATE}"}}\n`;

  it.each([
    [table, '"before", "after"'],
    [json, '"before", "then.after"'],
  ])('is not guessed when there are several', async (text, names) => {
    const error = await failureOf(text);
    expect(error).toMatchObject({ name: 'UsageError', code: 'ambiguous-input' });
    expect(error.message).toContain(`(${names}); choose one with --field`);
  });

  it.each([
    [table, { field: 'after' }, MATE],
    [table, { field: 2 }, MATE],
    [json, { field: 'then.after' }, MATE],
    [json, { field: '1' }, ROOK],
    [`a,b\n1,${ROOK}`, { field: 2 }, ROOK],
    [`a,b\n${ROOK},${XIANGQI}`, { rules: 'xiangqi' }, XIANGQI],
    ['id,b\n1,UUQ', { field: 'b' }, 'UUQ'],
    ['id,b\n1,UUQ', { field: 2 }, 'UUQ'],
    ['x,uuq', { field: 2 }, 'UUQ'],
    [`word,fen\nPUB,${ROOK}`, {}, ROOK],
    [`fen,promotes\n${ROOK},Q/R`, {}, ROOK],
    [`{"fen":"${ROOK}","captured":["p","q"]}`, {}, ROOK],
  ])('of %j with %j', async (text, options, board) => {
    expect(await boardsOf(text, options)).toEqual([board]);
  });

  it.each([table, json])('must exist', async (text) => {
    for (const field of ['Before', 3])
      expect(await failureOf(text, { field })).toMatchObject({
        code: 'usage',
        message: expect.stringContaining('"before"'),
      });
  });

  it('is found past many rows that lack a board', async () => {
    expect((await boardsOf(`id,state\n${'1,\n'.repeat(500)}2,${ROOK}\n`)).at(-1)).toBe(ROOK);
  });
});

describe('an input with no boards', () => {
  it.each(['', ' \r\n\n', '\ufeff', '# nothing\n', '0 0 0\n', '[]', '[\n]\n', 'id,fen\n'])(
    '%j is empty',
    async (text) => {
      for (const to of ['jsonl', 'judge'])
        expect(await runOn(text, { to })).toMatchObject({ text: '', summary: { boards: 0, rejected: 0 } });
      expect((await runOn(text, { columns: 'safe,status' })).text).toBe('safe,status\n');
    },
  );

  it.each([
    ['Git LFS', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n'],
    ['HTML', '\n<!DOCTYPE html><title>404</title>'],
    ['ZIP', 'PK\x03\x04\x14\0'],
    ['xz', '\xfd7zXZ\0\0'],
    ['binary', String.fromCharCode(...times(999, (index) => (index * 7 + 3) % 256))],
    ['binary', `#${'\x01\xfe\0z'.repeat(50)}`],
    ['other text', 'name,age\nAda,36\n'],
    ['--field', 'id,rows\n1,UU\n'],
    ['FENs inside other text', `see ${ROOK}\n`],
    ['no field of boards', '{"message":"Not found"}'],
  ])('is refused, saying %s', async (words, text) => {
    const error = await failureOf(Buffer.from(text, 'latin1'), { onError: 'skip' });
    expect(error).toMatchObject({ code: 'not-boards', message: expect.stringContaining(words) });
  });
});

describe('JSON on one line of over 16 MiB', () => {
  it('is refused for what it is', async () => {
    const error = await failureOf(`[${`{"name":"${'x'.repeat(999)}"},`.repeat(17_000)}{}]`);
    expect(error).toMatchObject({ code: 'not-boards', message: expect.stringContaining('no field of boards') });
  });

  it('is read when an object wraps its records', async () => {
    const text = `{"data":[${`"${ROOK}",`.repeat(520_000)}"${MATE}"]}`;
    expect(await rowsOf(text, { columns: 'index', where: 'status=checkmate' })).toEqual([{ index: 520_001 }]);
  });
});

describe('a first record longer than the sample', () => {
  const long = 'x'.repeat(300_000);

  it.each([
    ['fen', `${ROOK} ;${long}\n`],
    ['csv', `note,fen\n${long},${ROOK}\n`],
    ['csv full of quotes', `note,fen\n"${'""'.repeat(1_200_000)}",${ROOK}\n`],
    ['csv of many lines', `note,fen\n"${'line\n'.repeat(70_000)}",${ROOK}\n`],
    ['indented JSON', JSON.stringify([{ plies: times(50_000, String), fen: ROOK }], null, 2)],
    ['fen under many comments', `${'# note\n'.repeat(50_000)}${ROOK}\n`],
    ['JSON Lines', `{"note":"${long}","fen":"${ROOK}"}\n`],
    ['a JSON array full of escapes', `[{"note":"${'\\n'.repeat(5_000_000)}","fen":"${ROOK}"}]`],
    ['JSON of many keys', `{${times(30_000, (key) => `"k${key}":1,`).join('')}"fen":"${ROOK}"}`],
  ])('is read in %s', async (_, text) => {
    expect(await rowsOf(text, { columns: 'safe' })).toEqual([{ safe: referenceChess(ROOK).safe }]);
  });
});
