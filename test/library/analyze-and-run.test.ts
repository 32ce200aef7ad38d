import { deepStrictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { Chess } from 'chess.js';
import ts from 'typescript';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  AbortError,
  AttackmapError,
  analyze,
  getSafe,
  InputError,
  IoError,
  run,
  squares,
  UsageError,
} from '../../dist/src/index.js';
import { blocksOf, readersFolder, runJavaScript } from '../support/manual.js';
import { attackmap, scratch } from '../support/product.js';
import { inputFile, rowsOf } from '../support/rows.js';
import { MATE, ROOK, XIANGQI } from '../support/samples.js';

function thrownBy(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return error;
  }
}

describe('getSafe and analyze', () => {
  it('have the TopCoder signature', () => {
    expect(getSafe(['UUU', 'UPU', 'UUU'])).toBe(4);
  });

  it('tell the rules from the board', () => {
    expect(analyze('uu/up')).toMatchObject({ rules: 'chesscover', board: 'UU/UP', safeMap: 0b1001n });
    expect(analyze('UU\r\nUP\r\n')).toEqual(analyze(['UU', 'UP']));
    expect(analyze(` ${MATE} ;won\n`)).toMatchObject({
      rules: 'chess',
      board: MATE,
      checkers: 1n << 56n,
      comment: 'won',
    });
    expect(analyze(XIANGQI)).toMatchObject({ rules: 'xiangqi', width: 9, height: 10, status: 'stalemate' });
  });

  it('give an impossible position as a result', () => {
    expect(analyze('8/8/8/8/8/8/8/8 w')).toMatchObject({ status: 'illegal', flaw: 'kings', safe: 64, moves: null });
  });

  it.each([
    ['empty-board', () => getSafe([])],
    ['empty-board', () => analyze('')],
    ['row-length', () => getSafe(['UU', 'U'])],
    ['unknown-letter', () => getSafe(['U","U'])],
    ['board-too-large', () => getSafe(['U'.repeat(1025)])],
    ['record-too-large', () => analyze('U'.repeat(17 << 20))],
    ['rank-count', () => analyze('4k3/8/8 w')],
    ['bad-side', () => analyze(ROOK.replace('w', 'x'))],
    ['wrong-rules', () => analyze(ROOK, { rules: 'xiangqi' })],
  ])('throw an InputError with the code %s, and still work afterwards', (code, action) => {
    const error = thrownBy(action);
    expect(error).toBeInstanceOf(InputError);
    expect(error).toMatchObject({ code });
    expect(analyze(ROOK).moves).toBe(15);
  });

  it.each([[undefined], [[1]], [ROOK, { rules: 'go' }], [ROOK, null], [ROOK, 'xiangqi'], [`${ROOK}\n${MATE}`]])(
    'throw a UsageError for wrong arguments (%#)',
    (...args) => {
      expect(thrownBy(() => analyze(...args))).toBeInstanceOf(UsageError);
    },
  );
});

describe('analyze with moves', () => {
  it('gives the position that chess.js reaches', () => {
    const game = new Chess();
    const start = game.fen();
    for (const move of 'e4 d5 e5 f5 exf6 Nc6 fxg7 Be6 gxh8=N Qd7 Be2 O-O-O'.split(' ')) {
      const { lan } = game.move(move);
      const legalMoves = game.moves({ verbose: true }).map((legal) => legal.lan);
      const moves = game.history();
      const expected = { ...analyze(game.fen()), legalMoves: legalMoves.sort(), lastMove: lan, ply: moves.length };
      for (const spelt of [moves, moves.join('\n')]) expect(analyze(start, { moves: spelt })).toMatchObject(expected);
    }
  });

  it('reads Xiangqi, comments and no moves at all', () => {
    expect(analyze('startpos', { rules: 'xiangqi', moves: '炮二平五 {"[%eval 0.3]}' })).toMatchObject({
      lastMove: 'h2e2',
      eval: 30,
    });
    for (const moves of ['', []])
      expect(analyze(ROOK, { moves })).toMatchObject({ board: ROOK, ply: 0, lastMove: null });
  });

  it.each([
    [ROOK, 'Kd1 Kd1', 'illegal-move'],
    [ROOK, ['Kd1', 'pass'], 'bad-move'],
    ['8/8/8/8/8/8/8/8 w', 'e4', 'illegal-start'],
    ['', '', 'empty-board'],
    [ROOK, 5, 'usage'],
    ['UU/UP', 'e4', 'usage'],
    [`${ROOK} moves e1d1`, 'Kd8', 'usage'],
  ])('refuses %s with %o', (board, moves, code) => {
    expect(thrownBy(() => analyze(board, { moves }))).toMatchObject({ code });
  });
});

