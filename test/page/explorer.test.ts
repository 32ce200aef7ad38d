// The page of `show --html`, used as a person would in Chromium.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Chess } from 'chess.js';
import type { Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { show } from '../../dist/src/commands/show/show.js';
import { referenceChess, referenceChessCover } from '../reference/index.js';
import { browser, describeInChromium } from '../support/browser.js';
import { generated, scratch } from '../support/product.js';

const SCHOLAR = '1. e4 e5 2. Bc4 {Aims at f7. [%clk 0:03:00]} Nc6 3. Qh5 Nf6 4. Qxf7# 1-0';
const DOUBLE_CANNONS = '1. 炮二平五 车９进１ 2. 炮五进四 车１进１ 3. 炮八进二 卒１进１ 4. 炮八平五';
const HOSTILE = `<!--<script></script><img src=x onerror=alert(1)>&amp;\u2028$&'${'w'.repeat(60)}`;
const PHONE = { width: 360, height: 700 };

const shown = (operand, flags = {}) => show([operand], flags, new AbortController().signal);

/** The tests that need no options of their own share one tab, since each new one starts a process. */
let sharedPage: Page | undefined;

async function pageWith(options) {
  if (Object.keys(options).length) {
    const page = await browser.newPage({ offline: true, ...options });
    onTestFinished(() => page.close());
    return page;
  }
  sharedPage ??= await browser.newPage({ offline: true });
  return sharedPage;
}

/** The page of a board or a file. The test fails if it logs, throws, asks for anything or outgrows the screen. */
async function open(operand, { files = {}, index, ply, viewport = PHONE, colorScheme = 'light', ...options } = {}) {
  const cwd = scratch(files);
  const html = join(cwd, 'page.html');
  await shown(operand in files ? join(cwd, operand) : operand, { index, ply, html });
  const url = pathToFileURL(html).href;
  const page = await pageWith(options);
  await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme }), page.mouse.move(0, 0)]);
  const events = [];
  page.on('request', (request) => request.url().startsWith('data:') || events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  page.on('pageerror', (error) => events.push(error.message));
  onTestFinished(async () => {
    const [width, room] = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
    expect(events).toEqual([url]);
    expect(width).toBeLessThanOrEqual(room);
  });
  await page.goto(url);

  const text = (id) => page.locator(`#${id}`).textContent();
  /** On the screen: the middle of a square, counted from the top left. */
  const spot = (column, row) =>
    page.evaluate(
      (point) => {
        const board = document.querySelector('#board');
        board.scrollIntoView({ block: 'center' });
        const { x, y } = new DOMPoint(...point).matrixTransform(board.getScreenCTM());
        return [x, y];
      },
      [100 * column + 50, 100 * row + 50],
    );
  const topRank = /^(?:[^/]+\/){9}/.test(options.javaScriptEnabled === false ? '' : await text('text')) ? 9 : 8;
  const spotOf = (name) => spot(name.charCodeAt(0) - 97, topRank - Number(name[1]));
  return {
    page,
    text,
    spot,
    spotOf,
    press: (name) => page.getByRole('button', { name }).click(),
    async click(squares) {
      for (const name of squares.split(' ')) await page.mouse.click(...(await spotOf(name)));
    },
    async keys(keys) {
      for (const key of keys.split(' ')) await page.keyboard.press(key);
    },
    async paste(pasted) {
      await page.getByLabel('Another position or game').fill(pasted);
      await page.getByRole('button', { name: 'Show' }).click();
    },
  };
}

const fenAfter = (moves, start = undefined) => {
  const game = new Chess(start);
  for (const move of moves.split(' ').filter(Boolean)) game.move(move);
  return game.fen();
};

