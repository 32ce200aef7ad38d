// Apps that are built on the installed package. scripts/check-install.sh runs this, and names the project in ATTACKMAP_PROJECT.

import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import ts from 'typescript';
import * as vite from 'vite';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { analyze, rows } from '../../dist/src/index.js';
import { browser, describeInChromium } from '../support/browser.js';
import { generated, scratch } from '../support/product.js';
import { DATASETS, MATE, ROOK } from '../support/samples.js';
import { zipOf } from '../support/zip.js';

const project = process.env.ATTACKMAP_PROJECT as string;
const MAX_GZIPPED_BYTES = 150_000;

beforeAll(() => cpSync('test/package/apps', project, { recursive: true }));

it.each([
  ['page.ts', { lib: ['es2022', 'dom'], types: [], module: 'esnext', moduleResolution: 'bundler' }],
  ['server.ts', { lib: ['es2022'], types: ['node'], typeRoots: [resolve('node_modules/@types')], module: 'nodenext' }],
])('compiles %s under strict TypeScript', (name, given) => {
  const strict = { target: 'es2022', strict: true, noUncheckedIndexedAccess: true, skipLibCheck: false };
  const { options } = ts.convertCompilerOptionsFromJson({ ...strict, ...given }, project);
  const problems = ts.getPreEmitDiagnostics(ts.createProgram([join(project, name)], options));
  expect(problems.map(({ file, messageText }) => [file?.fileName, messageText])).toEqual([]);
});

describe.each(['esm', 'cjs'] as const)('an esbuild bundle for Node, as %s', (format) => {
  it('works far from the package, on one thread', async () => {
    // Enough for a run to want its workers.
    const boards = generated({ rules: 'chess', count: 1000 });
    const copies = 160;
    const fens = boards.repeat(copies);
    const cwd = scratch({ 'in.fen': fens, 'in.zip': zipOf({ 'a.fen': fens }) });
    const outfile = join(cwd, format === 'esm' ? 'app.mjs' : 'app.cjs');
    const entryPoints = [join(project, 'server.ts')];
    const { warnings } = await esbuild.build({ entryPoints, outfile, format, bundle: true, platform: 'node' });
    const { stdout, stderr } = spawnSync(process.execPath, [outfile], { cwd, encoding: 'utf8' });
    expect([warnings, stderr]).toEqual([[], 'safe\n']);
    const sum = boards
      .trimEnd()
      .split('\n')
      .reduce((total, fen) => total + copies * analyze(fen).safe, 0);
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(JSON.parse(stdout)).toEqual({ version, threads: 1, status: 'checkmate', sums: Array(7).fill(sum) });
  });
});

/** Resolves to the folder that Vite writes, which it must do without a warning. */
async function buildWithVite(script: string): Promise<string> {
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const customLogger = { ...vite.createLogger('silent'), warn, warnOnce: warn };
  const outDir = scratch();
  const html = `<!doctype html><link rel="icon" href="data:,"><script type="module" src="/${script}"></script>`;
  writeFileSync(join(project, 'index.html'), html);
  await vite.build({ root: project, configFile: false, customLogger, build: { outDir, emptyOutDir: true } });
  expect(warnings).toEqual([]);
  return outDir;
}

it('adds under 150 kB, gzipped, to a page that uses analyze', async () => {
  writeFileSync(join(project, 'small.js'), "import { analyze } from 'attackmap'; console.log(analyze(location.hash));");
  const assets = join(await buildWithVite('small.js'), 'assets');
  const byVite = Buffer.concat(readdirSync(assets).map((name) => readFileSync(join(assets, name))));
  const options = { entryPoints: [join(project, 'small.js')], bundle: true, minify: true, write: false };
  const byEsbuild = (await esbuild.build(options)).outputFiles[0].contents;
  for (const bundle of [byVite, byEsbuild]) expect(gzipSync(bundle).length).toBeLessThan(MAX_GZIPPED_BYTES);
});

async function inNode(options): Promise<string> {
  const found = [];
  try {
    for await (const row of rows(options)) found.push(row);
  } catch (error) {
    found.push(`${error.code}: ${error.message}`);
  }
  return JSON.stringify(found);
}

describeInChromium('a Vite build', () => {
  it('gives what Node gives, on the main thread and with no set-up', async () => {
    const outDir = await buildWithVite('page.ts');
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const consoleOutput = [];
    page
      .on('console', (message) => consoleOutput.push(message.text()))
      .on('pageerror', (error) => consoleOutput.push(error));
    await page.route('**/*', (route) => route.fulfill({ path: join(outDir, new URL(route.request().url()).pathname) }));
    await page.goto('http://localhost/index.html');
    await page.waitForFunction(() => globalThis.answers);
    expect(JSON.parse(await page.evaluate(() => globalThis.answers))).toMatchObject({
      safe: 4,
      played: { status: 'checkmate', legalMoves: [] },
      ply: 4,
      checkers: ['h4'],
      misspelt: 'usage',
      run: 'usage',
    });

    const inPage = (options, bytes?, as?) =>
      page.evaluate((args) => globalThis.ask(...args), [options, bytes?.toString('base64'), as]);
    const games = readFileSync('data/chess-games.pgn');
    const cases = [
      ...DATASETS.map(({ head, parts, tail }) => [
        { onError: 'keep' },
        Buffer.from(head + parts.map(({ text }) => text).join('') + tail),
      ]),
      [{ where: 'count(attackers(f7)) > 3 and ply > 4', add: 'near=around(kings)', unique: true, limit: 50 }, games],
      [{ sample: 0.002, columns: 'index,White,key,move_san' }, Buffer.concat(Array(40).fill(games)), 'stream'],
      [{ plies: 'last' }, readFileSync('data/xiangqi-games.pgn'), 'blob'],
      [{}, Buffer.from(`\ufefffen,名\n${ROOK},é\n`, 'utf16le')],
      [
        { columns: 'Red,move' },
        Buffer.from('[Red "\xba\xfa\xc8\xd9\xbb\xaa"]\n\n1. \xc5\xda\xb6\xfe\xc6\xbd\xce\xe5 *\n', 'latin1'),
      ],
      [{ boards: [ROOK, MATE, '8/8'] }],
      [{ data: '1. e4 e4 *' }],
      [{ data: ROOK, where: 'saef > 1' }],
      [{ data: 'Dear reader' }],
    ];
    for (const [options, data, as] of cases) {
      const expected = await inNode({ data, ...options });
      expect(expected).not.toBe('[]');
      expect(await inPage(options, data, as)).toBe(expected);
    }
    expect(await inPage({}, gzipSync(ROOK))).toMatch(/not-boards: <data>: an archive .*DecompressionStream/);
    for (const options of [{ inputs: 'a.fen' }, { data: ROOK, rejects: 'bad.jsonl' }, { data: ROOK, shard: '0/2' }])
      expect(await inPage(options)).toMatch(/^\["usage: .*Node/);
    expect(consoleOutput).toEqual([]);
  });
});