it.each([ROOK, XIANGQI, 'UUUUU/UUKUU/UUUUU'])(
  'makes a plain object of %s that JSON.stringify spells as run does',
  async (board) => {
    const analysis = analyze(board);
    const [written] = await rowsOf(board, { columns: 'safe_map' });
    expect(JSON.parse(JSON.stringify(analysis))).toMatchObject({ safe: analysis.safe, safeMap: written.safe_map });
    deepStrictEqual(structuredClone(analysis), analysis);
  },
);

it('lets a program that gave bigint a toJSON keep its spelling', () => {
  onTestFinished(() => void delete BigInt.prototype.toJSON);
  BigInt.prototype.toJSON = function () {
    return String(this);
  };
  expect(JSON.parse(JSON.stringify(analyze(MATE))).checkers).toBe(String(analyze(MATE).checkers));
});

describe('squares', () => {
  it('names the squares of a mask', () => {
    expect(squares(analyze(ROOK).occupied, 'chess')).toEqual(['e1', 'h1', 'e8']);
    expect(squares(analyze(XIANGQI).occupied, 'xiangqi')).toEqual(['e0', 'a8', 'd9']);
    expect(squares('0x0020000010000000', 'chess')).toEqual(['e4', 'f7']);
    expect(squares(~1n, 'xiangqi')).toHaveLength(89);
    expect([squares(0n, 'chess'), squares(null, 'chess')]).toEqual([[], []]);
  });

  it.each([[1n << 64n, 'chess'], [1, 'chess'], ['e4', 'chess'], [undefined, 'chess'], [1n, 'chesscover'], [1n]])(
    'refuses %o',
    (...args) => {
      expect(thrownBy(() => squares(...args))).toBeInstanceOf(UsageError);
    },
  );
});

it.each(blocksOf(readFileSync('docs/reference/library.md', 'utf8')))('runs snippet %# of the manual', ({ code }) => {
  expect(runJavaScript(code, readersFolder())).toMatchObject({ status: 0, stderr: '' });
});

