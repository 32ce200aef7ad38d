import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { gzipSync, inflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { describeBoard } from '../../dist/src/commands/show/describe.js';
import { explainPin, inspect } from '../../dist/src/commands/show/inspect.js';
import { squaresOf } from '../../dist/src/commands/show/queries.js';
import { chess } from '../reference/chess.js';
import { referenceChessCover } from '../reference/index.js';
import { analyse, attackers, belongsTo, enemyOf, kings, successors } from '../reference/position.js';
import { xiangqi } from '../reference/xiangqi.js';
import { attackmap, generated, runToMemory, scratch } from '../support/product.js';

const SMOTHERED = '6rk/5Npp/8/8/8/8/8/6K1 b - -';
const XIANGQI_MATE = '2N4R1/4k4/4n3b/p7p/5P3/9/P4C2P/4B2c1/1r2A4/2BK1A3 b';
const PLAIN = { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined };

const show = (args, options = {}) => attackmap(['show', ...args], { env: PLAIN, ...options });
const sceneOf = (rules, board) => describeBoard({ rules, format: 'fen', board, comment: null }, null);
const reasonsOf = (rules, board) => sceneOf(rules, board).king.steps.map(({ reason }) => reason);
const ascending = (squares) => squares.toSorted((a, b) => a - b);
const widest = (text) => Math.max(...text.split('\n').map((line) => line.length));

describe.each([
  { name: 'chess', rules: chess, firstRank: 1 },
  { name: 'xiangqi', rules: xiangqi, firstRank: 0 },
])('$name scenes against the reference', ({ name, rules, firstRank }) => {
  async function positions(where, most) {
    const cwd = scratch({ 'games.fen': generated({ rules: name, count: 60_000, seed: 4 }) });
    const { text } = await runToMemory({ inputs: join(cwd, 'games.fen'), columns: 'board', where });
    const fens = text.trim().split('\n').slice(1, most);
    expect(fens.length).toBeGreaterThan(10);
    return fens;
  }

  it.each(['status=checkmate,stalemate', 'status=check'])('explains every step of the king: %s', async (where) => {
    for (const fen of await positions(where, 250)) {
      const position = rules.parse(fen);
      const { board, turn } = position;
      const [king] = kings(board, turn);
      const nameOf = (square) => `${'abcdefghi'[board.file(square)]}${board.rank(square) + firstRank}`;
      const reached = successors(rules, position).map((next) => kings(next.board, turn)[0]);
      const { steps } = sceneOf(name, fen).king;
      expect(ascending(steps.map(({ square }) => square)), fen).toEqual(ascending(rules.attacks(board, king)));

      for (const { square, isOpen, threats, reason } of steps) {
        const context = `${fen}, ${nameOf(square)}: ${reason}`;
        expect(isOpen, context).toBe(reached.includes(square));
        expect(reason.includes('its own'), context).toBe(belongsTo(board.at(square), turn));
        if (belongsTo(board.at(square), turn)) continue;
        const after = board.move(king, square);
        const guards = attackers(rules.attacks, after, square, enemyOf(turn));
        const facing = rules.facing(after, square, turn);
        const named = [...reason.matchAll(/(?<!over) the \w+ on (\w\d)/g)].map((match) => match[1]);
        const screens = guards.filter((from) => after.at(from).toUpperCase() === 'C');
        expect(threats, context).toEqual(ascending([...guards, ...facing]));
        expect(named, context).toEqual(guards.map(nameOf));
        expect(reason.split(' over ').length - 1, context).toBe(screens.length);
        expect(reason.includes('would face'), context).toBe(facing.length > 0);
        expect(reason.includes('protected'), context).toBe(guards.length > 0 && !board.isEmpty(square));
      }
    }
  });

  it('finds the attacks and the attackers of every square', async () => {
    for (const fen of await positions('safe>=0', 12)) {
      const { board } = rules.parse(fen);
      const scene = sceneOf(name, fen);
      for (const square of scene.pieces.keys()) {
        expect(inspect(scene, square), fen).toMatchObject({
          attacks: board.isEmpty(square) ? [] : ascending(rules.attacks(board, square)),
          attackers: ascending(['w', 'b'].flatMap((side) => attackers(rules.attacks, board, square, side))),
        });
      }
    }
  });

  it('finds what each pinned piece holds off', async () => {
    for (const fen of await positions('pinned', 150)) {
      const position = rules.parse(fen);
      const { board, turn } = position;
      const [king] = kings(board, turn);
      const checkers = (on) => attackers(rules.attacks, on, king, enemyOf(turn));
      for (const square of squaresOf(analyse(rules, position).pinned)) {
        const added = checkers(board.remove(square)).filter((from) => !checkers(board).includes(from));
        const pinners = added.length ? added : rules.facing(board.remove(square), king, turn);
        expect(explainPin(sceneOf(name, fen), square), fen).toMatchObject({ king, pinners });
      }
    }
  });

  it('has the pieces, counts and safe squares', async () => {
    for (const fen of await positions('safe>=0', 200)) {
      const position = rules.parse(fen);
      const { pieces, whiteCounts, blackCounts, safeMap } = analyse(rules, position);
      const scene = sceneOf(name, fen);
      expect(scene.pieces).toEqual(pieces);
      expect(scene.sides.map(({ counts }) => counts)).toEqual([whiteCounts, blackCounts]);
      expect(scene.enemy.counts).toEqual(position.turn === 'w' ? blackCounts : whiteCounts);
      expect(scene.isSafe).toEqual(pieces.map((_, square) => ((safeMap >> BigInt(square)) & 1n) === 1n));
    }
  });
});

it('finds the attacks and the attackers of every ChessCover square', () => {
  for (const text of generated({ rules: 'chesscover', count: 20, size: '7x5' }).trim().split('\n\n')) {
    const rows = text.split('\n');
    const scene = sceneOf('chesscover', rows.join('/'));
    const found = scene.pieces.map((_, square) => inspect(scene, square));
    expect(found.map(({ attackers }) => attackers.length)).toEqual(referenceChessCover(rows).counts);
    for (const { square, attacks } of found)
      expect(attacks).toEqual(found.flatMap((other) => (other.attackers.includes(square) ? [other.square] : [])));
  }
});

describe('explanations', () => {
  it('gives each kind of reason in a Xiangqi mate', () => {
    expect(show([XIANGQI_MATE]).stdout).toContain(
      [
        'Why the general on e8 cannot move:',
        '  e9: attacked by the chariot on h9',
        '  d8: would face the red general',
        '  f8: attacked by the cannon on f3 over the soldier on f5',
        '  e7: its own horse is there',
      ].join('\n'),
    );
  });

  it('sees through the king, and tells a protected piece from a loose one', () => {
    expect(reasonsOf('chess', 'R5k1/5ppp/8/8/8/8/8/6K1 b')).toContain(
      'attacked by the rook on a8 (once the king moves)',
    );
    expect(reasonsOf('chess', '7k/6Q1/5K2/8/8/8/8/8 b')).toContain('the queen is protected by the king on f6');
    expect(reasonsOf('chess', '7k/6Q1/8/8/8/8/8/K7 b')).toContain('it can take the queen');
  });

  it('explains a stalemate', () => {
    const { stdout } = show(['7k/5Q2/8/8/8/8/8/K7 b']);
    expect(stdout).toMatch(/^Stalemate/);
    expect(stdout).toContain('g8: attacked by the queen on f7');
  });

  it('numbers a UVa case by row and column', () => {
    const { stdout } = show('2 1 4 G 10 5 R 6 4'.split(' '));
    expect(stdout).toContain('(1,5): would face the red general');
    expect(stdout).toContain('(2,4): attacked by the chariot on (6,4)');
    expect(show(['1 1 5 G 10 5']).stdout).toContain('answers NO');
  });

  it.each([
    ['chess', '8/8/8/8/8/8/8/KK6 w', 'White has 2 kings and Black has 0 kings'],
    ['chess', 'P3k3/8/8/8/8/8/P7/K3p3 w', 'to the black pawn on e1 and the white pawn on a8.'],
    ['chess', '4k3/8/8/8/8/8/3R4/K3R3 w', 'the black king on e8 is in check from the rook on e1.'],
    ['chess', '4k3/8/8/8/8/8/8/4K3 w K -', 'castling right'],
    ['chess', '4k3/8/8/8/8/8/8/4K3 w - e6', 'en passant'],
    ['xiangqi', 'k8/9/9/9/9/9/9/9/4A4/3KA4 w', 'to the red advisor on e0 and the black general on a9.'],
    ['xiangqi', '4k4/9/9/9/9/9/9/9/9/4K4 w', 'The generals face'],
    ['xiangqi', '3k5/9/9/3c5/9/9/3P5/9/9/4K4 w', 'to the red soldier on d3.'],
    ['xiangqi', '3k5/9/9/3c5/9/9/3N5/9/9/3K5 b', 'from the cannon on d6 over the horse on d3.'],
  ])('explains the flaw of %s %s', (rules, fen, words) => {
    expect(sceneOf(rules, fen).remarks[0]).toContain(words);
  });
});

describe('the terminal', () => {
  it('shows the safe squares and counts of a ChessCover board', () => {
    const rows = ['UUUUU', 'UQUUK', 'UUUPU', 'RUUUU'];
    const { counts } = referenceChessCover(rows);
    const drawn = [...show([rows.join('/')]).stdout.matchAll(/│(.*)│(.*)/g)];
    const byRow = (symbol) =>
      rows.map((row, y) => [...row].map((letter, x) => symbol(letter, counts[(3 - y) * 5 + x])));
    const cells = (part) => drawn.map((match) => match[part].trim().split(/ +/));
    expect(cells(1)).toEqual(byRow((letter, count) => (letter === 'U' ? String(count || '·') : letter)));
    expect(cells(2)).toEqual(byRow((_, count) => String(count || '-')));
  });

  it.each([SMOTHERED, XIANGQI_MATE, 'UU/UQ'])('says the same with colour as without, in 80 columns: %s', (board) => {
    const plain = show([board]).stdout;
    const coloured = show([board], { env: { ...PLAIN, FORCE_COLOR: '1' } }).stdout;
    const trimmed = (text) => text.replace(/ +$/gm, '');
    expect(plain).not.toContain('\x1b');
    expect(coloured).toContain('\x1b');
    expect(trimmed(stripVTControlCharacters(coloured))).toBe(plain);
    expect(widest(plain)).toBeLessThanOrEqual(80);
  });

  it.each(['1x1', '24x32', '72x72', '73x1', '1x1024', '1024x1024'])('keeps a %s board in bounds', (size) => {
    const cwd = scratch({ 'a.txt': generated({ rules: 'chesscover', count: 1, size }) });
    const { status, stdout } = show(['a.txt', '--svg', 'a.svg'], { cwd });
    expect(status).toBe(0);
    expect(widest(stdout)).toBeLessThanOrEqual(80);
    expect(stdout.split('\n').length).toBeLessThan(100);
    expect(readFileSync(join(cwd, 'a.svg')).length).toBeLessThan(1 << 20);
  });
});

describe('finding the board', () => {
  it('takes a board in any spelling', () => {
    const cover = show(['UU/UQ']).stdout;
    for (const args of [['UU', 'UQ'], ['uu uq'], ['["UU","UQ"]'], ['{"UU",\n "UQ"}']])
      expect(show(args).stdout).toBe(cover);
    expect(cover).toMatch(/^0 safe squares/);
    expect(show(SMOTHERED.split(' ')).stdout).toBe(show([SMOTHERED]).stdout);
    expect(show([`[FEN "${SMOTHERED}"]`]).stdout).toMatch(/^Checkmate/);
  });

  it('takes a game with its tags, and plays it from its FEN', () => {
    expect(show(['[White "a"]\n\n1. e4 e5']).stdout).toContain('Ply 2 of 2, after e7e5');
    expect(show(['[FEN "6rk/6pp/7N/8/8/8/8/6K1 w - - 0 1"]\n\n1. Nf7#']).stdout).toMatch(/^Checkmate/);
  });

  it('counts records as run does, across chunks and bad records', () => {
    const fens = generated({ rules: 'chess', count: 12_000 }).trim().split('\n');
    const rows = fens.map((fen, row) => `${row},${row % 3 === 1 ? '8/8 w' : fen}\n`);
    const text = `id,fen\n${rows.join('')}`;
    const cwd = scratch({ 'a.csv': text, 'a.csv.gz': gzipSync(text) });
    for (const name of ['a.csv', 'a.csv.gz', '-']) {
      const options = { cwd, input: name === '-' ? text : '' };
      expect(show([name, '--index', '11998'], options).stdout).toContain(`\n${fens[11_997]}\n`);
      const bad = show([name, '--index', '11999'], options);
      expect(bad).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/^\S+:12000: .*2 ranks/) });
      const past = show([name, '--index', '12001'], options);
      expect(past).toMatchObject({ status: 2, stderr: expect.stringContaining('12,000 records') });
    }
  });

  it.each([
    [[], 2, 'needs a board'],
    [['missing.fen'], 2, 'neither a file nor a board'],
    [['hello', '--rules', 'chess'], 2, 'neither a file nor a board'],
    [['a.fen', 'b.fen'], 2, 'one file'],
    [['.'], 2, 'takes one'],
    [['empty.fen'], 2, '0 records'],
    [['a.fen', '--index', '0'], 2, '--index'],
    [['a.fen', '--rules', 'go'], 2, '--rules'],
    [['a.fen', '--svg', './a.fen'], 2, 'both the input and the output'],
    [['a.fen', '--html', './a.fen'], 2, 'both the input and the output'],
    [['a.fen', '--html', 'a', '--svg', './a'], 2, 'the same place'],
    [['a.fen', '--html', 'no/a.html'], 3, 'no/a.html'],
    [['1. e4 e5', '--ply', '3', '--html', 'a.html'], 2, 'has no ply 3; its last is 2'],
    [['1. e4 e4', '--html', 'a.html'], 1, 'is illegal'],
    [['a.fen', '--svg', 'no/a.svg'], 3, 'no/a.svg'],
    [['8/8/8/8/8/8/8/7X w', '--svg', 'a.svg'], 1, 'unknown letter'],
    [['UUU/UU'], 1, 'a row has 2 squares'],
    [['2 1 4 G 10 5'], 1, 'announces 2'],
  ])('refuses %j', (args, status, words) => {
    const cwd = scratch({ 'a.fen': SMOTHERED, 'b.fen': SMOTHERED, 'empty.fen': '' });
    expect(show(args, { cwd })).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(words) });
    expect(readFileSync(join(cwd, 'a.fen'), 'utf8')).toBe(SMOTHERED);
    expect(readdirSync(cwd).sort()).toEqual(['a.fen', 'b.fen', 'empty.fen']);
  });

  it('keeps control characters in a name or a comment from the terminal', () => {
    const cwd = scratch({ 'a\x1b[2J.fen': `${SMOTHERED} id "\x1b[31m\x07x";` });
    const { stdout } = show(['a\x1b[2J.fen'], { cwd });
    expect(stdout).toContain('id " [31m x"');
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  });
});

