// Opens a page of `show --html` in Chromium, and uses it as a person would, with a mouse or by touch.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Chess } from 'chess.js';
import { expect, onTestFinished } from 'vitest';
import { show } from '../../dist/src/commands/show/show.js';
import { browser } from '../support/browser.js';
import { scratch } from '../support/product.js';

export const SCHOLAR = '1. e4 e5 2. Bc4 {Aims at f7. [%clk 0:03:00]} Nc6 3. Qh5 Nf6 4. Qxf7# 1-0';
export const SCREENS = {
  phone: { width: 390, height: 720 },
  sideways: { width: 844, height: 390 },
  wide: { width: 1280, height: 800 },
};

export const shown = (operand, flags = {}) => show([operand], flags, new AbortController().signal);

export function fenAfter(moves, start = undefined) {
  const game = new Chess(start);
  for (const move of moves.split(' ').filter(Boolean)) game.move(move);
  return game.fen();
}

/** Tests with the same options share a tab, since each new one starts a process. */
const tabs = new Map();

async function tabWith(options) {
  const key = JSON.stringify(options);
  if (!tabs.has(key)) {
    const page = await browser.newPage({ offline: true, ...options });
    tabs.set(key, { page, session: await page.context().newCDPSession(page) });
  }
  return tabs.get(key);
}

/** The page of a board or a file. The test fails if it logs, throws, asks for anything or outgrows the screen. */
export async function open(operand, options = {}) {
  const {
    files = {},
    device = 'mouse',
    viewport = SCREENS.phone,
    colorScheme = 'light',
    hasScript = true,
    ...flags
  } = options;
  const cwd = scratch(files);
  const html = join(cwd, 'page.html');
  await shown(operand in files ? join(cwd, operand) : operand, { ...flags, html });
  const url = pathToFileURL(html).href;
  const hasTouch = device === 'touch';
  const { page, session } = await tabWith({ hasTouch, javaScriptEnabled: hasScript });
  await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme }), page.mouse.move(0, 0)]);
  const events = [];
  page.on('request', (request) => request.url().startsWith('data:') || events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  page.on('pageerror', (error) => events.push(error.message));
  onTestFinished(async () => {
    const [width, room] = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
    for (const name of ['request', 'console', 'pageerror']) page.removeAllListeners(name);
    expect(events).toEqual([url]);
    expect(width).toBeLessThanOrEqual(room);
  });
  await page.goto(url);

  const text = (id) => page.locator(`#${id}`).textContent();
  /** On the screen: the middle of a square, by its name, or as `column,row` from 0 at the top left. */
  const spot = (name) =>
    page.evaluate((name) => {
      const board = document.querySelector('#board');
      const topRank = document.querySelector('#text').textContent.split('/').length === 10 ? 9 : 8;
      const [column, row] = name.includes(',') ? name.split(',') : [name.charCodeAt(0) - 97, topRank - name[1]];
      board.scrollIntoView({ block: 'nearest' });
      const { x, y } = new DOMPoint(100 * column + 50, 100 * row + 50).matrixTransform(board.getScreenCTM());
      return [x, y];
    }, name);
  const tapAt = (x, y) => (hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  const push = (locator) => (hasTouch ? locator.tap() : locator.click());
  const press = (name) => push(page.getByRole('button', { name }).first());

  async function slide(from, to) {
    const path = [from, from.map((start, axis) => (start + to[axis]) / 2), to];
    if (hasTouch) {
      for (const [step, [x, y]] of path.entries())
        await session.send('Input.dispatchTouchEvent', {
          type: step ? 'touchMove' : 'touchStart',
          touchPoints: [{ x, y }],
        });
      await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    } else {
      await page.mouse.move(...from);
      await page.mouse.down();
      for (const point of path.slice(1)) await page.mouse.move(...point);
      await page.mouse.up();
    }
  }

  return {
    page,
    html,
    text,
    texts: (selector) => page.locator(selector).allTextContents(),
    spot,
    tapAt,
    slide,
    push,
    press,
    async click(squares) {
      for (const name of squares.split(' ')) await tapAt(...(await spot(name)));
    },
    /** Points at a square with the mouse, or taps it. */
    look: async (name) => (hasTouch ? tapAt(...(await spot(name))) : page.mouse.move(...(await spot(name)))),
    async drag(moves) {
      for (const [from, to] of moves.split(' ').map((move) => move.split('-')))
        await slide(await spot(from), await spot(to));
    },
    async keys(keys) {
      for (const key of keys.split(' ')) await page.keyboard.press(key);
    },
    async paste(pasted) {
      await page.getByLabel('Another position or game').fill(pasted);
      await page.evaluate(() => document.querySelector('#pasted').removeAttribute('aria-invalid'));
      await push(page.locator('#show'));
      await page.waitForSelector('#pasted[aria-invalid]');
    },
    /** Those of the selectors whose element is not wholly in view. */
    outOfView: (...selectors) =>
      page.evaluate(
        (selectors) =>
          Promise.all(
            selectors.map(
              (selector) =>
                new Promise((resolve) =>
                  new IntersectionObserver(([{ intersectionRatio }]) =>
                    resolve(intersectionRatio > 0.98 ? [] : selector),
                  ).observe(document.querySelector(selector)),
                ),
            ),
          ).then((hidden) => hidden.flat()),
        selectors,
      ),
  };
}
