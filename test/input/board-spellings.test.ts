// The other ways in which people write boards and the records around them.
import { describe, expect, it } from 'vitest';
import { referenceChess } from '../reference/index.js';
import { times } from '../support/random.js';
import { failureOf, outcomes, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK, XIANGQI } from '../support/samples.js';

const START = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
const XIANGQI_START = 'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1';
/** Mate if Black is to move, and illegal if White is. */
const BACK_RANK = 'R5k1/5ppp/8/8/8/8/5PPP/6K1';

async function column(name, text, options = {}, tuning = {}) {
  const rows = await rowsOf(text, { columns: name, onError: 'keep', ...options }, tuning);
  return rows.map((row) => row.error ?? row[name]);
}

const warningsOf = async (text, options = {}) => (await runOn(text, options, { chunkBytes: 40 })).warnings;
const oneWarning = (words) => [expect.stringContaining(words)];

describe('fen lines', () => {
  it.each([
    [`${ROOK.replaceAll(' ', '_')}\n${BACK_RANK}_b`, [ROOK, `${BACK_RANK} b`]],
    [`startpos\n${ROOK}`, [START, ROOK]],
    [`startpos\n${XIANGQI}`, [XIANGQI_START, XIANGQI]],
    ['startpos', [START]],
    [
      `fen ${ROOK}\nEPD ${MATE}\nposition fen ${ROOK}\nposition\t${MATE}\nposition startpos`,
      [ROOK, MATE, ROOK, MATE, START],
    ],
    [`${'info depth 1\n'.repeat(300)}Fen: ${XIANGQI}\ngo\n`, [XIANGQI]],
    [`fen ${ROOK}\nscore 3\n${MATE}\nfen 8/8 w\nfen ${ROOK}`, [ROOK, MATE, 'rank-count', ROOK]],
    [`${ROOK}\n${ROOK}\nfen ${MATE}\nscore 3`, [ROOK, ROOK, MATE, 'unknown-letter']],
    [`% escape\n[FEN "${ROOK}"]\n; comment\n[ Event "x" ]\n[ FEN "${MATE}" ]`, [ROOK, MATE]],
    [`${ROOK};a\n;b\n${MATE};c`, [ROOK, 'empty-board', MATE]],
    [`id,fen\n1,${ROOK.replaceAll(' ', '_')}\n2,startpos`, [ROOK, START]],
    [`id,startpos\n1,${ROOK}`, [ROOK]],
  ])('finds the boards of %j', async (text, boards) => {
    expect(await column('board', text)).toEqual(boards);
    expect(await column('board', text, {}, { chunkBytes: 9 })).toEqual(boards);
  });

  it('keeps the rights of a FEN of three fields', async () => {
    const fens = ['r3k3/8/8/8/8/8/4P3/4K3 b q', 'r3k3/8/8/8/8/8/4P3/4K3 b -'];
    const moves = fens.map((fen) => referenceChess(`${fen} -`).moves);
    expect(moves[0]).toBe(moves[1] + 1);
    expect(await column('moves', `${fens[0]}\n${fens[1]}; note`)).toEqual(moves);
  });

  it('leaves the underscores of a comment alone', async () => {
    expect(await column('comment', `${ROOK.replaceAll(' ', '_')} a_b`)).toEqual(['a_b']);
  });

  it.each([
    [`${ROOK} [1.0]\n`, {}, oneWarning('comment')],
    [`${ROOK} [1.0]\n`, { to: 'judge' }, oneWarning('comment')],
    [`${ROOK} [1.0]\n`, { columns: 'board,comment' }, []],
    [`${ROOK} c9 "1-0";\n`, { columns: 'c9' }, []],
    [`${ROOK};\n`, {}, []],
    [`${ROOK} +0+3\n`, {}, oneWarning('variant')],
    [`${BACK_RANK} b - - 3+3 0 1\n`, {}, oneWarning('variant')],
    [`1,${ROOK} +0+3\n`, {}, oneWarning('variant')],
    [`${ROOK} +0.3\n`, { columns: 'comment' }, []],
    [`fen ${ROOK}\nscore 3\n`, {}, oneWarning('skipped')],
    [`fen ${ROOK}\n# note\n`, {}, []],
  ])('warns once, if at all, of what it leaves out of %j with %j', async (line, options, warnings) => {
    expect(await warningsOf(line.repeat(20), options)).toEqual(warnings);
  });
});

describe('--side', () => {
  it('settles only a FEN that does not say', async () => {
    const text = `${BACK_RANK}\n${BACK_RANK} w\n`;
    expect(await column('status', text, { side: 'b' })).toEqual(['checkmate', 'illegal']);
    expect(await warningsOf(text, { side: 'w' })).toEqual([]);
  });

  it('takes a field, in any case', async () => {
    const sides = ['b', 'Black', ' B ', 'w', 'WHITE', 'r', 'Red', 'bl', '', 'blacks'];
    const expected = [...times(3, () => 'checkmate'), ...times(4, () => 'illegal'), ...times(3, () => 'bad-side')];
    const each = (line) => sides.map(line).join('\n');
    const inputs = {
      turn: `fen,turn\n${each((side) => `${BACK_RANK},${side}`)}`,
      'game.turn': each((turn) => JSON.stringify({ fen: BACK_RANK, game: { turn } })),
      column1: each((side) => JSON.stringify([side, BACK_RANK])),
    };
    for (const [side, text] of Object.entries(inputs)) expect(await column('status', text, { side })).toEqual(expected);
  });

  it('is suggested with the field that seems to hold it', async () => {
    const table = `fen,winner,to move\n${BACK_RANK},white,black\n`;
    expect(await warningsOf(table)).toEqual(oneWarning("--side 'to move'"));
    expect(await warningsOf(`{"fen":"${BACK_RANK}","turn":"b"}`)).toEqual(oneWarning('--side turn'));
    expect(await warningsOf(`fen,turn\n${MATE},w\n`)).toEqual([]);
    expect(await failureOf(table, { side: 'turn' })).toMatchObject({ code: 'usage' });
  });
});