it('lets --side say who moves in a bare placement', () => {
  const [placement] = SMOTHERED.split(' ');
  const cwd = scratch({ 'in.csv': `fen,turn\n${placement},black\n` });
  expect(show([placement, '--side', 'b']).stdout).toContain('Checkmate: Black has lost');
  expect(show(['in.csv', '--side', 'turn'], { cwd }).stdout).toContain('Checkmate: Black has lost');
});

it('prints the page of a puzzle, and refuses a game too long for one', () => {
  const input = 'id,fen,line\n1,6rk/6pp/7N/8/8/8/8/6K1 w - - 0 1,h6f7\n';
  const { stdout } = show(['-', '--play', 'line', '--ply', '0', '--html', '-'], { input });
  const { game, ply } = JSON.parse(/type="application\/json">(.*)<\/script>/.exec(stdout)[1]);
  expect([ply, game.positions.map(({ last_move }) => last_move)]).toEqual([0, [null, 'h6f7']]);
  const endless = show(['-', '--html', '-'], { input: `1. e4 e5 ${'Nf3 Nf6 Ng1 Ng8 '.repeat(5000)}` });
  expect(endless).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('at most 20,000') });
});

describe('the SVG', () => {
  it('has a pixel for each square of a large board', () => {
    const rows = Array.from({ length: 40 }, (_, row) => (row % 9 ? 'U' : 'Q').padStart(row + 1, 'U').padEnd(50, 'U'));
    const { counts } = referenceChessCover(rows);
    const png = Buffer.from(/base64,([^"]+)/.exec(show([rows.join('/'), '--svg', '-']).stdout)[1], 'base64');
    const expected = rows.flatMap((row, y) => [
      0,
      ...[...row].map((letter, x) => (letter === 'U' ? Math.min(counts[(39 - y) * 50 + x], 4) : 5)),
    ]);
    expect([...inflateSync(png.subarray(png.indexOf('IDAT') + 4))]).toEqual(expected);
  });

  it('in the docs is what their command draws', () => {
    const read = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
    const [, fen] = /show "(.*)" --svg docs\/mate\.svg/.exec(read('pictures.md'));
    expect(show([fen, '--svg', '-']).stdout).toBe(read('mate.svg'));
  });
});
