// ZIP archives, and text in other encodings than UTF-8.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { asLines, asZstd, fens, listing } from '../support/jobs.js';
import { attackmap, runToMemory, scratch } from '../support/product.js';
import { failureOf, linesOf, rowsOf } from '../support/rows.js';
import { zipOf } from '../support/zip.js';

const [first, second, third] = fens(3);

describe('a ZIP archive', () => {
  const entries = {
    'z.fen': first,
    'b/c.fen.gz': gzipSync(second),
    'a.png': 'x',
    '__MACOSX/._z.fen': 'x',
    'empty.fen': '',
  };
  const rowsIn = async (folder, input, options) => {
    const { text } = await runToMemory({ inputs: join(folder, input), columns: 'file,board', ...options });
    return linesOf(text.replaceAll(`${folder}/`, '')).slice(1);
  };
  const rows = [`in/x.zip/b/c.fen.gz,${second}`, `in/x.zip/z.fen,${first}`];

  it.each([true, false])('gives each entry that a folder would, in order (deflated: %s)', async (isDeflated) => {
    const cwd = scratch({ 'in/x.zip': zipOf(entries, isDeflated) });
    for (const input of ['in/x.zip', 'in', 'in/*']) expect(await rowsIn(cwd, input)).toEqual(rows);
    const shards = await Promise.all(['0/2', '1/2'].map((shard) => rowsIn(cwd, 'in', { shard })));
    expect(shards.flat()).toEqual(rows);
    expect(await rowsIn(cwd, 'in', { exclude: ['b'] })).toEqual(rows.slice(1));
    expect(attackmap(['run', 'in', '-o', 'out/', '--resume'], { cwd }).status).toBe(0);
    expect(listing(join(cwd, 'out'))).toEqual(expect.arrayContaining(['x.zip/b/c.csv', 'x.zip/z.csv']));
  });

  it('is left out of a folder that has other inputs, with a warning', async () => {
    const inputs = scratch({ 'x.zip': zipOf(entries), 'a.fen': third });
    expect(await runToMemory({ inputs, columns: 'board' })).toMatchObject({
      text: `board\n${third}\n`,
      warnings: [expect.stringContaining('x.zip')],
    });
  });

  const sound = zipOf({ 'a.fen': asLines(fens(50)) }, false);
  const sizeAt = sound.indexOf('PK\x01\x02') + 20;
  it.each([
    ['listed as empty', Buffer.from(sound).fill(0, sizeAt, sizeAt + 8), 'corrupt-archive'],
    ['cut off', sound.subarray(0, 900), 'corrupt-archive'],
    ['followed by the start of another', Buffer.concat([sound, sound.subarray(0, 900)]), 'corrupt-archive'],
    ['changed', Buffer.from(sound.toString('latin1').replace(' w ', ' b '), 'latin1'), 'corrupt-archive'],
    ['leading out of its folder', zipOf({ '../a.fen': first }), 'corrupt-archive'],
    ['without boards', zipOf({ 'a.png': 'x' }), 'not-boards'],
  ])('is refused when %s', async (_, bytes, code) => {
    await expect(runToMemory({ inputs: scratch({ 'x.zip': bytes }) })).rejects.toMatchObject({ code });
  });

  it('keeps a name that is UTF-8 without saying so', async () => {
    const cwd = scratch({ 'x.zip': zipOf({ 'été/象棋.fen': first }, true, 0) });
    expect(await rowsIn(cwd, 'x.zip')).toEqual([`x.zip/été/象棋.fen,${first}`]);
  });

  it.each(['./', '/', './/./', '.\\', 'C:/'])('may have %s before its names', async (root) => {
    const cwd = scratch({ 'x.zip': zipOf({ [root]: '', [`${root}b/c.fen`]: first, [`${root}.d.fen`]: second }) });
    expect(await rowsIn(cwd, 'x.zip')).toEqual([`x.zip/b/c.fen,${first}`]);
  });

  it.each(['\0'.repeat(10_000), '\r\n'])('may be padded (%#)', async (padding) => {
    const cwd = scratch({ 'x.zip': Buffer.concat([zipOf({ 'a.fen': first }), Buffer.from(padding)]) });
    expect(await rowsIn(cwd, 'x.zip')).toEqual([`x.zip/a.fen,${first}`]);
  });

  it('is told by its first bytes as well as its name', async () => {
    expect((await runToMemory({ inputs: scratch({ 'x.zip': first }) })).summary.boards).toBe(1);
  });
});

describeCorpus('the ZIP archives of games', () => {
  it.each([
    ['dot-names', 2],
    ['root-entry', 1],
    ['padded', 1],
    ['with-readme', 1],
  ])('%s.zip gives %i', async (name, games) => {
    const { text } = await runToMemory({ inputs: corpusPath(`games/forms/${name}.zip`), plies: 0, columns: 'move' });
    expect(text).toBe(`move\n${'e2e4\n'.repeat(games)}`);
  });
});

describe('--encoding', () => {
  const table = (name) => Buffer.concat([Buffer.from(`fen,name\n${first},`), Buffer.from(name)]);
  it.each([
    ['gbk', table([0xc5, 0xda, 0xb1, 0x7c]), '炮眧'],
    ['big5', gzipSync(table([0xb3, 0x5c])), '許'],
    ['latin1', asZstd(table([0xe9])), 'é'],
    ['gbk', Buffer.concat([Buffer.from('\ufeff'), table('炮')]), '炮'],
    ['UTF8', table('炮'), '炮'],
  ])('%s decodes the input, unless a byte order mark says otherwise', async (encoding, bytes, name) => {
    expect(await rowsOf(bytes, { encoding, columns: 'name' })).toEqual([{ name }]);
  });

  it('refuses a name that it does not know', async () => {
    expect(await failureOf(first, { encoding: 'klingon' })).toMatchObject({ code: 'usage' });
  });
});
