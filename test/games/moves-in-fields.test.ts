// Moves in a field of a table or JSON, or after a FEN; and games in every output.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { query, typesOf } from '../support/duckdb.js';
import { attackmap, runToMemory, scratch } from '../support/product.js';
import { failureOf, linesOf, npyOf, outcomes, rowsOf, runOn } from '../support/rows.js';

const BACK_RANK = '6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 30';
const RESULTS = 'safe,status,white_attacks,black_attacks';
const FOOLS_MATE =
  '[Event "A"]\n[WhiteElo "800"]\n\n1. f3 {[%eval -0.7] [%clk 0:00:09.5]} e5 2. g4 {[%eval #-1]} Qh4#\n';

const headerOf = async (contents, options = {}) => linesOf((await runOn(contents, options)).text)[0];
const movesOf = async (contents, options = {}) =>
  (await rowsOf(contents, { columns: 'move', ...options })).map(({ move }) => move ?? '|').join(' ');

describe('a field of moves without a board', () => {
  it.each([
    ['CSV', 'id,moves\nx,e4 e5\ny,d4\n'],
    ['CSV under a title', 'Club games\nid,line,result\n1,"1. e4, e5",1-0\n2,1. d4,*\n'],
    ['TSV without a header', 'x\t1. e4 e5\ny\t1. d4\n'],
    ['a game a line', '1. e4 e5\n1. d4\n'],
    ['bare lines', 'e2e4 e7e5\nd2d4\n'],
    ["Python's lists", `id,moves\nx,"['e4', 'e5']"\ny,['d4']\n`],
    ['JSON', '{"id":"x","moves":"e4\\ne5"}\n{"id":"y","moves":["d\\u0034"]}\n'],
    ['JSON lists', '["e4","e5"]\n["d4"]\n'],
    ['JSON rows of text', '[["x","e4 e5"],["y","d4"]]'],
    ['nested JSON', '[{"game":{"pgn":"[Event \\"A\\"]\\n\\n1. e4 e5 *"}},{"game":{"pgn":"1. d4"}}]'],
    ['CSV of whole games', 'id,pgn\nx,"[Event ""A""]\n[Site ""B""]\n\n1. e4 e5 *"\ny,"[Event ""A""]\n\n1. d4 *"\n'],
  ])('is found in %s', async (_, text) => {
    expect(await movesOf(text)).toBe('e2e4 e7e5 | d2d4 |');
  });

  it('warns of a record that has neither moves nor a result', async () => {
    const warningsOf = async (cell: string) => (await runOn(`id,moves\nx,e4 e5 Nf3\ny,${cell}\n`)).warnings;
    expect(await warningsOf('')).toEqual([expect.stringMatching(/no moves/)]);
    expect(await warningsOf('1-0')).toEqual([]);
  });

  it.each([
    ['a.csv', 'id,moves\n', `id,ply,board,move,${RESULTS}\n`],
    ['a.pgn', '', `index,ply,board,move,Result,${RESULTS}\n`],
  ])('leaves the empty %s with the columns of games', async (name, contents, text) => {
    expect(await runToMemory({ inputs: join(scratch({ [name]: contents }), name) })).toMatchObject({ text });
  });

  it('tells the rules', async () => {
    expect(await movesOf('id,moves\nx,c3c4 c6c5\ny,炮二平五\n')).toBe('c3c4 c6c5 | h2e2 |');
  });

  it('is written only when --plies picks one position', async () => {
    const text = 'id,line\nx,e4 e5\n';
    expect(await headerOf(text)).toBe(`id,ply,board,move,${RESULTS}`);
    expect(await headerOf(text, { plies: '1-2' })).toBe(`id,ply,board,move,${RESULTS}`);
    for (const plies of ['last', 1]) expect(await headerOf(text, { plies })).toBe(`id,line,ply,board,move,${RESULTS}`);
    const [row] = await rowsOf('{"line":"e4 e5","id":1}');
    expect(Object.keys(row).join()).toBe(`id,ply,board,move,${RESULTS}`);
  });

  it('must be named when several fields hold moves', async () => {
    const text = 'opening,game\ne4 e5,e4 e5 Nf3\nd4 d5,d4 d5 c4\n';
    expect(await failureOf(text)).toMatchObject({ code: 'ambiguous-input', message: expect.stringMatching(/--play/) });
    expect(await movesOf(text, { play: 'game', plies: 2 })).toBe('g1f3 c2c4');
    expect(await movesOf('[["x","e4"]]', { names: 'id,line', play: 'line' })).toBe('e2e4 |');
    expect(await movesOf(text, { play: 1, plies: 1 })).toBe('e7e5 d7d5');
    expect((await failureOf(text, { play: 'nope' })).message).toMatch(/--play "nope" is not one of its fields/);
  });

  it('quotes a bad move that had to be unescaped', async () => {
    const { rejects } = await outcomes()('{"m":"e4 e5"}\n{"m":"e4\\ne5 Ke3 \\u0041"}\n', { onError: 'skip' });
    expect(rejects).toMatchObject([{ line: 2, code: 'illegal-move', message: `White's move 2, "Ke3", is illegal` }]);
  });
});

