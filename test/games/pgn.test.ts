// PGN as people and programs write it, and what a bad game does.
import { describe, expect, it } from 'vitest';
import { BAD_GAMES, from, game } from '../support/pgn.js';
import { failureOf, outcomes, rowsOf, runOn } from '../support/rows.js';

const XIANGQI = '[Game "Chinese Chess"]\n';
const TWO_CHARIOTS = from('3k5/9/9/9/9/R8/9/R8/9/4K4 w - - 0 1');

/** Each game's moves, with a bar between games. */
async function movesOf(contents, options = {}): Promise<string> {
  const rows = await rowsOf(contents, { columns: 'move', ...options });
  return rows.map(({ move }) => move ?? '|').join(' ');
}

const cellsOf = async (contents, columns: string, options = {}) =>
  (await rowsOf(contents, { columns, ...options })).map(Object.values);

describe('the main line', () => {
  it.each([
    '1.e4 e5 2.Nf3',
    '1 e4 e5 2 Nf3 1/2',
    '1. e4 1. ... e5 2. Nf3 ½-½',
    '1. e4!? $14 1… e5?! ∞ 2. Nf3+- N +/= 1–0',
    '1.e4{a}e5(1...c5(1...e6{)})2.c3;)\n)2.Nf3*',
    '1. e4 ; e6 {\n%Nc3 (\ne5 [#] 2. Nf3 [%clk 0:01:00] 0-1 2... Nc6 and so on',
    'e2e4, e7-e5,\u00a0Ng1f3\n--------',
    '1. Pe4 ♟e5 2. ♘gf3',
  ])('of %j is found', async (moves) => {
    expect(await movesOf(game(moves))).toBe('e2e4 e7e5 g1f3 |');
  });

  it.each([
    '1. h2e2 H9-G7',
    '1. c2.5 n8+7',
    '１．炮二平五\u3000馬8進7',
    '1.炮二平五马８进７ 1-0',
    '1. C2=5! 1... H8+7? *',
  ])('of %j is found, and known for Xiangqi', async (moves) => {
    expect(await movesOf(game(moves))).toBe('h2e2 h9g7 |');
  });

  it('is given by the plain file of two like pieces when only one can move so', async () => {
    expect(await movesOf(game('1. 车九退二', TWO_CHARIOTS))).toBe('a2a0 |');
  });

  it('takes a pass for a ply, and forgets en passant after it', async () => {
    expect(await cellsOf(game('1... d5 2. -- Z0', from('4k3/3p4/8/4P3/8/8/8/4K3 b')), 'board,move,move_san')).toEqual([
      ['4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 1', 'd7d5', 'd5'],
      ['4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2', '0000', '--'],
      ['4k3/8/8/3pP3/8/8/8/4K3 b - - 1 2', '0000', '--'],
      ['4k3/8/8/3pP3/8/8/8/4K3 w - - 2 3', null, null],
    ]);
  });

  it.each([
    ['an en passant capture that would bare the king', '8/3p4/8/K3P2r/8/8/8/7k b - - 9 40', 'd5', 'w - - 0 41'],
    ['a right of an inner rook', '4k3/7R/8/8/8/8/8/4K1R1 w K - 0 1', 'Rhh1', 'b G - 1 1'],
    ['rights without rooks, and a lone counter', 'r3k3/8/8/8/8/8/8/4K3 w KQkq e6 7', 'Ke2', 'b q - 8 1'],
  ])('writes the FEN for %s', async (_, fen, move, state) => {
    const [[board]] = await cellsOf(game(`1. ${move}`, from(fen)), 'board', { plies: 'last' });
    expect(board.replace(/\S+ /, '')).toBe(state);
  });

  it('takes nothing en passant on a square that no pawn has passed', async () => {
    const text = game('1. dxe6', from('k7/8/4n3/3Pp3/8/8/8/K7 w - e6 0 1'));
    expect(await cellsOf(text, 'board', { plies: 'last' })).toEqual([['k7/8/4P3/4p3/8/8/8/K7 b - - 0 1']]);
  });

  it('castles onto the rook in Chess960, told by its tag or by its rights', async () => {
    const start = from('4k3/8/8/8/8/8/8/4K2R w K - 0 1');
    const games = [game('1. O-O', start), game('1. e1g1', `${start}[Variant "Chess 960"]\n`)];
    expect(await movesOf([...games, game('1. O-O', from('4k3/8/8/8/8/8/8/5K1R w K -'))].join(''))).toBe(
      'e1g1 | e1h1 | f1h1 |',
    );
  });
});