describe('run', () => {
  it('resolves to the summary that it writes, and reports progress', async () => {
    const folder = scratch({ 'in.fen': `${ROOK}\n${MATE}\n` });
    const [inputs, output, summaryPath] = ['in.fen', 'out.csv', 'summary.json'].map((name) => join(folder, name));
    const seen: object[] = [];
    const summary = await run({
      inputs,
      output,
      summary: summaryPath,
      threads: 1,
      onProgress: (now) => seen.push(now),
    });
    const number = expect.any(Number);
    expect(summary).toEqual({
      schema: 1,
      version: expect.stringMatching(/^\d+\.\d+\.\d+/),
      rules: 'chess',
      threads: 1,
      records: 2,
      boards: 2,
      written: 2,
      rejected: 0,
      status: { none: 1, check: 0, checkmate: 1, stalemate: 0, illegal: 0 },
      bytes_in: readFileSync(inputs).length,
      bytes_out: readFileSync(output).length,
      seconds: { wall: number, read: number, kernel: number, write: number },
      boards_per_second: number,
      peak_rss_bytes: number,
    });
    expect(JSON.parse(readFileSync(summaryPath, 'utf8'))).toEqual(summary);
    expect(seen.at(-1)).toMatchObject({ boards: 2, bytes: summary.bytes_in });
  });

  it('leaves a stream open, and counts statuses only when they are computed', async () => {
    const output = new PassThrough();
    expect(await run({ inputs: [inputFile(ROOK)], output, columns: ['index'] })).not.toHaveProperty('status');
    expect([String(output.read()), output.writable]).toEqual(['index\n1\n', true]);
  });

  it.each([
    [{ output: undefined }, UsageError, 'usage'],
    [{ colums: 'safe' }, UsageError, 'usage'],
    [{ threads: '2' }, UsageError, 'usage'],
    [{ signal: new AbortController() }, UsageError, 'usage'],
    [{ output: { write() {} } }, UsageError, 'usage'],
    [{ summary: 'folder/' }, UsageError, 'usage'],
    [{ rejects: 'bad.jsonl.gz' }, UsageError, 'usage'],
    [{ output: '-', summary: '-' }, UsageError, 'usage'],
    [{ inputs: [] }, UsageError, 'no-input'],
    [{ inputs: ['no-such-file.fen'] }, UsageError, 'no-input'],
    [{ rules: 'xiangqi' }, InputError, 'wrong-rules'],
    [{ output: 'package.json/out.csv' }, IoError, 'io'],
    [{ signal: AbortSignal.abort() }, AbortError, 'aborted'],
  ])('rejects %o with a typed error', async (options, type, code) => {
    const error = await run({ inputs: [inputFile(ROOK)], output: new PassThrough(), ...options }).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(type);
    expect(error).toBeInstanceOf(AttackmapError);
    expect(error.code).toBe(code);
  });

  it.each(['onProgress', 'onWarning'])('stops, and publishes nothing, when %s throws', async (name) => {
    const folder = scratch({ 'in.fen': `${ROOK}\nbad/8\n` });
    const cause = new Error('mine');
    const callback = () => {
      throw cause;
    };
    const options = { inputs: join(folder, 'in.fen'), output: join(folder, 'out.csv'), [name]: callback };
    await expect(run({ ...options, onError: 'skip' })).rejects.toMatchObject({ code: 'aborted', cause });
    expect(readdirSync(folder)).toEqual(['in.fen']);
  });

  it('stops when an asynchronous callback rejects', async () => {
    const cause = new Error('mine');
    const inputs = inputFile('4k3/8/8/8/8/8/8/4K3');
    const running = run({ inputs, output: new PassThrough(), onWarning: () => Promise.reject(cause) });
    await expect(running).rejects.toMatchObject({ code: 'aborted', cause });
  });

  it('writes an output whose name is as long as a name can be', async () => {
    const folder = scratch();
    const name = `${'é'.repeat(125)}x.csv`;
    await run({ inputs: inputFile(ROOK), output: join(folder, name) });
    expect(readdirSync(folder)).toEqual([name]);
  });

  it('warns of a Parquet field that SQL would take for a result', async () => {
    const warnings: string[] = [];
    const inputs = inputFile(`fen,Status,Moves\n${ROOK},new,e2e4\n`);
    await run({ inputs, output: join(scratch(), 'out.parquet'), onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringContaining('"Status"')]);
  });

  it('writes the summary to standard output, given -', () => {
    const cwd = scratch({ 'in.fen': ROOK });
    const { stdout } = attackmap(['run', 'in.fen', '-o', 'out.csv', '--summary', '-'], { cwd });
    expect(JSON.parse(stdout).boards).toBe(1);
    expect(readdirSync(cwd)).toEqual(['in.fen', 'out.csv']);
  });

  it('has types under which a program for 1.0 compiles, and a misspelt error code does not', () => {
    const source = `import { AttackmapError, analyze, type RunOptions } from '${fileURLToPath(new URL('../../dist/src/index.js', import.meta.url))}';
      export const end = ({ output }: RunOptions) => typeof output === 'string' || output.end();
      [analyze('', { rules: 'chess' })].push(analyze('', { rules: 'xiangqi' }));
      export const right = (error: unknown) => error instanceof AttackmapError && error.code === 'usage';
      export const wrong = (error: unknown) => error instanceof AttackmapError && error.code === 'usgae';`;
    const options = { strict: true, skipLibCheck: true, module: ts.ModuleKind.NodeNext, types: ['node'] };
    const path = join(scratch({ 'user.mts': source }), 'user.mts');
    const program = ts.createProgram([path], options);
    const problems = program.getSemanticDiagnostics(program.getSourceFile(path));
    expect(problems.map(({ messageText }) => messageText)).toEqual([expect.stringContaining('usgae')]);
  });

  it('prints nothing, and leaves the process to go on and to end', () => {
    const cwd = scratch({ 'in.fen': '4k3/8/8/8/8/8/8/4K3\nbad/8\n' });
    const script = `import { run } from '${new URL('../../dist/src/index.js', import.meta.url)}';
      const { signal } = new AbortController();
      const start = (_, n) => run({ inputs: 'in.fen', output: n + '.csv', onError: 'skip', signal });
      await Promise.all(Array.from({ length: 12 }, start));
      await run({ inputs: 'in.fen', output: 'out.csv' }).catch((error) => console.log(error.name));`;
    const result = spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 0, stdout: 'InputError\n', stderr: '' });
  });
});

it('reports a stream that throws from write as an I/O failure', async () => {
  const inputs = join(scratch({ 'in.txt': 'UU\nUQ\n' }), 'in.txt');
  const output = new Writable({
    write() {
      throw new Error('no room');
    },
  });
  await expect(run({ inputs, output })).rejects.toMatchObject({
    code: 'io',
    message: expect.stringContaining('no room'),
  });
});
