// The report and the SVG, as Chromium shows them.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { show } from '../../dist/src/commands/show/show.js';
import { referenceChessCover } from '../reference/index.js';
import { browser, describeInChromium } from '../support/browser.js';
import { attackmap, generated, runToMemory, scratch } from '../support/product.js';

const HOSTILE_NAME = `<img src=x onerror=alert(1)>&amp;"'${'w'.repeat(120)}.fen`;
const HOSTILE_TEXT = '</pre></text><script>alert(1)</script><img src="x.png">]]>&lt;';

/** The tests share one tab, since each new one starts a process. */
let page: Page;
const events = [];

/** Opens a file on a phone's screen, and checks that it fits and that it asks for nothing else. */
async function open(path, colorScheme = 'light') {
  events.length = 0;
  await page.emulateMedia({ colorScheme });
  await page.goto(pathToFileURL(path).href);
  const width = await page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
    return document.documentElement.scrollWidth;
  });
  expect(events).toEqual([pathToFileURL(path).href]);
  expect(width).toBeLessThanOrEqual(360);
  expect(await page.locator('script, img, parsererror').count()).toBe(0);
  expect(await page.content()).not.toMatch(/\b(?:NaN|undefined|Infinity)\b/);
}

/** Runs the library in a folder that holds `files`, and opens its report. */
async function report(files, options, colorScheme = 'light') {
  const [cwd, home] = [scratch(files), process.cwd()];
  process.chdir(cwd);
  onTestFinished(() => process.chdir(home));
  await runToMemory({ ...options, report: 'report.html' });
  await open(join(cwd, 'report.html'), colorScheme);
}

const toNumber = (text) => Number(text.replaceAll(',', ''));
const texts = (selector) => page.locator(selector).allTextContents();