describeInChromium('the page', () => {
  it('steps through a chess game, and says why it is mate', async () => {
    const pgn = `[Event "Club"]\n[White "Ann"]\n[Black "Bo"]\n[BlackElo "900"]\n[Date "2024.??.??"]\n\n${SCHOLAR}`;
    const files = { 'pupils/games.pgn': `[White "Other"]\n\n1. d4 *\n\n${pgn}` };
    const viewport = { width: 1200, height: 800 };
    const { page, text, press, keys } = await open('pupils/games.pgn', { index: 2, ply: 3, files, viewport });
    expect(await page.title()).toBe('Ann – Bo (900)');
    expect(await page.locator('#details bdi').allTextContents()).toEqual(['Club', '2024', 'games.pgn, record 2']);
    expect(await text('moves')).toBe('1.e4e52.Bc4Nc63.Qh5Nf64.Qxf7#');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4'));
    expect(await page.locator('blockquote').textContent()).toBe('Aims at f7.');

    await press('Next');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6'));
    await keys('ArrowLeft ArrowLeft');
    expect(await page.locator('[aria-current]').allTextContents()).toEqual(['e5']);
    await keys('Home ArrowLeft');
    expect(await text('text')).toBe(fenAfter(''));
    await press('Qh5');
    await keys('ArrowRight ArrowRight ArrowRight');
    expect(await text('headline')).toBe('Checkmate: Black has lost');
    expect(await text('reasons')).toContain('f7the queen is protected by the bishop on c4');
  });

  it('steps through a Xiangqi game, and plays on from it', async () => {
    const { text, press, keys, click } = await open(DOUBLE_CANNONS, { colorScheme: 'dark' });
    expect(await text('moves')).toMatch(/^1\.炮h2–e2車i9–i82\./);
    expect(await text('reasons')).toContain('In check from the cannon on e4 over the cannon on e6. No move ends');
    await press('Start');
    await keys('ArrowRight ArrowRight');
    expect(await shown(DOUBLE_CANNONS, { ply: 2 })).toContain(`\n${await text('text')}\n`);
    await click('h0 g2');
    expect(await text('own-moves')).toBe('2.傌h0–g2');
    expect(await text('text')).toMatch(/^rnbakabn1\/8r\/.*\/1C2C1N2\/9\/RNBAKAB1R b /);
  });

  it('branches off the game, and comes back to it', async () => {
    const { page, text, press, keys, click } = await open(SCHOLAR, { ply: 4 });
    await click('d1 h5');
    expect(await page.locator('#own').isHidden()).toBe(true);
    await click('g7 g4 h5 f7');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6 Qh5'));
    await click('g7 g6 h5 f3');
    await keys('ArrowLeft');
    await click('h5 d1');
    expect(await text('own-moves')).toBe('3…g64.Qd1');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6 Qh5 g6 Qd1'));
    await press('Back to the game');
    await keys('ArrowRight');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6 Qh5 Nf6'));
  });

  it('takes en passant, castles and promotes, also by touch on a turned board', async () => {
    const start = '4k2r/1P6/8/3pP3/8/8/8/R3K3 w Qk d6 0 30';
    const { page, text, press, click, spotOf, paste } = await open(start, { hasTouch: true });
    await click('e5 d6 e8 g8 b7 b8');
    await page.keyboard.press('Escape');
    await click('b8');
    await press('knight');
    expect(await text('text')).toBe(fenAfter('exd6 O-O b8=N', start));

    await paste('4k3/8/8/8/8/8/8/R3K3\u00a0w\u00a0Q');
    await click('e1 c1');
    expect(await text('own-moves')).toBe('1.O-O-O');

    await paste('nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w GBgb - 0 1');
    await press('Turn the board');
    for (const turned of ['c8', 'b8']) await page.touchscreen.tap(...(await spotOf(turned)));
    await expect.poll(() => text('own-moves')).toBe('1.O-O');
    expect(await text('text')).toContain('/NRBBQRKN b kq ');
  });

  it('shows attacks, attackers and pins, to a pointer and to the keys', async () => {
    const { page, text, press, keys, spotOf } = await open('4k3/8/2n5/1B6/8/8/8/R3K3');
    const count = (selector) => page.locator(`#board ${selector}`).count();
    await page.mouse.move(...(await spotOf('b5')));
    expect(await text('readout')).toBe('The white bishop on b5 attacks a4, a6, c4, c6, d3, e2 and f1.');
    expect(await count('#pointing rect')).toBe(7);
    await page.mouse.move(...(await spotOf('a5')));
    expect(await text('readout')).toBe('a5 is attacked by the white rook on a1 and the black knight on c6.');
    expect(await count('#pointing path')).toBe(2);

    await press('Counts');
    const { whiteCounts, blackCounts } = referenceChess(`${await text('text')} w - -`);
    const badges = whiteCounts.flatMap((white, square) => [white, blackCounts[square]]).filter(Boolean);
    expect(await page.locator('.marks text').allTextContents()).toEqual(badges.map(String));
    await press('Pins');
    expect(await text('readout')).toBe('The black knight on c6 is pinned to its king by the bishop on b5.');
    expect(await count('.marks path')).toBe(1);

    await keys('Tab Tab');
    expect(await text('readout')).toMatch(/^The white rook on a1 attacks/);
    await keys('Enter ArrowLeft ArrowUp Enter');
    expect(await text('own-moves')).toBe('1.Ra2');
    expect(await text('readout')).toMatch(/^The white rook on a2 attacks/);
  });

  it('edits a ChessCover board, small or large', async () => {
    const { page, text, press, keys, spot, paste } = await open('UUUU/UPUU/UUUU');
    const expectBoard = async (rows) => {
      expect(await text('text')).toBe(rows);
      expect(Number.parseInt(await text('headline'), 10)).toBe(referenceChessCover(rows.split('/')).safe);
    };
    await page.mouse.click(...(await spot(3, 0)));
    await expectBoard('UUUQ/UPUU/UUUU');
    await press('knight');
    await page.mouse.click(...(await spot(1, 1)));
    await expectBoard('UUUQ/UKUU/UUUU');
    await page.mouse.click(...(await spot(1, 1)));
    await expectBoard('UUUQ/UUUU/UUUU');
    await keys('ArrowLeft');
    await expectBoard('UUUQ/UKUU/UUUU');

    await paste(`${'U'.repeat(40)}\n`.repeat(33));
    await page.mouse.click(...(await spot(20, 10)));
    expect(await text('headline')).toBe('1,311 safe squares');
    await page.mouse.move(...(await spot(21, 12)));
    expect(await text('readout')).toBe('(13,22) is attacked by the knight on (11,21).');
  });

  it("answers bad text with the command's message, and keeps the board", async () => {
    const { page, text, paste } = await open(SCHOLAR);
    const before = await page.locator('#board').innerHTML();
    for (const bad of ['8/8/8/8/8/8/8/7X w', '[White "a"]\n\n1. e4 e5\n2. Ke3', 'UUU/UU', '1. e4 <b>e5</b>']) {
      await paste(bad);
      const message = (await text('error')).replace('(pasted)', '(argument)');
      await expect(shown(bad)).rejects.toMatchObject({ name: 'InputError', message });
    }
    await paste('hello');
    expect(await text('error')).toContain('a board is a FEN');
    expect(await page.locator('#board').innerHTML()).toBe(before);

    await paste('2 1 4\nG 10 5\nR 6 4\n\n0 0 0\n');
    expect(await text('error')).toBe('');
    expect(await text('reasons')).toContain('(1,5)would face the red general');
    await paste(generated({ rules: 'xiangqi', to: 'pgn', count: 2 }));
    expect(await text('error')).toBe('');
    expect(await text('moves')).toMatch(/^1\..[a-i]\d–/);
  });

  it('keeps tags, comments and names as text', async () => {
    const name = `${HOSTILE.replaceAll('/', '')}.pgn`;
    const files = { [name]: `[White "</title>${HOSTILE}"]\n[Event "${HOSTILE}"]\n\n1. e4 {${HOSTILE}} *` };
    const { page, text } = await open(name, { files });
    expect(await text('title')).toBe(`</title>${HOSTILE}`);
    expect(await page.locator('#details bdi').allTextContents()).toEqual([HOSTILE, `${name}, record 1`]);
    expect(await page.locator('blockquote').textContent()).toBe(HOSTILE);
    expect(await page.locator('img').count()).toBe(0);
    const policy = await page.locator('meta[http-equiv]').getAttribute('content');
    expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval'; style-src 'sha256-\S+';/);
  });

  it('follows light and dark, and has a picture for where scripts do not run', async () => {
    const { page } = await open(SCHOLAR, { javaScriptEnabled: false });
    const picture = page.getByAltText('Checkmate: Black has lost');
    expect(await picture.evaluate((image) => image.naturalWidth)).toBe(600);
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await red()).toBeLessThan(50);
  });
});