describe('--names', () => {
  const ragged = `1,${ROOK}\n2,${MATE},x\n3,${ROOK}\n`;
  const padded = [
    { id: '1', fen: ROOK, tag: null },
    { id: '2', fen: MATE, tag: 'x' },
    { id: '3', fen: ROOK, tag: null },
  ];

  it('is suggested for rows of different lengths, and pads the shorter', async () => {
    expect((await failureOf(ragged)).message).toContain('--names');
    expect(await rowsOf(ragged, { names: 'id,fen,tag' })).toMatchObject(padded);
    expect(await rowsOf(`a,b\n${ragged}`, { names: ['id', 'fen', 'tag'], header: true })).toMatchObject(padded);
    expect(await column('id', ragged, { names: 'id,fen' })).toEqual(['1', 'too-many-fields', '3']);
  });

  it.each([
    [ragged, { names: 'id' }],
    [ragged, { names: 'a,a' }],
    [ROOK, { names: 'a', from: 'fen' }],
    [`{"fen":"${ROOK}"}`, { names: 'a' }],
  ])('is refused for %j with %j', async (text, options) => {
    expect(await failureOf(text, options)).toMatchObject({
      code: 'usage',
      message: expect.stringContaining('--names'),
    });
  });
});

describe('JSON', () => {
  const records = [ROOK, MATE, ROOK].map((fen, id) => ({ id, fen }));
  const wrappers = [
    { data: records },
    { count: 3, tags: ['a', ']'], fields: [{ name: 'fen' }], data: records, next: { page: '}', sizes: [1] } },
    { result: { puzzles: records }, ok: true },
  ];

  it.each(wrappers)('finds the array of records in an object, wherever it is cut (%#)', async (wrapper) => {
    for (const text of [
      JSON.stringify(wrapper),
      JSON.stringify(wrapper, null, 2),
      JSON.stringify(wrapper).replaceAll('{"id', '\n$&'),
    ])
      for (const chunkBytes of [1, 30, 1000])
        expect(
          await rowsOf(text, { columns: 'id,fen', field: chunkBytes > 1 ? undefined : 'fen' }, { chunkBytes }),
        ).toEqual(records);
  });

  it('takes a line with a board of its own for one record, however long', async () => {
    for (const count of [2, 9000]) {
      const text = JSON.stringify({ replies: times(count, () => ({ fen: ROOK })), fen: MATE });
      expect(await column('board', text)).toEqual([MATE]);
    }
  });

  it('loses no records after the array', async () => {
    const many = times(9000, () => records[0]);
    const whole = JSON.stringify({ data: records }, null, 1);
    const texts = [whole.slice(0, -1), whole + whole, JSON.stringify({ train: many, test: records }, null, 1)];
    for (const text of texts) expect((await failureOf(text, { onError: 'skip' })).code).toBe('unbalanced-array');
  });

  it('counts lines from the top of the object', async () => {
    const { rejects } = await outcomes()(`{\n"data": [\n"${ROOK}",\n"8/8 w"\n]}`);
    expect(rejects).toMatchObject([{ line: 4, index: 2 }]);
  });

  it('reads arrays as rows', async () => {
    const rows = [
      [7, ROOK, { a: [1] }],
      [8, MATE, 'é"'],
      [9, ROOK],
      [1, ROOK, 2, 3],
      [2, ROOK, null],
    ];
    const lines = rows.map((row) => JSON.stringify(row)).join('\n');
    for (const text of [lines, JSON.stringify(rows, null, 1), JSON.stringify({ data: rows })]) {
      expect(await column('column3', text)).toEqual([{ a: [1] }, 'é"', null, 'too-many-fields', null]);
      expect(await column('last', text, { names: 'id,fen,note,last' })).toEqual([null, null, null, 3, null]);
    }
  });

  it('takes NaN and Infinity, and writes JSON all the same', async () => {
    const text = `{"fen":"${ROOK}","a":NaN,"b":[Infinity, {"c":-Infinity}],"d":"NaN, NaN"}\n`;
    expect(await rowsOf(text)).toMatchObject([{ a: null, b: [null, { c: null }], d: 'NaN, NaN' }]);
    expect(await warningsOf(text, { to: 'jsonl' })).toEqual(oneWarning('NaN'));
    expect(await runOn(text, { columns: 'a,b.1.c' })).toMatchObject({ text: 'a,b.1.c\nNaN,-Infinity\n', warnings: [] });
  });
});