describe('games are told apart', () => {
  it.each([
    ['on one line', '[Event "A"] 1. e4 1-0[Event "B"] 1. d4 *'],
    ['without results or empty lines', '[Event "A"]\n1. e4\n[Event "B"]\n1. d4'],
    ['without tags', '1. e4 1-0\n1. d4\n0-1\n'],
    ['without tags or results', '{ Two }\n\n1. e4 {a}\n\n1. d4\n'],
    ['without tags, as copied from a web page', '1.\u00a0e4\n1-0\n\n1. ♙d4 0-1'],
    ['after a preface', `Games of "the club", 1. round\n{ 1. c4 }\n\n${game('1. e4')}${game('1. d4')}`],
    ['with a mark before each', `\ufeff${game('1. e4')}\ufeff${game('1. d4')}`],
    ['with a tag in a comment', game('1. e4 { see\n[Event "C"]\n1. c4 } ; [Event "D"]') + game('1. d4')],
    ['with comments among the tags', game('1. e4', '; a\n\n%b\n[Site "B\n\n[Round "1"]\n') + game('1. d4')],
  ])('%s', async (_, text) => {
    expect(await movesOf(text)).toBe('e2e4 | d2d4 |');
  });

  it('when one has only tags', async () => {
    const text = `[Event "A"]\n${from('4k3/8/8/8/8/8/8/4K3 w')}\n${game('1. e4')}`;
    expect(await movesOf(text)).toBe('| e2e4 |');
  });
});

describe('tags and comments', () => {
  it('are fields, and a missing one is empty', async () => {
    const tags = String.raw`[White "Al \"Ace\" \\ Bo"] [ Black  "The "Big" [one]" ]${'\n'}[Site "C:\"]${'\n'}`;
    expect(await cellsOf(game('*', tags) + game('*'), 'White,Black,Site')).toEqual([
      ['Al "Ace" \\ Bo', 'The "Big" [one]', 'C:\\'],
      [null, null, null],
    ]);
  });

  it('have ratings as numbers', async () => {
    const text = ['1500', '?', '', '-', 'unrated'].map((elo) => game('1. e4', `[WhiteElo "${elo}"]\n`)).join('');
    expect((await cellsOf(text, 'WhiteElo,BlackElo', { plies: 0 })).flat()).toEqual([1500, ...Array(9).fill(null)]);
  });

  it('are read as Latin-1 where they are not UTF-8', async () => {
    const text = game('1. e4 {“½”} *', '[White "Müller"]\n');
    const legacy = Buffer.from(text.replace('“', '\x93').replace('”', '\x94'), 'latin1');
    const rows = await cellsOf(Buffer.concat([Buffer.from(text), legacy]), 'White,comment', { plies: 1 });
    expect(rows).toEqual(Array(2).fill(['Müller', '“½”']));
  });

  it('are not taken for Chinese where accents stand in pairs', async () => {
    const text = Buffer.from(game('1. e4', '[White "Müßig"]\n[Black "Größe"]\n'), 'latin1');
    expect(await cellsOf(text, 'White,Black', { plies: 0 })).toEqual([['Müßig', 'Größe']]);
  });

  // 功 ends in a backslash in Big5, and 亇 in a closing brace in GBK.
  it.each([
    ['big5', 'a55c', 'acb6a447a5ada4ad', '功'],
    ['gbk', '817d', 'c5dab6fec6bdcee5', '亇'],
  ])('are decoded from %s before they are read', async (_, character, move, decoded) => {
    const latin1 = (hex: string) => Buffer.from(hex, 'hex').toString('latin1');
    const text = game(`1. ${latin1(move)} {${latin1(character)}} *`, `[Red "${latin1(character)}"]\n`);
    expect(await cellsOf(Buffer.from(text, 'latin1'), 'Red,last_move,comment', { plies: 1 })).toEqual([
      [decoded, 'h2e2', decoded],
    ]);
  });

  it('give each position the comments after its move, and their evaluation and clock', async () => {
    const moves = `{Start} 1. e4 { [%eval 0.29] [%clk 1:02:03.4] } (1. d4 { [%eval 9] }) {one,\r\n  "two"} ; three
      e5 {[%eval #-3,20]} 2. Nf3 {[%eval -1.005,30][%clk 0:00]} Nc6 {} * {after}`;
    expect(await cellsOf(game(moves), 'comment,eval,mate,clock')).toEqual([
      ['Start', null, null, null],
      ['[%eval 0.29] [%clk 1:02:03.4] one, "two" three', 29, null, 3723.4],
      ['[%eval #-3,20]', null, -3, null],
      ['[%eval -1.005,30][%clk 0:00]', -100, null, 0],
      [null, null, null, null],
    ]);
    const kept = async (where) => (await runOn(game(moves), { columns: 'ply,eval,clock', where })).text;
    expect(await kept('eval<=-99.5')).toBe('ply,eval,clock\n3,-100,0\n');
    expect(await kept(['clock=3723.4,7', 'mate='])).toBe('ply,eval,clock\n1,29,3723.4\n');
  });
});

