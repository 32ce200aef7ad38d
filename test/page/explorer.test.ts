// The page of `show --html`, used as a person would in Chromium.

import { statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { referenceChess, referenceChessCover } from '../reference/index.js';
import { describeInChromium } from '../support/browser.js';
import { generated } from '../support/product.js';
import { fenAfter, open, SCHOLAR, SCREENS, shown } from './driver.js';

const DOUBLE_CANNONS = '1. 炮二平五 车９进１ 2. 炮五进四 车１进１ 3. 炮八进二 卒１进１ 4. 炮八平五';
const HOSTILE = `<!--<script></script><img src=x onerror=alert(1)>&amp;\u2028$&'${'w'.repeat(60)}`;
const SEARCHED = [
  '[White "Ann"]\n[Black "Bo"]\n\n1. e4 f5 2. Qh5+ g6 3. Qxg6+ hxg6 *',
  '[White "No"]\n[Black "Checks"]\n\n1. d4 d5 *',
  '[White "Cy"]\n[Black "Di"]\n[FEN "4k3/8/8/8/8/8/8/r3K3 w - - 0 9"]\n\n9. Ke2 Kd7 *',
  `[White "Left"]\n[Black "Out"]\n\n${SCHOLAR}`,
].join('\n\n');

function usedWith(device) {
  it('lists the matches of a search, and steps through them', async () => {
    const search = { files: { 'a.pgn': SEARCHED }, where: 'checkers', limit: 2 };
    const { text, texts, press, drag } = await open('a.pgn', { device, ...search });
    const place = async () => [await text('title'), await text('place'), await text('text')];
    expect(await texts('#list .name')).toEqual(['Ann – Bo', 'Cy – Di']);
    expect(await text('found')).toBe('in 2 records; more matched');
    expect(await texts('#moves .match')).toEqual(['Qh5+', 'Qxg6+']);
    expect(await place()).toEqual(['Ann – Bo', 'Match 1 of 3', fenAfter('e4 f5 Qh5+')]);
    await press('Next (');
    expect(await text('place')).toBe('3 matches');
    await drag('h5-h3');
    await press('Next match');
    expect(await place()).toEqual(['Ann – Bo', 'Match 2 of 3', fenAfter('e4 f5 Qh5+ g6 Qxg6+')]);
    await press('Next match');
    expect(await place()).toEqual(['Cy – Di', 'Match 3 of 3', '4k3/8/8/8/8/8/8/r3K3 w - - 0 9']);
    expect(await texts('#moves .match')).toEqual(['Start']);
    await press('Previous match');
    expect(await text('place')).toBe('Match 2 of 3');
    await press('Cy – Di');
    await press('Ann – Bo');
    expect([await text('place'), ...(await texts('.variation'))]).toEqual(['Match 1 of 3', '3.Qh3']);
  });

  it('reads pasted text as a file, says what it leaves out, and leads back to the game', async () => {
    const { text, texts, press, paste, outOfView } = await open(SCHOLAR, { device, ply: 3 });
    await paste('UUU \nUPU \nUUU');
    expect([await text('headline'), await text('text')]).toEqual(['4 safe squares', 'UUU/UPU/UUU']);
    await paste('6k1/5ppp/8/8/8/8/r7/6K1\nb - - 0 25\n25... h6 26. Kf1');
    expect([await text('moves'), await text('notices')]).toEqual(['25.…h626.Kf1', '']);
    await paste('1、炮二平五 马8进7\n2、马二进三');
    expect(await text('moves')).toBe('1.炮二平五馬８進７2.馬二進三');
    await paste('e4 e5 (c5)\nNf3');
    expect([await text('moves'), await text('notices')]).toEqual([
      '1.e4e52.Nf3',
      'Each variation in brackets is left out.',
    ]);
    await paste('qq');
    expect(await outOfView('#return', '#board')).toEqual([]);
    await press('Back to Chess game');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4'));
    expect(await texts('#list .name')).toHaveLength(6);
  });

  it('looks at a piece and then at its victim, and plays nothing', async () => {
    const { page, text, look, click, press } = await open(SCHOLAR, { device, ply: 5 });
    await click('e5 c6');
    await look('d4');
    await click('g8');
    await look('f6');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6 Qh5'));
    await press('Next (');
    await click('h5');
    await look('e5');
    expect(await text('readout')).toMatch(/^The black pawn on e5 attacks/);
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6 Qh5 Nf6'));
    expect(await page.locator('#own').isHidden()).toBe(true);
    await (device === 'touch' ? press('Play Qxe5+') : click('e5'));
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6 Qh5 Nf6 Qxe5+'));
  });

  it('keeps every line of its own, and always finds the game again', async () => {
    const { page, text, texts, press, drag, outOfView } = await open(SCHOLAR, { device, ply: 0 });
    await drag('d2-d4 d7-d5');
    expect(await outOfView('#board', '#leave', '.variation [aria-current]')).toEqual([]);
    await press('Back (');
    await drag('g8-f6');
    await press('Start');
    await press('End');
    expect(await text('headline')).toBe('Checkmate: Black has lost');
    expect(await texts('.variation')).toEqual(['1.d4d5', '1.d4Nf6']);
    await press('d5');
    expect(await text('text')).toBe(fenAfter('d4 d5'));
    await press('Back to the game');
    await drag('e2-e4');
    expect(await page.locator('#own').isHidden()).toBe(true);
    await press('Next (');
    expect(await text('text')).toBe(fenAfter('e4 e5'));
  });

  it('drags the piece under the pointer, to take en passant, castle and promote', async () => {
    const start = '4k2r/1P6/8/3pP3/8/8/8/R3K3 w Qk d6 0 30';
    const { text, press, click, drag, paste, spot, slide } = await open(start, { device });
    await click('a1');
    await drag('d5-a4 e5-a4');
    const [x, y] = await spot('e5');
    await slide([x, y - 16], [x, y - 28]);
    expect(await text('text')).toBe(start);
    await drag('e5-d6 e8-g8 b7-b8');
    await press('knight');
    expect(await text('text')).toBe(fenAfter('exd6 O-O b8=N', start));

    await paste('nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN\u00a0w\u00a0GBgb - 0 1');
    await press('Turn board');
    await drag('c8-b8');
    expect(await text('moves')).toBe('1.O-O');
    expect(await text('text')).toContain('/NRBBQRKN b kq ');
  });

  it('changes a ChessCover board only when asked to', async () => {
    const { text, press, click, drag, look, paste } = await open('UUUU/UPUU/UUUU', { device });
    const expectBoard = async (rows) => {
      expect(await text('text')).toBe(rows);
      expect(Number.parseInt(await text('headline'), 10)).toBe(referenceChessCover(rows.split('/')).safe);
    };
    await click('3,0 1,1');
    await expectBoard('UUUU/UPUU/UUUU');
    await drag('1,1-0,1');
    await press('knight');
    await click('3,0 0,1');
    await expectBoard('UUUK/KUUU/UUUU');
    await click('0,1');
    await expectBoard('UUUK/UUUU/UUUU');
    await press('Start again');
    await press('Next (');
    await expectBoard('UUUU/PUUU/UUUU');

    await paste(`${'U'.repeat(40)}\n`.repeat(33));
    await press('knight');
    await click('20,10');
    expect(await text('headline')).toBe('1,311 safe squares');
    await press('Look');
    await look('21,12');
    expect(await text('readout')).toBe('(13,22) is attacked by the knight on (11,21).');
  });

  it.each(device === 'touch' ? ['phone', 'sideways'] : ['wide'])(
    'keeps the board, its buttons and the move in view: %s',
    async (screen) => {
      const files = { 'a.pgn': generated({ rules: 'xiangqi', to: 'pgn', count: 3 }) };
      const options = { device, viewport: SCREENS[screen], files, where: 'ply == 30' };
      const { paste, press, outOfView } = await open('a.pgn', options);
      await press('Next (');
      expect(await outOfView('#board', '#steps', '#finder', '#moves [aria-current]')).toEqual([]);
      await paste('8/8/8 w');
      expect(await outOfView('#error')).toEqual([]);
    },
  );

  it('holds the list of moves still under the pointer', async () => {
    const { page, tapAt, text } = await open(SCHOLAR, { device });
    await page.evaluate(() => scrollTo(0, 450));
    const move = page.getByRole('button', { name: 'Nf6' });
    const box = await move.boundingBox();
    await tapAt(box.x + 10, box.y + 10);
    expect(await text('headline')).toBe('White to move');
    expect(await move.boundingBox()).toEqual(box);
  });

  it('writes Xiangqi in Chinese or in coordinates, and explains its crosses and ends', async () => {
    const { text, texts, press, drag, look, paste } = await open(DOUBLE_CANNONS, { device, colorScheme: 'dark' });
    expect(await text('moves')).toMatch(/^1\.炮二平五車９進１2\.炮五進四/);
    expect((await texts('#board .file')).join('')).toBe('九八七六五四三二一１２３４５６７８９');
    expect(await text('reasons')).toContain('In check from the cannon on e4 over the cannon on e6. No move ends');
    await press('車９進１');
    expect(await shown(DOUBLE_CANNONS, { ply: 2 })).toContain(`\n${await text('text')}\n`);
    await drag('h0-g2');
    expect(await texts('.variation')).toEqual(['2.馬二進三']);
    await press('Coordinates');
    expect(await text('moves')).toMatch(/^1\.炮h2–e2車i9–i82\..*2\.傌h0–g2/);
    expect(await texts('#board .file')).toEqual([]);

    await paste('3k5/R8/9/9/9/9/9/9/9/4K4 b');
    expect(await text('headline')).toBe('Stalemate: Black has lost');
    await paste('2 1 4\nG 10 5\nR 6 4\n\n0 0 0\n');
    expect(await text('reasons')).toContain('the judge answers YES');
    await look('4,2');
    expect(await text('readout')).toBe('On (3,5) the black general would face the red general.');
    await paste('4r1k1/8/8/8/8/8/3PNP2/r3K2R w');
    expect(await text('reasons')).toContain(
      'The knight on e2 cannot block on c1: it is pinned to its king by the rook on e8.',
    );
  });
}

describeInChromium('the page', () => {
  describe.each(['mouse', 'touch'])('by %s', usedWith);

  it('steps through a chess game, and says why it is mate', async () => {
    const pgn = `[Event "Club"]\n[White "Ann"]\n[Black "Bo"]\n[BlackElo "900"]\n[Date "2024.??.??"]\n\n${SCHOLAR}`;
    const files = { 'pupils/games.pgn': `[White "Other"]\n\n1. d4 *\n\n${pgn}` };
    const viewport = SCREENS.wide;
    const { page, text, press, keys } = await open('pupils/games.pgn', { index: 2, ply: 3, files, viewport });
    expect(await page.title()).toBe('Ann – Bo (900)');
    expect(await page.locator('#details bdi').allTextContents()).toEqual(['Club', '2024', 'games.pgn, record 2']);
    expect(await text('moves')).toBe('1.e4e52.Bc4Nc63.Qh5Nf64.Qxf7#');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4'));
    expect(await page.locator('blockquote').textContent()).toBe('Aims at f7.');

    await press('Next');
    expect(await text('text')).toBe(fenAfter('e4 e5 Bc4 Nc6'));
    await keys('ArrowLeft ArrowLeft');
    expect(await page.locator('#moves [aria-current]').allTextContents()).toEqual(['e5']);
    await keys('Home ArrowLeft');
    expect(await text('text')).toBe(fenAfter(''));
    await press('Qh5');
    await keys('ArrowRight ArrowRight ArrowRight');
    expect(await text('headline')).toBe('Checkmate: Black has lost');
    expect(await text('reasons')).toContain('f7the queen is protected by the bishop on c4');
  });

  it('shows attacks, attackers and pins, to a pointer and to the keys', async () => {
    const { page, text, press, keys, look } = await open('4k3/8/2n5/1B6/8/8/8/R3K3');
    const count = (selector) => page.locator(`#board ${selector}`).count();
    await look('b5');
    expect(await text('readout')).toBe('The white bishop on b5 attacks a4, a6, c4, c6, d3, e2 and f1.');
    expect(await count('#pointing rect')).toBe(7);
    await look('a5');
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
    expect(await text('moves')).toBe('1.Ra2');
    expect(await text('readout')).toMatch(/^The white rook on a2 attacks/);
  });

  it('keeps the marks under a resting pointer', async () => {
    const { text, look, keys } = await open(SCHOLAR, { ply: 4 });
    await look('h5');
    await keys('ArrowRight');
    expect(await text('readout')).toMatch(/^The white queen on h5 attacks/);
  });

  it('scrolls under a finger that is not on a piece', async () => {
    const { page, spot, slide, text } = await open(SCHOLAR, { device: 'touch', ply: 0 });
    await slide(await spot('a4'), await spot('a8'));
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
    expect(await text('text')).toBe(fenAfter(''));
  });

  it('holds a hundred long games in under 2 MB, and steps by key', async () => {
    const files = { 'a.pgn': generated({ rules: 'chess', to: 'pgn', count: 200 }) };
    const { html, text, texts, keys } = await open('a.pgn', { files, where: 'plies > 60' });
    expect(statSync(html).size).toBeLessThan(2e6);
    expect(await texts('#list .name')).toHaveLength(100);
    await keys('n n p');
    expect(await text('place')).toMatch(/^Match 2 of /);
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
    await paste(generated({ rules: 'xiangqi', to: 'pgn', count: 2 }));
    expect([await text('error'), await text('notices')]).toEqual([
      '',
      expect.stringContaining('Only the first record'),
    ]);
  });

  it('keeps tags, comments and names as text', async () => {
    const name = `${HOSTILE.replaceAll('/', '')}.pgn`;
    const files = { [name]: `[White "</title>${HOSTILE}"]\n[Event "${HOSTILE}"]\n\n1. e4 {${HOSTILE}} *` };
    const { page, text } = await open(name, { files, where: `ply == 1 and White != "${HOSTILE}"` });
    expect(await text('title')).toBe(`</title>${HOSTILE}`);
    expect(await page.locator('#details bdi').allTextContents()).toEqual([HOSTILE, `${name}, record 1`]);
    expect(await page.locator('blockquote').textContent()).toBe(HOSTILE);
    expect(await text('list')).toContain(`</title>${HOSTILE}`);
    expect(await text('tests')).toContain(HOSTILE);
    expect(await page.locator('img').count()).toBe(0);
    const policy = await page.locator('meta[http-equiv]').getAttribute('content');
    expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval'; style-src 'sha256-\S+';/);
  });

  it('follows light and dark, and has a picture for where scripts do not run', async () => {
    const { page } = await open(SCHOLAR, { hasScript: false });
    const picture = page.getByAltText('Checkmate: Black has lost');
    expect(await picture.evaluate((image) => image.naturalWidth)).toBe(600);
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await red()).toBeLessThan(50);
  });
});
