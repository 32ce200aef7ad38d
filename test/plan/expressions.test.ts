// What users can write in --where, --add and --reject-if, and what they are told when it is wrong.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import jsep from 'jsep';
import { describe, expect, it } from 'vitest';
import { Input } from '../../dist/assembly/abi.js';
import { fieldNamed, layoutOf } from '../../dist/src/input/layout.js';
import { compileExpressions } from '../../dist/src/plan/expressions/program.js';
import { query, typesOf, writeParquet } from '../support/duckdb.js';
import { attackmap, generated, runToMemory, scratch } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { failureOf, linesOf, npyOf, parseJsonLines, rowsOf, runOn } from '../support/rows.js';
import { MATE, ROOK } from '../support/samples.js';

const KINGLESS = '8/8/8/8/8/8/8/R7 w - - 0 1';
const TABLE = `fen,Rating,Other,Result,Event,the date
${ROOK},1500,1500,1-0,Rock and Roll,2021.10.01
${MATE},2100,900,0-1,"a,b",2022.01.15
${KINGLESS},,1,1/2-1/2,=SUM(A1),
`;
const game = (elo: number, moves: string, tags = '') => `[Event "?"]\n[WhiteElo "${elo}"]\n${tags}\n${moves} *\n\n`;
const FOOLS_MATE = '1. f3 e5 2. g4 Qh4#';
const CHECKS = '1. e4 e5 2. Bc4 Nc6 3. Bxf7+ Kxf7 4. Qh5+ g6';

const kept = async (text: string, where: string | string[], options = {}) =>
  (await rowsOf(text, { where, columns: 'index', ...options })).map(({ index }) => index);

