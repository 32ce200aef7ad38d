// Moves as the page replays and writes them, against games that chessops and elephantops played.

import { expect, it } from 'vitest';
import { parseMove } from '../../dist/src/commands/show/moves.js';
import { unpackGame } from '../../dist/src/commands/show/packed-game.js';
import { readPieces } from '../../dist/src/commands/show/queries.js';
import { analyze } from '../../dist/src/index.js';
import { chineseMove } from '../../dist/src/rules/xiangqi/chinese-notation.js';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { Random, times } from '../support/random.js';
import { shown } from './driver.js';

const GRID = { rules: 'xiangqi', width: 9, height: 10 };

it('writes Chinese notation that reads back as the same move, also with stacked soldiers', () => {
  const random = new Random(22);
  const simplified = (text) => text.replace(/[帥將馬車進後]/g, (one) => '帅将马车进后'['帥將馬車進後'.indexOf(one)]);
  const starts = new Set();
  for (const { rows, spellings } of times(90, (game) => xiangqiGame(random, game >= 10))) {
    for (const [ply, { board, move }] of rows.slice(0, -1).entries()) {
      const { from, to } = parseMove(GRID, move);
      const text = chineseMove(readPieces('xiangqi', board), from, to);
      expect(analyze(board, { moves: text }).lastMove, `${board} ${text}`).toBe(move);
      expect(simplified(text)).toBe(spellings.Chinese[ply]);
      starts.add(text[0]);
    }
  }
  expect([...starts]).toEqual(expect.arrayContaining([...'前中後一二三四五']));
});

it('gets every position back from a packed game', async () => {
  const random = new Random(23);
  const games = times(12, (game) => (game % 2 ? chessGame(random, game > 4) : xiangqiGame(random, game > 4)));
  for (const game of games) {
    const isChess = !game.spellings.ICCS;
    const html = await shown(asPgn(game, isChess ? 'SAN' : 'ICCS'), { html: '-' });
    const positions = unpackGame(JSON.parse(/type="application\/json">(.*)<\/script>/.exec(html)[1]).games[0]);
    expect(positions.map(({ board }) => board)).toEqual(game.rows.map(({ board }) => board));
    expect(positions.flatMap(({ lastSan }) => lastSan ?? [])).toEqual(isChess ? game.spellings.SAN : []);
  }
});