describe('a bad game', () => {
  const GOOD = game('1. e4 e5 *');

  it.each(BAD_GAMES)('is %s, gives no rows and spoils no other: %j %j', async (code, tags, moves, line, message) => {
    const text = GOOD + game(moves, tags) + GOOD;
    const outcomeOf = outcomes();
    const skipped = await outcomeOf(text, { onError: 'skip', columns: 'index,ply', plies: '0-1' });
    expect(skipped.text).toBe('index,ply\n1,0\n1,1\n3,0\n3,1\n');
    expect(skipped.rejects).toMatchObject([
      { code, index: 2, line: 4 + line, message: expect.stringMatching(message) },
    ]);
    const kept = await outcomeOf(text, { onError: 'keep', columns: 'index,ply,board,Event', plies: 9 });
    expect(kept.text).toBe(`index,ply,board,Event,error\n2,,,A,${code}\n`);
    expect(await failureOf(text)).toMatchObject({ code, line: 4 + line });
  });

  it.each([
    ['illegal-move', XIANGQI, '1. h2e2 h9g7 2. e2e7', /Red's move 2, "e2e7"/],
    ['illegal-move', XIANGQI, '1. 马二平三', /"马二平三"/],
    ['illegal-move', XIANGQI, '1. 前炮平五', /"前炮平五"/],
    ['illegal-move', from('3k5/9/9/9/9/9/9/9/9/4K4 w'), '1. K5=6', /"K5=6"/],
    ['ambiguous-move', TWO_CHARIOTS, '1. 车九平八', /"车九平八"/],
    ['bad-move', XIANGQI, '1. 炮二平五 马８跳７', /Black's move 1, "马８跳７"/],
    ['illegal-start', from('4k4/9/9/9/9/9/9/9/9/4K4 w'), '1. e0d0', /illegal/],
  ])('of Xiangqi is %s: %j %j', async (code, tags, moves, message) => {
    expect(await failureOf(game(moves, tags))).toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it('is not one with variations nested to the limit', async () => {
    expect(await movesOf(game(`1. e4 ${'('.repeat(256)}${')'.repeat(256)} e5`))).toBe('e2e4 e7e5 |');
  });
});

describe('what is PGN', () => {
  const ROOK = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';

  it('is not a file of tags and boards without moves', async () => {
    const { text } = await runOn(`[Event "A"]\n${from(ROOK)}\n[Event "B"]\n${from(ROOK)}${ROOK} bm O-O\n`);
    expect(text).toMatch(/^board,safe,status,white_attacks,black_attacks\n(4k3.*\n){3}$/);
  });

  it('is a file with one FEN tag among its games', async () => {
    expect(await movesOf(game('1. O-O', from(ROOK)) + game('1. e4'))).toBe('e1g1 | e2e4 |');
  });

  it('has its own default columns, and counts positions and records', async () => {
    const { text, summary } = await runOn(game('1. e4 1-0', '[Result "1-0"]\n') + game('1. e5'), { onError: 'skip' });
    expect(text).toMatch(/^index,ply,board,move,Result,safe,status,white_attacks,black_attacks,?\n1,0,rnb.*,e2e4,1-0,/);
    expect(summary).toMatchObject({ boards: 2, written: 2, rejected: 1, records: 1 });
  });
});