describe('--where', () => {
  it.each([
    ['Result=1-0,0-1', [1, 2]],
    ['Result != 1-0', [2, 3]],
    ['Result != "1-0"', [2, 3]],
    ['Rating=', [3]],
    ['Rating!=1500', [2, 3]],
    ['(Rating != 1500)', [2]],
    ['Rating == 1500.0', [1]],
    ['Rating != Other', [2]],
    ['Rating != 1400 + 100', [2]],
    ['safe != -1', [1, 2, 3]],
    ['Rating > Other', [2]],
    ['Rating == ""', [3]],
    ['moves != "" and "" == flaw', [1, 2]],
    ['1800 < Rating', [2]],
    ['not Rating < 1800', [2, 3]],
    ['Event=Rock and Roll', [1]],
    ['(Event == "a,b")', [2]],
    ["Event == 'a,b' or false", [2]],
    ['`the date` >= "2022.01"', [2]],
    ['`the date`=2021.10.01', [1]],
    ['checkers', [2]],
    ['checkers != 0 and not(safe == 64)', [2]],
    ['not kings & 0xffffffffffffffff', [3]],
    ['Rating / (index - 1) > 0', [2]],
    [times(500, (index) => `index==${index + 3}`).join(' or '), [3]],
    [`${'1+'.repeat(4990)}index==4992`, [2]],
    [`${'('.repeat(64)}index${')'.repeat(64)} == 1`, [1]],
    [`index=${times(5000, (index) => index + 2)}`, [2, 3]],
  ])('%# keeps the rows that it says', async (where, expected) => {
    expect(await kept(TABLE, where), where).toEqual(expected);
  });

  it('leaves a test that needs no brackets its quotes, and says so', async () => {
    const text = `${ROOK} "x"\n${MATE} x\n`;
    const { text: rows, warnings } = await runOn(text, { where: 'comment == "x"', columns: 'index,comment' });
    expect([linesOf(rows)[1][0], warnings]).toEqual(['1', [expect.stringContaining('(comment == "x")')]]);
    expect(await kept(text, '(comment == "x")')).toEqual([2]);
  });

  it.each([
    ['hanging>2', 'count(hanging)'],
    ['safe > 0 and 2 <= hanging', 'count(hanging)'],
    ['Result="1-0"', '(Result == "1-0")'],
    ['Other == 600+5', '"600+5"'],
  ])('takes %s, but suggests %s', async (where, meant) => {
    expect((await runOn(TABLE, { where })).warnings).toContainEqual(expect.stringContaining(meant));
  });

  it('lets a field have a new name, and reaches ours as result_NAME', async () => {
    const text = `fen,e4,kings,status\n${ROOK},5,2,old\n${MATE},6,0,new\n`;
    expect(await kept(text, 'e4 + kings == 7 and count(result_kings | result_e4) == 3')).toEqual([1]);
    expect(await kept(text, '`status` == "new" and input_status == "new" and status == "checkmate"')).toEqual([2]);
  });

  it('reads paths, opcodes and Parquet columns that are not written', async () => {
    const json = [10, 300].map((cp) => JSON.stringify({ fen: ROOK, evals: [{ cp }], tags: ['fork', `n${cp}`] }));
    expect(await kept(json.join('\n'), 'evals.0.cp > 100 and has(tags, "n300")')).toEqual([2]);
    expect(await kept(`${ROOK} bm e4; c9 "1-0";\n${MATE} bm d4;\n`, ['bm!=d4', 'c9 == "1-0"'])).toEqual([1]);
    const folder = scratch();
    const [inputs, output] = [join(folder, 'in.parquet'), join(folder, 'out.parquet')];
    await writeParquet(inputs, `SELECT '${ROOK}' AS fen, i::INT AS n, 't' || i AS t FROM range(200) r(i)`);
    await runToMemory({ inputs, output, where: 'n % 100 == 70', add: 'u=t', columns: 'index,u' });
    expect(await query(`SELECT index::INT, u FROM '${output}'`)).toEqual([
      [71, 't70'],
      [171, 't170'],
    ]);
  });

  it('takes a member that only later records have in backticks, and still writes it', async () => {
    const text = `${`{"fen":"${ROOK}"}\n`.repeat(40_000)}{"fen":"${MATE}","late":7}\n`;
    expect((await failureOf(text, { where: 'late > 1' })).message).toContain('backticks');
    const { text: rows, warnings } = await runOn(text, { where: '`late` > 1', to: 'jsonl' });
    expect([parseJsonLines(rows), warnings]).toMatchObject([[{ late: 7 }], [expect.stringContaining('"late"')]]);
  });

  it('refuses an input that lacks a field which it reads', async () => {
    const inputs = scratch({ 'a.csv': `fen,n\n${ROOK},1\n`, 'b.csv': `fen,m\n${ROOK},1\n` });
    await expect(runToMemory({ inputs, where: 'n > 0', columns: 'fen' })).rejects.toMatchObject({
      code: 'inputs-differ',
    });
  });

  it('divides by key exactly', async () => {
    const rows = await rowsOf(generated({ rules: 'chess', count: 100 }), {
      add: ['k=key', 'r=k % 1009'],
      columns: 'key,k,r',
    });
    expect(rows).toEqual(rows.map(({ key }) => ({ key, k: key, r: Number(BigInt(key) % 1009n) })));
    expect(await kept(`${ROOK}\n${MATE}\n`, `key=${(await rowsOf(MATE, { columns: 'key' }))[0].key}`)).toEqual([2]);
  });

  it('asks of ChessCover only numbers and text', async () => {
    expect(await kept('UU/UQ\nUUU/UKU\n', 'safe * 2 > 4 and has(board, "UKU")')).toEqual([2]);
    expect((await failureOf('UU/UQ\n', { where: 'count(safe_map) > 1' })).message).toContain('numbers and text only');
  });

  it('asks of UVa cases where their pieces stand', async () => {
    const cases = generated({ rules: 'xiangqi', to: 'uva', count: 200 });
    const where = 'status == "checkmate" and attacks(rank_9 ^ d9) & rank_5';
    const boards = (await runOn(cases, { columns: 'board' })).text;
    expect(await kept(cases, where)).toEqual(await kept(boards, where));
  });

  it('suits an empty input', async () => {
    for (const where of ['Rating > 1 and attackers(f7) & pawns', 'horses & i9'])
      expect((await runOn('', { where, add: 'x=safe + n', columns: 'x' })).text).toBe('x\n');
  });
});

describe('a test of fields alone', () => {
  const games = game(2500, FOOLS_MATE) + game(900, '1. e5') + game(900, '1. e4', '[Variant "Atomic"]\n');

  it('drops a record before it is played, checked or counted', async () => {
    const { summary } = await runOn(games, { where: 'WhiteElo > 2400' });
    expect(summary).toMatchObject({ records: 3, boards: 5, written: 5, rejected: 0 });
    expect(await kept(`fen,n\nnonsense,1\n${ROOK},2\n${ROOK},3\n`, 'n > 1')).toEqual([2, 3]);
    expect((await failureOf(games, { where: 'WhiteElo > 2400 and ply >= 0' })).code).toBe('illegal-move');
  });

  it('does not hide a record whose fields cannot be told apart', async () => {
    const text = `fen,n\n${ROOK},2\n${ROOK},1,1\n${ROOK},3,3\n${ROOK},2\n${ROOK},2\n`;
    expect((await failureOf(text, { where: 'n > 1' })).line).toBe(3);
    expect(await kept(text, 'n > 1', { onError: 'keep' })).toEqual([1, 3, 4, 5]);
  });

  it('warns that planes no longer line up', async () => {
    const output = join(scratch(), 'x.npy');
    expect((await runOn(TABLE, { where: 'Rating > 1800', output })).warnings.join()).toContain('dropped 2 rows');
  });
});