describe('a board and --play', () => {
  const puzzles = `FEN,Moves\n${BACK_RANK},g1f1 g8h8 a1a8\n${BACK_RANK},\n`;

  it('gives the last position, and is not played unasked', async () => {
    expect(await rowsOf(puzzles, { play: 'Moves' })).toMatchObject([
      { FEN: BACK_RANK, Moves: 'g1f1 g8h8 a1a8', ply: 3, status: 'checkmate' },
      { ply: 0, board: BACK_RANK, move: null },
    ]);
    expect(await movesOf(puzzles, { play: 'Moves', plies: 1 })).toBe('g8h8');
    expect(await headerOf(puzzles)).toBe(`FEN,Moves,${RESULTS}`);
  });

  it.each(['csv', 'jsonl'])('takes a dotted path, on the way to %s', async (to) => {
    const text = JSON.stringify({ puzzle: { fen: BACK_RANK, line: 'Ra8#\n' } });
    expect((await runOn(text, { play: 'puzzle.line', columns: 'status', to })).text).toMatch(/checkmate/);
  });

  it.each([
    ['g1f1;g8h8;a1a8', 3],
    ['Kf1; Kh8; Ra8#', 3],
    ['30.Kf1; then Kh8', 1],
    ['Kf1; a wait\nKh8', 2],
    ['Kf1 Kh8; then Ra8#', 2],
  ])('tells semicolons between moves from comments in %j', async (line, plies) => {
    const text = JSON.stringify({ fen: BACK_RANK, line });
    expect(await rowsOf(text, { play: 'line', columns: 'plies' })).toEqual([{ plies }]);
  });

  it.each([['{g1f1,g8h8}'], ["('g1f1', 'g8h8')"], [{ uci: 'g1f1' }], [12]])(
    'warns that %j gives no move',
    async (line) => {
      const { warnings } = await runOn(JSON.stringify({ fen: BACK_RANK, line }), { play: 'line' });
      expect(warnings).toEqual([expect.stringMatching(/no moves/)]);
    },
  );

  it('does not warn of an empty field, and refuses a list of objects', async () => {
    expect((await runOn(puzzles, { play: 'Moves' })).warnings).toEqual([]);
    const text = JSON.stringify({ fen: BACK_RANK, line: [{ uci: 'g1f1' }] });
    expect(await failureOf(text, { play: 'line' })).toMatchObject({ code: 'bad-move' });
  });

  it('makes a record with neither a board nor moves a bad one', async () => {
    expect(await failureOf(`${puzzles},[]\n`, { play: 'Moves' })).toMatchObject({ code: 'empty-board', line: 4 });
  });
});

describe('a fen line with moves', () => {
  const lines = `${BACK_RANK} moves a1a8 ; mate\n${BACK_RANK} moves are hard\n8/8/8/8/8/8/8/8 w\n`;

  it('gives its last position in the usual columns, and leaves other lines as they are', async () => {
    expect(await headerOf(lines)).toBe(`board,${RESULTS}`);
    expect((await rowsOf(lines, { columns: 'board,status,comment' })).map(Object.values)).toEqual([
      ['R5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 1 30', 'checkmate', 'mate'],
      [BACK_RANK, 'none', 'moves are hard'],
      ['8/8/8/8/8/8/8/8 w', 'illegal', null],
    ]);
  });

  it.each(['', ' w', ' w Q', ' w Q -', ' w Q - 0'])('may have only %j after the placement', async (state) => {
    const line = `4k3/8/8/8/8/8/8/R3K3${state} moves a1a8\n`;
    expect(await rowsOf(line, { columns: 'last_move,status' })).toEqual([{ last_move: 'a1a8', status: 'check' }]);
  });

  it('follows --plies', async () => {
    const plies = async (range) => (await runOn(lines, { columns: 'index,ply,move', plies: range })).text;
    expect(await plies('all')).toBe('index,ply,move\n1,0,a1a8\n1,1,\n2,0,\n3,0,\n');
    expect(await plies('1-')).toBe('index,ply,move\n1,1,\n');
  });

  it('may start as an engine is told to, far into the file', async () => {
    const text = `${`position fen ${BACK_RANK}\n`.repeat(9000)}position startpos moves f2f3 e7e5 g2g4 d8h4\n`;
    const { text: rows, warnings } = await runOn(text, { columns: 'index', where: 'status=checkmate' });
    expect({ rows, warnings }).toEqual({ rows: 'index\n9001\n', warnings: [] });
  });
});

