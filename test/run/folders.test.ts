// Which files of a folder, a glob or a ZIP file are read, and what is said of the others.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseCommandLine } from '../../dist/src/cli/parse.js';
import { listing, runInProcess, textOf } from '../support/jobs.js';
import { runToMemory, scratch } from '../support/product.js';
import { linesOf, parseJsonLines } from '../support/rows.js';
import { ROOK } from '../support/samples.js';
import { zipOf } from '../support/zip.js';

const GAME = '[Event "x"]\n[Result "*"]\n\n1. e4 *\n';
const TABLE = `fen,Rating\n${ROOK},1500\n`;
const NOTES = { 'empty.csv': '', 'meta.json': '{"games": 1}', 'readme.txt': 'Games of the week\nsee our site\n' };

/** Runs into a folder, and returns each line of the log as its file, outcome and code. */
async function logOf(files, inputs = ['.'], options = {}) {
  const [folder, out] = [scratch(files), scratch()];
  const paths = { inputs: inputs.map((input) => join(folder, input)), output: out, log: join(out, 'log') };
  const { warnings } = await runInProcess({ ...paths, ...options });
  const lines = parseJsonLines(textOf(out, 'log').replaceAll(`${folder}/`, ''));
  return { log: lines.map(({ file, outcome, code }) => `${file} ${outcome} ${code}`), warnings };
}

describe('games beside other files', () => {
  it('give way to boards, and are listed in the log even by a quiet run', async () => {
    const files = { 'a.pgn': GAME, 'b.csv': TABLE, 'c.zip': zipOf({ 'c.pgn': GAME }), 'd/e.pgn.gz': gzipSync(GAME) };
    expect((await logOf(files, ['.'], { quiet: true })).log).toEqual([
      'b.csv done null',
      ...['a.pgn', 'c.zip', 'd/e.pgn.gz'].map((name) => `${name} skipped left-out`),
    ]);
    expect(await logOf({ 'x.zip': zipOf({ 'a.pgn': GAME, 'b.csv': TABLE }) })).toEqual({
      log: ['x.zip/b.csv done null', 'x.zip/a.pgn skipped left-out'],
      warnings: [expect.stringMatching(/x\.zip\/a\.pgn.*--exclude/)],
    });
  });

  it('are not called left out when another input brings them in', async () => {
    expect(await logOf({ 'a.pgn': GAME, 'b.csv': TABLE }, ['.', '*.pgn'])).toEqual({
      log: ['b.csv done null', 'a.pgn done null'],
      warnings: [],
    });
  });

  it.each([{}, { plies: 'last' }, { rules: 'chess' }, { side: 'Event' }, { onError: 'skip' }])(
    'do not give way to files without boards, under %j',
    async (options) => {
      const files = { ...NOTES, 'games.pgn': GAME };
      const logUnder = (path) => [
        `${path}games.pgn done null`,
        ...Object.keys(NOTES).map((name) => `${path}${name} skipped not-boards`),
      ];
      expect((await logOf(files, ['.'], options)).log).toEqual(logUnder(''));
      expect((await logOf({ 'x.zip': zipOf(files) }, ['x.zip'], options)).log).toEqual(logUnder('x.zip/'));
    },
  );

  it('do not hide a file that cannot be read', async () => {
    const files = { 'a.pgn': GAME, 'b.csv.gz': gzipSync(TABLE).subarray(0, 30) };
    await expect(logOf(files)).rejects.toMatchObject({ code: 'corrupt-archive' });
  });

  it('are read too by the cron line of docs/guides/nightly.md', async () => {
    const files = { 'a.pgn': GAME, 'b.csv': TABLE, 'c/d.pgn.gz': gzipSync(GAME), 'e.zip': zipOf({ 'f.pgn': GAME }) };
    const data = scratch(
      Object.fromEntries(Object.entries({ ...NOTES, ...files }).map(([name, text]) => [`in/${name}`, text])),
    );
    const [, line] = /^15 2 \* \* \* +attackmap (.*)/m.exec(
      fs.readFileSync(new URL('../../docs/guides/nightly.md', import.meta.url), 'utf8'),
    );
    const { command, args } = await parseCommandLine(line.replaceAll("'", '').replaceAll('/data', data).split(' '));
    await command.handle(args, new AbortController().signal);
    const outputs = listing(join(data, 'out')).filter((name) => name.endsWith('.csv'));
    expect(outputs).toEqual(['a.csv', 'b.csv', 'c/d.csv', 'e.zip/f.csv', 'empty.csv']);
  });
});

it.each([{ columns: 'Rating' }, { where: 'Rating > 1' }, { types: 'Rating:int' }])(
  'names the input that %j does not fit',
  async (options) => {
    await expect(logOf({ 'a.csv': TABLE, 'b.csv': `fen\n${ROOK}\n` }, ['.'], options)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(/^\S*b\.csv: --.*Rating/),
    });
  },
);

describe('on another system', () => {
  const names = ['a/1.fen', 'a/2.fen', 'b/3.fen', 'c/4.fen'];
  const filesRead = async (input, options) => {
    const folder = scratch(Object.fromEntries(names.map((name) => [name, ROOK])));
    const { text } = await runToMemory({ inputs: folder + input, columns: 'file', ...options });
    return linesOf(text.replaceAll(`${folder}/`, '')).slice(1);
  };

  it.each(['', '/*/*.fen'])('inode numbers past 2^53 tell the files of "%s" apart', async (input) => {
    const { statSync } = fs;
    const inodes = new Map();
    const spy = vi.spyOn(fs, 'statSync').mockImplementation((path, options) => {
      const stats = statSync(path, options);
      if (!stats) return stats;
      if (!inodes.has(String(stats.ino))) inodes.set(String(stats.ino), 2n ** 62n + BigInt(inodes.size));
      const ino = inodes.get(String(stats.ino));
      return Object.assign(stats, { ino: options?.bigint ? ino : Number(ino) });
    });
    syncBuiltinESMExports();
    onTestFinished(() => {
      spy.mockRestore();
      syncBuiltinESMExports();
    });
    expect(await filesRead(input)).toEqual(names);
    expect(inodes.size).toBeGreaterThan(names.length);
  });

  it("a glob may have Windows's backslashes", async () => {
    // The glob library must be loaded as it is on this system.
    await filesRead('/*/*.fen');
    const platform = Object.getOwnPropertyDescriptor(process, 'platform');
    Object.defineProperty(process, 'platform', { value: 'win32' });
    onTestFinished(() => void Object.defineProperty(process, 'platform', platform));
    expect(await filesRead('\\a\\*.fen')).toEqual(names.slice(0, 2));
    expect(await filesRead('\\**\\*.fen', { exclude: 'a\\*.fen' })).toEqual(names.slice(2));
  });
});