describe('--add', () => {
  const add = [
    'half=Rating / 8',
    'big=-safe * 1000000000000',
    'mate=status == "checkmate"',
    'from=checkers',
    'e=Event',
  ];

  it('writes after the default columns, and as each format spells its type', async () => {
    const { text } = await runOn(TABLE, { add });
    expect(linesOf(text)[0]).toMatch(/,black_attacks,half,big,mate,from,e$/);
    const [first, second, third] = await rowsOf(TABLE, { add });
    expect(first).toMatchObject({ half: 187.5, big: -first.safe * 1e12, mate: false, from: '0x0000000000000000' });
    expect(third).toMatchObject({ half: null, from: null, e: '=SUM(A1)' });
    expect(linesOf(text).slice(2)).toEqual([
      expect.stringContaining(`,262.5,${second.big},true,${second.from},"a,b"`),
      expect.stringContaining(`,,${third.big},false,,'=SUM(A1)`),
    ]);
    const output = join(scratch(), 'x.parquet');
    await runOn(TABLE, { add, output, columns: 'half,big,mate,from,e' });
    const types = Object.values(await typesOf(output));
    expect(types).toEqual(['DOUBLE', 'BIGINT', 'BOOLEAN', 'UBIGINT', 'VARCHAR']);
    expect(await query(`SELECT half, big::DOUBLE, mate, e FROM '${output}'`)).toEqual(
      [first, second, third].map(({ half, big, mate, e }) => [half, big, mate, e]),
    );
  });

  it('is empty in a bad record, and can be tested in either form', async () => {
    const rows = await rowsOf(`${ROOK}\n8/8 w\n`, { add: ['one=1', 'yes=true', 't="x"'], onError: 'keep' });
    expect(rows).toMatchObject([
      { one: 1, yes: true, t: 'x' },
      { one: null, yes: null, t: null },
    ]);
    expect(await kept(TABLE, ['mate=false', 'half > 1'], { add })).toEqual([1]);
  });

  it('takes a new name from a result, which is then result_NAME', async () => {
    const [row] = await rowsOf(game(1, '1. e4'), { add: 'ply=ply + 1' });
    expect(row).toMatchObject({ result_ply: 0, ply: 1 });
  });

  it('gives a mask to --planes', async () => {
    const { header, data } = await npyOf(`${MATE}\n${KINGLESS}\n`, { add: 'x=checkers | b1', planes: 'x,checkers' });
    const ones = (plane: number) => times(64, (square) => square).filter((square) => data[plane * 64 + square]);
    expect(header).toContain('(2, 2, 8, 8)');
    expect([new Set(ones(0)), ones(2)]).toEqual([new Set([1, ...ones(1)]), []]);
    const output = join(scratch(), 'x.npy');
    expect((await failureOf(MATE, { add: 'x=status', planes: 'x', output })).message).toContain('no mask');
  });

  it('has room for many copies of a long field', async () => {
    const long = '\x01'.repeat(300_000);
    const rows = await rowsOf(`fen,t\n${ROOK},x\n${ROOK},${long}\n`, { add: times(40, (index) => `t${index}=t`) });
    expect([rows[1].t0, rows[1].t39]).toEqual([long, long]);
  });
});

