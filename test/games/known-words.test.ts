// A move that has been read before takes a faster path, which must change nothing.
import { describe, expect, it } from 'vitest';
import { rowsOf } from '../support/rows.js';

const START = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
const gameOf = (moves: string, tags = '') => `[Event "?"]\n${tags}\n${moves} *\n\n`;

/** For each game, its last move or its fault. */
async function endingsOf(text: string, options: object = {}): Promise<unknown[]> {
  const rows = await rowsOf(text, { plies: 'last', columns: 'last_move', onError: 'keep', ...options });
  return rows.map(({ last_move, error }) => error ?? last_move);
}

describe('a known word', () => {
  const comment = (length: number) => ` {${'x'.repeat(length)}} `;

  it.each([
    [' 1... ', 'e7e5'],
    ['\r\n1...', 'e7e5'],
    [' 1 ', 'e7e5'],
    [' 1. ... ', 'e7e5'],
    [' 123456789012345... ', 'e7e5'],
    [`${comment(1)}${comment(1)}`, 'e7e5'],
    [' (1. d4 {a} d5) ', 'e7e5'],
    [' ; c5 {\n', 'e7e5'],
    [' 0000 2. d4 ', 'e7e5'],
    [' 0000 ', 'e4e5'],
    [' 1', 'bad-move'],
    [' 1234 ', 'bad-move'],
    [' @', 'bad-move'],
    [' } ', 'bad-move'],
    [' { ', 'unclosed-comment'],
  ])('is read after %j as any other is', async (filler, ending) => {
    const text = gameOf('1. e4 e5') + gameOf(`1. e4${filler}e5`);
    expect(await endingsOf(text)).toEqual(['e7e5', ending]);
  });

  it('follows a comment of any length', async () => {
    const games = Array.from({ length: 120 }, (_, length) => `1. e4${comment(length)}1... e5${comment(length)}2. Nf3`);
    const rows = await rowsOf(games.map((moves) => gameOf(moves)).join(''), { plies: 2, columns: 'move,comment' });
    expect(rows).toEqual(games.map((_, length) => ({ move: 'g1f3', comment: 'x'.repeat(length) || null })));
  });

  it('is not taken for a longer one', async () => {
    const words = ['Ng1-f3!?', 'Ng1-f3!?!', 'Ng1-f3!?x', 'Nf3', 'Nf33'];
    expect(await endingsOf(words.map((word) => gameOf(`1. ${word}`)).join(''))).toEqual([
      'g1f3',
      'g1f3',
      'bad-move',
      'g1f3',
      'bad-move',
    ]);
  });

  it.each(['1. ', '1234567890. '])('in Chinese after %j is told from one that differs at its end', async (number) => {
    const words = ['炮二平五', '炮二平四', '炮二平亓', '炮二平', '炮二平五五', '炮二平五'];
    const text = words.map((word) => gameOf(number + word)).join('');
    expect(await endingsOf(text, { rules: 'xiangqi' })).toEqual([
      'h2e2',
      'h2f2',
      'bad-move',
      'bad-move',
      'bad-move',
      'h2e2',
    ]);
  });

  it('is not read past the end of its cell', async () => {
    const table = `fen\tline\tother\n${START}\te4 e5\tx\n${START}\te4\te5\n`;
    expect(await endingsOf(table, { play: 'line' })).toEqual(['e7e5', 'e2e4']);
  });

  it('means what the letters of its own run say', async () => {
    const text = gameOf('1. Rd1', '[FEN "6k1/8/8/8/8/8/8/R3K3 w - - 0 1"]\n');
    const runs = [{}, { letters: 'R,D,T,F,C' }, { letters: 'K,D,R,L,S' }, {}];
    const endings = [];
    for (const options of runs) endings.push(...(await endingsOf(text, options)));
    expect(endings).toEqual(['a1d1', 'e1d1', 'a1d1', 'a1d1']);
  });

  it('means what the rules and the first rank of its own run say', async () => {
    const runs = [{ rules: 'chess' }, { rules: 'xiangqi', firstRank: 0 }, { rules: 'xiangqi', firstRank: 1 }];
    const endings = [];
    for (const options of runs) endings.push(...(await endingsOf(gameOf('1. b2b3') + gameOf('1. b1c3'), options)));
    expect(endings).toEqual(['b2b3', 'b1c3', 'b2b3', 'illegal-move', 'illegal-move', 'b0c2']);
  });
});

it('a game with two faults is refused for the first', async () => {
  const games = ['1. e4', '1. e4 Ke6 2. @', '1. e4 @ 2. Ke6'].map((moves) => gameOf(moves));
  expect(await endingsOf(games.join(''))).toEqual(['e2e4', 'illegal-move', 'bad-move']);
});
