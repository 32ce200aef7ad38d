import { once } from 'node:events';
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { rows, run } from '../../dist/src/index.js';
import { collect, cycle, FENS, failureOf, slowly } from '../support/library.js';
import { runToMemory, scratch } from '../support/product.js';
import { inputFile } from '../support/rows.js';
import { MATE, ROOK } from '../support/samples.js';
import { zstdFrame } from '../support/zstd.js';

describe('data', () => {
  const text = `fen,note\n${ROOK},😀é\n${MATE},棋\n`;
  const bytes = Buffer.from(text);

  it.each([
    ['a view into a buffer', () => new DataView(Uint8Array.from([1, ...bytes, 1]).buffer, 1, bytes.length)],
    ['an ArrayBuffer', () => Uint8Array.from(bytes).buffer],
    ['a Blob', () => new Blob([text])],
    ['a web stream', () => new Response(text).body],
    ['a Node stream', () => createReadStream(inputFile(text), { highWaterMark: 3 })],
    ['text in halves of characters', () => Readable.from(text.split(''))],
    ['UTF-16', () => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['gzip', () => slowly([gzipSync(text)])],
    ['zstd', () => zstdFrame(text)],
  ])('can be %s', async (_, make) => {
    const expected = await runToMemory({ inputs: inputFile(text) });
    expect((await runToMemory({ data: make() })).text).toBe(expected.text);
  });

  it('reports a stream that fails before it is read', async () => {
    const running = run({ data: createReadStream('no-such-file'), output: join(scratch(), 'out.csv') });
    await expect(running).rejects.toMatchObject({ code: 'io', cause: { code: 'ENOENT' } });
  });

  it('leaves a server able to reply, when the rest of an upload is of no use', async () => {
    const server = createServer(async (request, response) => {
      const { message } = await failureOf({ data: request });
      await once(request, 'end');
      response.end(message);
    });
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const body = `${ROOK}\n8/8 w\n${`${ROOK}\n`.repeat(400_000)}`;
    const reply = await fetch(`http://127.0.0.1:${server.address().port}`, { method: 'POST', body });
    expect(await reply.text()).toMatch(/^<data>:2: /);
  });

  it.each([{ colums: 'safe' }, { shard: '0/2' }, { rejects: 'no/such/folder' }, { signal: AbortSignal.abort() }])(
    'is closed when the run ends before reading it (%#)',
    async (options) => {
      const sources = [new PassThrough(), new PassThrough(), new PassThrough()];
      await expect(collect({ data: sources[0], ...options })).rejects.toThrow();
      await expect(collect({ boards: sources[1], ...options })).rejects.toThrow();
      await expect(runToMemory({ data: sources[2], ...options })).rejects.toThrow();
      expect(sources.map(({ destroyed }) => destroyed)).toEqual([true, true, true]);
    },
  );

  it('is refused while something else reads it', async () => {
    const data = new Response(text).body;
    data.getReader();
    expect(await failureOf({ data })).toMatchObject({ code: 'usage', message: expect.stringContaining('locked') });
  });

  it('names an output in a folder', async () => {
    const output = `${scratch()}/`;
    await run({ data: text, output });
    expect(readdirSync(output)).toEqual(['data.csv']);
  });
});

describe('boards', () => {
  it('has one record in each element, whatever that holds', async () => {
    const boards = ['UU\nUP', '', 'QU\r\n\r\nUU', '# "U"\\', 'UUU/UKU', 'U'];
    const found = await collect({ boards, onError: 'keep', columns: 'index,safe' });
    expect(found.map(({ index }) => index)).toEqual([1, 2, 3, 4, 5, 6]);
    expect([0, 1, 3, 4, 5].map((at) => found[at].safe ?? found[at].error)).toEqual([
      2,
      'empty-board',
      'unknown-letter',
      5,
      1,
    ]);
  });

  it('can be games', async () => {
    const found = await collect({
      boards: new Set(['炮二平五 马８进７', 'h2e2']),
      columns: 'index,move',
      plies: '0-1',
    });
    expect(found.map(({ index, move }) => `${index} ${move}`)).toEqual(['1 h2e2', '1 h9g7', '2 h2e2', '2 null']);
  });

  it('names the variant of a game that it cannot play', async () => {
    const { message } = await failureOf({ boards: ['e4', '[Variant "Atomic"]\n\n1. e4 *'] });
    expect(message).toMatch(/^<boards>:2: the variant is "Atomic",/);
  });

  it('can be the lines of readline, which does not wait to be read', async () => {
    const found = await collect({ boards: createInterface(Readable.from([FENS.join('\n')])) });
    expect(found.map(({ board }) => board)).toEqual(FENS);
  });

  it('can be written by run', async () => {
    const expected = await runToMemory({ data: FENS.join('\n') });
    expect((await runToMemory({ boards: slowly(FENS) })).text).toBe(expected.text);
    const output = join(scratch(), 'out.npy');
    await run({ boards: ['UUU/UQU'], output });
    expect(readFileSync(output, 'latin1')).toContain('(1, 1, 2, 3)');
  });

  it('can fill many pages, for workers to solve', async () => {
    const boards = Array.from(cycle(60_000), (fen) => `${fen} ;棋😀`);
    const columns = 'index,board,comment';
    const expected = await runToMemory({ data: boards.join('\n'), columns });
    const { bytes } = await runToMemory({ boards, columns, threads: 2 }, { onlyWorkers: true });
    expect(bytes.equals(expected.bytes)).toBe(true);
  });

  it('gives the row of a board before it has the next', async () => {
    const boards = new PassThrough({ objectMode: true });
    const answers = rows({ boards });
    for (const board of FENS.slice(0, 3)) {
      boards.write(board);
      expect((await answers.next()).value.board).toBe(board);
    }
    boards.end();
    expect((await answers.next()).done).toBe(true);
  });

  it.each([
    ['a bad board', '8/8/8 w', 'InputError', 'rank-count'],
    ['a huge one', 'p'.repeat(17 << 20), 'InputError', 'record-too-large'],
    ['a number', 5, 'UsageError', 'usage'],
  ])('names %s by its place, after the rows before it', async (_, bad, name, code) => {
    const { found, ...error } = await failureOf({ boards: [...cycle(9000), bad, ROOK], columns: 'safe' });
    expect(error).toMatchObject({ name, code, message: expect.stringMatching(/^<boards>:9001: /) });
    expect(found).toHaveLength(9000);
  });

  it.each(['boards', 'data'])('passes on what %s throws', async (source) => {
    const cause = new Error('mine');
    async function* failing() {
      yield ROOK;
      throw cause;
    }
    expect(await failureOf({ [source]: failing() })).toMatchObject({ code: 'io', cause });
  });
});