describe('--reject-if', () => {
  const rejectIf = ['status == "illegal"', 'status=checkmate'];
  const lines = `${ROOK}\n${MATE}\n8/8 w\n${KINGLESS}\n${ROOK}\n`;
  const rejectsOf = async (text: string, options: object, tuning = {}) => {
    const rejects = join(scratch(), 'rejects.jsonl');
    const result = await runOn(text, { onError: 'skip', rejects, ...options }, tuning);
    return { ...result, rejects: parseJsonLines(readFileSync(rejects, 'utf8')) };
  };

  it('stops the run at the first bad record of any kind, after the rows before it', () => {
    const args = ['run', '--columns=index', ...rejectIf.map((test) => `--reject-if=${test}`)];
    const { status, stdout, stderr } = attackmap(args, { input: lines });
    expect([status, stdout]).toEqual([1, 'index\n1\n']);
    expect(stderr).toMatch(/:2: .*status=checkmate/);
  });

  it('comes before --where, and counts a refused row as no board', async () => {
    const { summary, rejects } = await rejectsOf(lines, { rejectIf, where: 'index > 4' });
    expect(summary).toMatchObject({ records: 2, boards: 2, written: 1, rejected: 3, status: { checkmate: 0 } });
    expect(rejects).toMatchObject([
      { line: 2, index: 2, code: 'refused', text: MATE },
      { line: 3, code: 'rank-count' },
      { line: 4, code: 'refused', message: expect.stringContaining('illegal') },
    ]);
    const rows = await rowsOf(lines, { rejectIf, onError: 'keep', where: 'error == "refused" and safe == ""' });
    expect(rows).toMatchObject([{ board: MATE, safe: null }, { board: KINGLESS }]);
  });

  it('names the rows of Parquet input, flawed ones too', async () => {
    const folder = scratch();
    const [inputs, report] = [join(folder, 'in.parquet'), join(folder, 'report.html')];
    await writeParquet(inputs, `SELECT if(i = 9000, '${KINGLESS}', '${ROOK}') AS fen, i FROM range(1, 10000) r(i)`);
    const output = join(folder, 'out.parquet');
    await runToMemory({ inputs, output, report, rejectIf: 'i == 9500', onError: 'keep' });
    expect(readFileSync(report, 'utf8').match(/, record \d+/g)).toEqual([', record 9000', ', record 9500']);
    expect(await query(`SELECT i::INT, safe FROM '${output}' WHERE error = 'refused'`)).toEqual([[9500, null]]);
  });

  it('does not look past --limit', async () => {
    expect((await runOn(lines, { rejectIf, limit: 1 })).summary).toMatchObject({ written: 1, rejected: 0 });
  });

  it('refuses single positions of a game, and names each by its ply and FEN', async () => {
    const games = game(1, CHECKS) + game(1, '1. e5') + game(1, FOOLS_MATE);
    const { summary, rejects } = await rejectsOf(games, { rejectIf: 'checkers' });
    expect(summary).toMatchObject({ records: 2, boards: 11, written: 11, rejected: 4 });
    expect(rejects).toMatchObject([
      { line: 1, index: 1, ply: 5, text: 'r1bqkbnr/pppp1Bpp/2n5/4p3/4P3/8/PPPP1PPP/RNBQK1NR b KQkq -' },
      { line: 1, index: 1, ply: 7 },
      { line: 9, code: 'illegal-move' },
      { line: 11, index: 3, ply: 4 },
    ]);
  });

  it('lists every one of a long game’s refused rows, whatever the threads', async () => {
    const games = game(1, 'Nf3 Nf6 Ng1 Ng8 '.repeat(1250)).repeat(2);
    const options = { rejectIf: 'ply > 0', columns: 'index,ply' };
    const { summary, rejects, text } = await rejectsOf(games, options);
    expect([summary, text]).toMatchObject([{ records: 2, boards: 2, rejected: 10_000 }, 'index,ply\n1,0\n2,0\n']);
    expect(rejects.map(({ ply }) => ply)).toEqual(times(10_000, (index) => (index % 5000) + 1));
    const threaded = await rejectsOf(games, { ...options, threads: 2 }, { chunkBytes: 4096, onlyWorkers: true });
    expect(threaded.rejects.map(({ line, ply }) => [line, ply])).toEqual(rejects.map(({ line, ply }) => [line, ply]));
  });
});