describe('the columns of games', () => {
  it('give way to a field of their name', async () => {
    const text = 'ply,eval,line\nmine,7,e4 {[%eval 0.2]} e5\n';
    expect(await headerOf(text)).toBe(`ply,eval,result_ply,board,move,${RESULTS}`);
    const options = { columns: 'ply,eval,result_eval', where: 'result_ply=1' };
    expect((await runOn(text, options)).text).toBe('ply,eval,result_eval\nmine,7,20\n');
    expect((await runOn(`fen,move\n${BACK_RANK},mine\n`, { columns: 'move' })).text).toBe('move\nmine\n');
  });

  it('leave --types free to name a tag that is not written', async () => {
    expect(await rowsOf(FOOLS_MATE, { types: 'WhiteElo:float', columns: 'ply', plies: 'last' })).toEqual([{ ply: 4 }]);
  });

  it('give way again, in a table that a run has written', async () => {
    const text = 'ply,result_ply,line\nfirst,second,e4 e5\n';
    expect(await headerOf(text)).toBe(`ply,result_ply,result_result_ply,board,move,${RESULTS}`);
    expect(await rowsOf(text, { columns: 'result_ply,result_result_ply', plies: 'last' })).toEqual([
      { result_ply: 'second', result_result_ply: 2 },
    ]);
  });

  it.each([
    [`fen\n${BACK_RANK}\n`, { columns: 'ply' }, /--play/],
    [`fen,n\n${BACK_RANK},1\n`, { plies: 'all' }, /--play/],
    [BACK_RANK, { play: 'moves', from: 'fen' }, /--play/],
    [FOOLS_MATE, { play: 'moves' }, /--play/],
    [FOOLS_MATE, { plies: '3-2' }, /--plies/],
    ['[Event "A"]\n\n1. h2e2', { columns: 'move_san' }, /xiangqi has no column move_san/],
  ])('are refused for %j with %j', async (text, options, message) => {
    expect(await failureOf(text, options)).toMatchObject({ code: 'usage', message: expect.stringMatching(message) });
  });

  it('have their types in Parquet', async () => {
    const output = join(scratch(), 'out.parquet');
    await runOn(FOOLS_MATE, { output, columns: 'ply,plies,move,WhiteElo,eval,mate,clock' });
    expect(Object.values(await typesOf(output)).join()).toBe('INTEGER,INTEGER,VARCHAR,BIGINT,INTEGER,INTEGER,DOUBLE');
    expect(await query(`FROM '${output}' WHERE ply IN (1, 3, 4)`)).toEqual([
      [1, 4, 'e7e5', '800', -70, null, 9.5],
      [3, 4, 'd8h4', '800', null, -1, null],
      [4, 4, null, '800', null, null, null],
    ]);
  });

  it('leave planes and verdicts as those of the same boards', async () => {
    const fens = (await runOn(FOOLS_MATE, { columns: 'board' })).text.slice('board\n'.length);
    const options = { planes: 'pieces,counts' };
    expect((await npyOf(FOOLS_MATE, options)).data).toEqual((await npyOf(fens, options)).data);
    const { text, warnings } = await runOn(FOOLS_MATE, { to: 'judge' });
    expect({ text, warnings }).toEqual({ text: 'NO\nNO\nNO\nNO\nYES\n', warnings: [] });
  });
});

describe('pictures of games', () => {
  it('show the last position, or that of --ply', () => {
    const cwd = scratch({ 'a.pgn': `${FOOLS_MATE}\n${FOOLS_MATE}`, 'a.csv': `fen,line\n${BACK_RANK},Ra8\n` });
    const show = (...args) => attackmap(['show', ...args], { cwd });
    expect(show('a.pgn').stdout).toMatch(/Checkmate: White.*Ply 4 of 4, after d8h4/s);
    expect(show('a.pgn', '--index', '2', '--ply', '1').stdout).toMatch(/Black to move.*Ply 1 of 4.*%eval -0\.7/s);
    expect(show('a.pgn', '--ply', '5')).toMatchObject({ status: 2, stderr: expect.stringMatching(/its last is 4/) });
    expect(show('a.csv', '--play', 'line').stdout).toMatch(/Checkmate: Black/);
    expect(show('1.', 'e4', 'e5').stdout).toMatch(/Ply 2 of 2/);
  });

  it('count games beside positions in the report', async () => {
    const report = join(scratch(), 'report.html');
    await runOn(`${FOOLS_MATE}\n`.repeat(3) + FOOLS_MATE.replace('f3', 'f5'), { report, onError: 'skip' });
    expect(readFileSync(report, 'utf8')).toMatch(
      /15 chess positions.*Games read<\/dt><dd>3<.*1 of 4 records \(25(\.0)?%\)/s,
    );
  });
});