/** A table as an object, from the first cell of each row to the count in another. */
async function tally(selector, column) {
  const rows = await page.$$eval(`${selector} tbody tr`, (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
  return Object.fromEntries(rows.map((cells) => [cells[0], toNumber(cells[column])]).filter(([, count]) => count));
}

function frequencies(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** The count in each square's tooltip, for each map, by mask bit as told by where the square is drawn. */
async function heatMaps() {
  const maps = await page.$$eval('figure svg', (all) =>
    all.map((svg) =>
      [...svg.querySelectorAll('.square')].map((square) => {
        const { x, y } = square.querySelector('.heat').getBBox();
        return { x, y, title: square.querySelector('title').textContent };
      }),
    ),
  );
  const countOf = ({ title }) => toNumber(/: ([\d,]+) /.exec(title)[1]);
  return maps.map((squares) => squares.sort((a, b) => b.y - a.y || a.x - b.x).map(countOf));
}

const heatOf = (masks, area) =>
  Array.from({ length: area }, (_, bit) => masks.filter((mask) => (mask >> BigInt(bit)) & 1n).length);

describeInChromium('in Chromium', () => {
  beforeAll(async () => {
    page = await browser.newPage({ viewport: { width: 360, height: 700 }, offline: true });
    page.on('request', (request) => request.url().startsWith('data:') || events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
  });

  it.each([
    { rules: 'chess', area: 64, columns: 'safe,status,white_attacks,black_attacks' },
    { rules: 'xiangqi', area: 90, columns: 'safe,status,white_attacks,black_attacks' },
    { rules: 'chesscover', size: '7x5', area: 35, columns: 'safe,index,attacks' },
  ])('has the numbers of the CSV for $rules, on one thread or three', async ({ rules, size, area, columns }) => {
    const cwd = scratch({ 'in.txt': generated({ rules, size, count: 3000 }) });
    const inputs = join(cwd, 'in.txt');
    const { text } = await runToMemory({ inputs, columns });
    const rows = text
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    const options = { inputs, columns: 'index', where: 'index<10', report: join(cwd, 'report.html') };
    const reportOn = async (threads) => {
      await runToMemory({ ...options, threads }, { chunkBytes: 8192, onlyWorkers: threads > 1 });
      return readFileSync(options.report, 'utf8').replace(/Boards a second.*|<section id="timings"[\s\S]*/g, '');
    };
    expect(await reportOn(1)).toBe(await reportOn(3));
    await open(options.report);
    const maps = rules === 'chesscover' ? [2] : [2, 3];
    const masksIn = (column) => rows.map((row) => BigInt(row[column]));
    expect(await heatMaps()).toEqual(maps.map((column) => heatOf(masksIn(column), area)));
    const spread = frequencies(rows.map(([safe]) => safe));
    expect(await texts('.numbers th')).toEqual(['safe', 'Boards', 'Share']);
    expect(await tally('.numbers', 1)).toEqual(spread);
    const heights = await page.$$eval('.histogram i', (bars) => bars.map((bar) => Number.parseFloat(bar.style.height)));
    const tallest = Math.max(...Object.values(spread));
    expect(heights).toEqual(Object.values(spread).map((count) => expect.closeTo((100 * count) / tallest, 1)));
    const statuses = rules === 'chesscover' ? [] : rows.map(([, status]) => status);
    expect(await tally('#status', 2)).toEqual(frequencies(statuses));
    expect((await texts('.figures dd')).slice(0, 3)).toEqual(['3,000', '9', '0']);
  });

  it('does not call the games of PGN output rows', async () => {
    await report(
      { 'a.pgn': '1. e4 f5 2. Qh5+ g6 3. Qxg6+ *\n\n1. d4 *\n' },
      { inputs: 'a.pgn', to: 'pgn', where: 'checkers' },
    );
    expect((await texts('.figures .card')).slice(0, 3)).toEqual(['Games read2', 'Positions8', 'Written1']);
  });

  it('says how many boards were resampled', async () => {
    const large = ['UUUU', 'UQUU', 'UUUU', 'UUUK'];
    await report({ 'a.txt': `${large.join('/')}\nUU/RU\n` }, { inputs: 'a.txt' });
    // The small board's a2 and b1 each cover four squares of the map.
    const resampled = [0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0];
    const expected = referenceChessCover(large).counts.map((count, bit) => Math.sign(count) + resampled[bit]);
    expect(await heatMaps()).toEqual([expected]);
    expect(await page.textContent('main')).toContain('1 board of another size was resampled');
  });

  it('puts the safe counts of large boards in ranges', async () => {
    await report({ 'a.txt': `${'U'.repeat(100)}\n`.repeat(100) }, { inputs: 'a.txt' });
    expect(await tally('.numbers', 1)).toEqual({ '9,984–10,047': 1 });
  });

  it('has a section for each rule set, and a status only for positions', async () => {
    const counts = { chess: 30, xiangqi: 20, chesscover: 10 };
    const files = Object.entries(counts).map(([rules, count]) => [`in/${rules}.txt`, generated({ rules, count })]);
    await report(Object.fromEntries(files), { inputs: 'in', output: 'out/' });
    expect((await texts('h2')).slice(0, 3)).toEqual(['Chess', 'Xiangqi', 'ChessCover, 10×10 map']);
    expect(Object.values(await tally('#status', 2)).reduce((sum, count) => sum + count)).toBe(50);
  });

  it('handles no boards, in the dark', async () => {
    await report({ 'a.fen': '' }, { inputs: 'a.fen' }, 'dark');
    expect(await page.textContent('h1')).toBe('No boards');
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(20, 21, 23)');
  });

  it('stays small for thousands of inputs', async () => {
    const files = Array.from({ length: 2000 }, (_, index) => [`in/${index}.txt`, 'UU/UQ\n']);
    await report(Object.fromEntries(files), { inputs: 'in' });
    expect(await page.textContent('header summary')).toBe('From 2,000 inputs');
    expect((await page.content()).length).toBeLessThan(100_000);
  });

  it('draws the first boards of each flaw, and of those refused', async () => {
    const [kingless, stale] = ['8/8/8/8/8/8/8/R7 w - -', '4k3/8/8/8/8/8/8/4K3 b K -'];
    const files = {
      [`in/${HOSTILE_NAME}`]: [kingless, stale, ...Array(4).fill(kingless)].join('\n'),
      'in/x.fen': '4k4/9/9/9/9/9/9/9/9/4K4 w',
      'in/y.fen': 'position startpos moves f2f3 e7e5 g2g4 d8h4',
    };
    const cwd = scratch(files);
    const flags = '-o out/ --plies all --reject-if checkers --on-error skip --report report.html -q'.split(' ');
    expect(attackmap(['run', 'in', ...flags], { cwd })).toMatchObject({ status: 0, stderr: '' });
    await open(join(cwd, 'report.html'));
    expect((await texts('#flaws h3 > *')).join()).toBe(
      'kings,5 boards,opposite-check,1 board,castling,1 board,refused,1 board',
    );
    expect(await texts('#flaws figcaption')).toEqual([
      ...[1, 3, 4].map((line) => `in/${HOSTILE_NAME}:${line}, record ${line}${kingless}`),
      'in/x.fen:1, record 14k4/9/9/9/9/9/9/9/9/4K4 w - -',
      `in/${HOSTILE_NAME}:2, record 2${stale}`,
      'in/y.fen:1, record 1, ply 4rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq -',
    ]);
    const pieces = await page.$$eval('#flaws svg', (all) =>
      all.map((svg) => svg.querySelectorAll(':scope > g[transform]').length),
    );
    expect(pieces).toEqual([1, 1, 1, 2, 2, 32]);
  });

  it('gives refused positions as a share of the positions, and bad games of the games', async () => {
    const files = { 'a.pgn': '1. e4 f5 2. Qh5+ g6 3. Qxg6+ hxg6 *\n\n1. d4 d5 *\n\n1. e4 e4 *\n\n1. c4 *\n' };
    await report(files, { inputs: 'a.pgn', from: 'pgn', rejectIf: 'checkers', onError: 'skip' });
    expect((await texts('#bad-records > .note')).join()).toContain(
      '1 of 4 records (25.0%) could not be read. 2 of 12 positions (16.7%) were refused.',
    );
    expect(await texts('.numbers th')).toEqual(['safe', 'Boards', 'Share']);
  });

  it('shows the bad move of a long game', async () => {
    const game = `[Event "a"]\n\n${'Nf3 Nf6 Ng1 Ng8\n'.repeat(40)}e4 e5 Ke3 d5\n${'a3 a6\n'.repeat(40)}*\n\n`;
    await report({ 'a.pgn': `[Event "b"]\n\n1. e4 *\n\n${game}` }, { inputs: 'a.pgn', onError: 'skip' });
    expect(await texts('.cause pre')).toEqual([expect.stringMatching(/^… N.*\ne4 e5 Ke3 d5\na3/s)]);
  });

  it('names a refused ChessCover board that is too large to draw', async () => {
    const boards = [15, 16].map((side) => Array(side).fill('Q'.padEnd(side, 'u')).join('/')).join('\n');
    await report({ 'a.txt': `${boards}\nU\n` }, { inputs: 'a.txt', rejectIf: 'index < 3', onError: 'skip' });
    expect([await page.locator('#flaws figure').count(), await page.locator('#flaws svg').count()]).toEqual([2, 1]);
  });

  it('keeps file names and record text as text', async () => {
    const bad = [`${HOSTILE_TEXT}\x01`, ...Array(4).fill(`8/8/8 w ${'x'.repeat(500)}`)];
    const files = { [HOSTILE_NAME]: `${generated({ rules: 'chess', count: 10 })}${bad.join('\n')}\n` };
    await report(files, { inputs: HOSTILE_NAME, onError: 'skip' });
    expect(await texts('header code')).toEqual([HOSTILE_NAME]);
    expect(await texts('.cause h3 > *')).toEqual(['rank-count', '4 records', 'unknown-letter', '1 record']);
    expect(await texts('.cause li code')).toEqual([12, 13, 14, 11].map((line) => `${HOSTILE_NAME}:${line}`));
    expect((await texts('.cause pre')).at(-1)).toBe(HOSTILE_TEXT);
  });

  it.each(['6rk/5Npp/8/8/8/8/8/6K1 b - -', '2N4R1/4k4/4n3b/p7p/5P3/9/P4C2P/4B2c1/1r2A4/2BK1A3 b - -'])(
    'keeps file names and comments as text in the SVG of %s',
    async (fen) => {
      const cwd = scratch({ [HOSTILE_NAME]: `${fen} ${HOSTILE_TEXT}\x01\uffff` });
      expect(attackmap(['show', HOSTILE_NAME, '--svg', 'a.svg'], { cwd }).status).toBe(0);
      await open(join(cwd, 'a.svg'));
      const squeezed = (text) => text.replace(/\s/g, '');
      const shown = squeezed((await texts('text')).join(''));
      expect(shown).toContain(squeezed(HOSTILE_NAME.slice(0, 100)));
      expect(shown).toContain(squeezed(HOSTILE_TEXT));
      const edges = await page.$$eval('text', (all) => all.map((text) => text.getBoundingClientRect().right));
      expect(Math.max(...edges)).toBeLessThan(360);
    },
  );

  it('decodes the pixels of a large board', async () => {
    const cwd = scratch({ 'a.txt': generated({ rules: 'chesscover', count: 1, size: '100x40' }) });
    const [source] = /data:[^"]+/.exec(await show([join(cwd, 'a.txt')], { svg: '-' }, new AbortController().signal));
    writeFileSync(join(cwd, 'blank.html'), '<!doctype html>');
    await open(join(cwd, 'blank.html'));
    const size = await page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return [image.width, image.height];
    }, source);
    expect(size).toEqual([100, 40]);
  });
});