describe('a mistake', () => {
  it.each([
    ['Ratng > 1800', 'did you mean Rating?', 'Ratng'],
    ['safe > 1 and cuont(pinned) > 1', 'did you mean count?', 'cuont'],
    ['thedate == "x"', 'did you mean `the date`?', 'thedate'],
    ['Rating != 1500 and saef > 3', 'did you mean safe?', 'saef'],
    ['Rating != count(pinnd)', 'did you mean pinned?', 'pinnd'],
    ['attackers(e9)', 'nothing is named "e9"', 'e9'],
    ['horses', 'chess has no column horses', 'horses'],
    ['ply > 3', '--play', 'ply'],
    ['status == "chekmate"', 'did you mean "checkmate"?', '"chekmate"'],
    ['safe + pinned > 1', 'count(', 'pinned'],
    ['safe & pinned', 'a mask is wanted', 'safe'],
    ['pinned > checkers', 'only == and !=', 'pinned'],
    ['1 < safe < 5', 'join comparisons with and', '1 < safe'],
    ['status == 3 or true', 'text is wanted', '3'],
    ['Other == true', 'write "true"', 'true'],
    ['Rating > "1800"', 'drop its quotes', '"1800"'],
    ['Result == 1-0', 'the text is "1-0"', '1-0'],
    ['count(pinned, e4) > 1', 'takes one mask', 'count(pinned, e4)'],
    ['has(Event, safe)', 'a word here, in quotes', 'safe'],
    ['e4 & 0x10000000000000000', "the board's 64", '0x10000000000000000'],
    ['count(e4 & (pinned) > 1', 'never closed', '('],
    ['(safe > 1))', 'closes nothing', ')'],
    ['Event == "abc', 'never closed', '"'],
    ['`the date > 1', 'never closed', '`'],
    ['safe > 1 && pinned', 'write and', '&'],
    ['safe > 1 AND pinned', 'write and', 'AND'],
    ['safe > 1 and', 'must follow', 'and'],
    ['pinned pawns', 'operator is missing', 'pawns'],
    ['true == not pinned', 'brackets', 'not'],
    ['Result=1-0 and safe>3', 'Result == "1-0" and safe>3', 'Result=1-0'],
    ['safe>3 and status=check,none', 'safe>3 and (status == "check" or status == "none")', 'status=check,none'],
    ['Result!=1-0 or checkers', 'Result != "1-0" or checkers', 'Result!=1-0'],
    ['Event == "将" or 车', 'nothing is named', '  '],
  ])('in %s is explained and marked', async (where, cause, place) => {
    const { code, message } = await failureOf(TABLE, { where });
    const [first, shown, mark] = message.split('\n');
    expect([code, first, shown]).toEqual(['usage', expect.stringContaining(cause), `  ${where}`]);
    expect(shown.replace(/[将车]/g, '  ').slice(mark.indexOf('^'), mark.length)).toBe(place);
  });

  it.each([
    [{ where: `${'safe+'.repeat(2000)}1 > 0` }, '10,000 characters'],
    [{ where: `${'('.repeat(65)}e4${')'.repeat(65)}` }, '64 levels'],
    [{ rejectIf: '('.repeat(9000) }, '64 levels'],
    [{ add: `x=${'~'.repeat(9000)}e4` }, '64 levels'],
    [{ where: `${'not '.repeat(2000)}e4` }, '64 levels'],
    [{ add: 'safe == 1' }, 'write a name'],
    [{ add: 'safe=1' }, 'a result has the name'],
    [{ add: 'Rating=1' }, 'a field of the input has the name'],
    [{ add: ['x=1', 'x=2'] }, 'an earlier --add'],
    [{ add: ['x=y', 'y=2'] }, 'nothing is named "y"'],
    [{ where: 'constructor.constructor("process.exit()")' }, 'no function'],
    [{ where: '__proto__ > toString' }, 'nothing is named'],
  ])('%# is refused in a few lines', async (options, cause) => {
    const { code, message } = await failureOf(TABLE, options);
    expect([code, message, message.length < 1000]).toEqual(['usage', expect.stringContaining(cause), true]);
  });

  it('is never anything but a usage error', async () => {
    const random = new Random(5);
    const tokens =
      `( ) ( ) , " ' \` [ ] . ? : ; \\ = == != < >= + - / % & | ~ ! not and or safe e4 pinned status key Rating
      count has 0 1.5 0x 0xff 1e 1e999 "a" "" this null é \0`.split(/[ \n]+/);
    const layout = layoutOf('csv', Input.Csv, { fields: [fieldNamed('Rating')] });
    let refused = 0;
    for (let round = 0; round < 3000; round++) {
      const text = times(random.between(1, 6), () => random.pick(tokens)).join(random.pick(['', ' ']));
      const asked = random.pick([{ where: [text] }, { add: [`x=${text}`] }]);
      try {
        await compileExpressions({ where: [], add: [], rejectIf: [], planes: [], ...asked }, 'chess', layout);
      } catch (error) {
        expect(error.code, `${text}\n${error.stack}`).toBe('usage');
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(2000);
  });

  it('leaves the grammar of a program that uses jsep too as it was', async () => {
    await failureOf(TABLE, { where: 'a &&' });
    expect(jsep('a && !b ? 1 : 2').type).toBe('ConditionalExpression');
  });
});
