import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { gzipSync, inflateSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { describe, expect, it, vi } from 'vitest';
import { describeBoard } from '../../dist/src/commands/show/describe.js';
import { explainPin, inspect } from '../../dist/src/commands/show/inspect.js';
import { show as showBoard } from '../../dist/src/commands/show/show.js';
import { run } from '../../dist/src/index.js';
import { markOf } from '../../dist/src/render/scene.js';
import { squareName, squaresOf } from '../../dist/src/rules/coordinates.js';
import { chess } from '../reference/chess.js';
import { referenceChessCover } from '../reference/index.js';
import { analyse, attackers, belongsTo, enemyOf, kings, successors } from '../reference/position.js';
import { xiangqi } from '../reference/xiangqi.js';
import { attackmap, generated, runToMemory, scratch } from '../support/product.js';

const SMOTHERED = '6rk/5Npp/8/8/8/8/8/6K1 b - -';
const XIANGQI_MATE = '2N4R1/4k4/4n3b/p7p/5P3/9/P4C2P/4B2c1/1r2A4/2BK1A3 b';
const PLAIN = { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined };

const command = (args, options = {}) => attackmap(['show', ...args], { env: PLAIN, ...options });

/** In this process, which spares each test a start of Node. Resolves to the text for standard output. */
async function show(operands, { cwd = '.', colour = false, ...options } = {}) {
  const home = process.cwd();
  vi.stubEnv('FORCE_COLOR', colour ? '1' : '0');
  vi.stubEnv('NO_COLOR', undefined);
  process.chdir(cwd);
  try {
    return await showBoard(operands, options, new AbortController().signal);
  } finally {
    process.chdir(home);
  }
}

const failure = (name, words) => ({ name, message: expect.stringMatching(words) });
const sceneOf = (rules, board) => describeBoard({ rules, format: 'fen', board, comment: null }, null);
const reasonsOf = (rules, board) => sceneOf(rules, board).king.steps.map(({ reason }) => reason);
const dataOf = (html) => JSON.parse(/type="application\/json">(.*)<\/script>/.exec(html)[1]);
const ascending = (squares) => squares.toSorted((a, b) => a - b);
const widest = (text) => Math.max(...text.split('\n').map((line) => line.length));

describe.each([
  { name: 'chess', rules: chess, firstRank: 1 },
  { name: 'xiangqi', rules: xiangqi, firstRank: 0 },
])('$name scenes against the reference', ({ name, rules, firstRank }) => {
  const dataset = generated({ rules: name, count: 60_000, seed: 4 });

  async function positions(where, limit) {
    const inputs = join(scratch({ 'games.fen': dataset }), 'games.fen');
    const { text } = await runToMemory({ inputs, columns: 'board', where, limit: limit - 1 });
    const fens = text.trim().split('\n').slice(1);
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

  it('says why each crossed square is unsafe', async () => {
    for (const fen of await positions('status=check', 40)) {
      const { board, turn } = rules.parse(fen);
      const scene = sceneOf(name, fen);
      for (const square of board.where((_, at) => markOf(scene, at) === 'exposed')) {
        const guards = attackers(rules.attacks, board.move(kings(board, turn)[0], square), square, enemyOf(turn));
        const [reason] = inspect(scene, square).summary.split('.');
        const named = [...reason.matchAll(/(?<!over) the \w+ on (\w\d)/g)].map((match) => match[1]);
        expect(named, fen).toEqual(guards.map((from) => squareName(scene, from)));
        expect(reason, fen).toContain(guards.length ? 'would be attacked' : 'would face');
      }
    }
  });

  it('names in a mate just the pins that hold a defender back', async () => {
    const inputs = join(scratch({ 'a.fen': generated({ rules: name, count: 400_000, seed: 9 }) }), 'a.fen');
    const { text } = await runToMemory({ inputs, columns: 'board', where: 'status == "checkmate" and pinned' });
    const seen = new Set();
    for (const fen of text.trim().split('\n').slice(1)) {
      const position = rules.parse(fen);
      const { board, turn } = position;
      const [king] = kings(board, turn);
      const checkersOn = (on) => attackers(rules.attacks, on, king, enemyOf(turn));
      const answers = rules
        .candidates(position)
        .filter((next) => !checkersOn(next.board).some((from) => checkersOn(board).includes(from)));
      const scene = sceneOf(name, fen);
      for (const square of squaresOf(analyse(rules, position).pinned)) {
        const isHeld = answers.some((next) => next.board.isEmpty(square));
        expect(scene.remarks.join().includes(`on ${squareName(scene, square)} cannot`), fen).toBe(isHeld);
        seen.add(isHeld);
      }
      expect(scene.remarks.join(), fen).not.toContain('Pinned');
      expect(/double|multiple/.test(scene.remarks.join()), fen).toBe(checkersOn(board).length > 1);
    }
    expect(seen.size).toBe(2);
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
  it('gives each kind of reason in a Xiangqi mate', async () => {
    expect(await show([XIANGQI_MATE])).toContain(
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

  it('explains a stalemate', async () => {
    const stdout = await show(['7k/5Q2/8/8/8/8/8/K7 b']);
    expect(stdout).toMatch(/^Stalemate/);
    expect(stdout).toContain('g8: attacked by the queen on f7');
  });

  it.each([
    [
      'chess',
      '3R2k1/5pbp/8/8/8/8/8/1B4RK b',
      'The bishop on g7 cannot block on f8: it is pinned to its king by the rook on g1.',
    ],
    ['chess', '6rk/5Nrp/8/8/8/8/1B6/K7 b', 'The rook on g7 cannot take the knight on f7: it is pinned'],
    ['chess', '8/8/3ppp2/3pkp2/3Pp3/2P3P1/8/K3R3 b - d3', 'The pawn on e4 cannot take the pawn on d4: it is pinned'],
    ['chess', '3qkb2/3p1p2/5N2/8/8/8/8/K3R3 b', 'It is a double check'],
    [
      'xiangqi',
      '2R1k4/4a4/9/9/9/9/9/9/9/4K4 b',
      'The advisor on e8 cannot block on d9: it keeps the generals from facing',
    ],
    ['xiangqi', '3k5/R8/9/9/9/9/9/9/9/4K4 b', 'no legal move, which loses in Xiangqi.'],
  ])('says why nothing helps in %s %s', (rules, fen, words) => {
    expect(sceneOf(rules, fen).remarks.join(' ')).toContain(words);
  });

  it("gives each UVa case the judge's answer", async () => {
    const data = `${generated({ rules: 'xiangqi', to: 'uva', count: 30 })}\n1 1 5 G 10 5\n2 1 4 G 10 5 R 2 1\n`;
    const answers = (await runToMemory({ data, to: 'judge' })).text.trim().split('\n');
    expect(new Set(answers).size).toBe(2);
    for (const [at, answer] of answers.entries())
      expect(await show([data], { index: at + 1 })).toContain(`the judge answers ${answer}.`);
  });

  it('numbers a UVa case by row and column', async () => {
    const { stdout } = command('2 1 4 G 10 5 R 6 4'.split(' '));
    expect(stdout).toContain('(1,5): would face the red general');
    expect(stdout).toContain('(2,4): attacked by the chariot on (6,4)');
    expect(await show(['1 1 5 G 10 5'])).toContain('answers NO');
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
  it('shows the safe squares and counts of a ChessCover board', async () => {
    const rows = ['UUUUU', 'UQUUK', 'UUUPU', 'RUUUU'];
    const { counts } = referenceChessCover(rows);
    const drawn = [...(await show([rows.join('/')])).matchAll(/│(.*)│(.*)/g)];
    const byRow = (symbol) =>
      rows.map((row, y) => [...row].map((letter, x) => symbol(letter, counts[(3 - y) * 5 + x])));
    const cells = (part) => drawn.map((match) => match[part].trim().split(/ +/));
    expect(cells(1)).toEqual(byRow((letter, count) => (letter === 'U' ? String(count || '·') : letter)));
    expect(cells(2)).toEqual(byRow((_, count) => String(count || '-')));
  });

  it.each([SMOTHERED, XIANGQI_MATE, 'UU/UQ'])(
    'says the same with colour as without, in 80 columns: %s',
    async (board) => {
      const plain = await show([board]);
      const coloured = await show([board], { colour: true });
      const trimmed = (text) => text.replace(/ +$/gm, '');
      expect(plain).not.toContain('\x1b');
      expect(coloured).toContain('\x1b');
      expect(trimmed(stripVTControlCharacters(coloured))).toBe(plain);
      expect(widest(plain)).toBeLessThanOrEqual(80);
    },
  );

  it('has colour under FORCE_COLOR, and none in a pipe', () => {
    expect(command(['UU/UQ'], { env: { ...PLAIN, FORCE_COLOR: '1' } }).stdout).toContain('\x1b');
    expect(command(['UU/UQ']).stdout).not.toContain('\x1b');
  });

  it.each(['1x1', '24x32', '72x72', '73x1', '1x1024', '1024x1024'])('keeps a %s board in bounds', async (size) => {
    const cwd = scratch({ 'a.txt': generated({ rules: 'chesscover', count: 1, size }) });
    const stdout = await show(['a.txt'], { cwd, svg: 'a.svg' });
    expect(widest(stdout)).toBeLessThanOrEqual(80);
    expect(stdout.split('\n').length).toBeLessThan(100);
    expect(readFileSync(join(cwd, 'a.svg')).length).toBeLessThan(1 << 20);
  });
});

describe('finding the board', () => {
  it('takes a board in any spelling', async () => {
    const cover = await show(['UU/UQ']);
    for (const args of [['UU', 'UQ'], ['uu uq'], ['["UU","UQ"]'], ['{"UU",\n "UQ"}']])
      expect(await show(args)).toBe(cover);
    expect(cover).toMatch(/^0 safe squares/);
    expect(await show(SMOTHERED.split(' '))).toBe(await show([SMOTHERED]));
    expect(await show([`[FEN "${SMOTHERED}"]`])).toMatch(/^Checkmate/);
  });

  it('takes a game with its tags, and plays it from its FEN', async () => {
    expect(await show(['[White "a"]\n\n1. e4 e5'])).toContain('Ply 2 of 2, after e7e5');
    expect(await show(['[FEN "6rk/6pp/7N/8/8/8/8/6K1 w - - 0 1"]\n\n1. Nf7#'])).toMatch(/^Checkmate/);
  });

  it.each([
    'UUU \nUPU \nUUU',
    '  UUU\r\n  UPU\r\n  UUU',
    '\tUU\n\tUQ\n\n\tQQQ',
    '["UU","UQ"]\n["UUU"]',
    `${SMOTHERED}\nb7/8/8/8/8/8/8/K6k w`,
    `${SMOTHERED} bm e4; id "1、2";`,
    `${SMOTHERED} 甲、乙`,
    `id,fen\n1,${SMOTHERED}`,
    `{"fen": "${XIANGQI_MATE}"}`,
    '1. e4 e5\n1. d4 d5 2. c4',
    '{甲、乙} 1. e4 {丙、丁}',
  ])('reads %j as a file of it', async (text) => {
    const ofFile = await show(['a'], { cwd: scratch({ a: text }) });
    expect(await show([text])).toBe(ofFile.replace('a, record 1\n', ''));
  });

  it.each([
    ['6k1/5ppp/8/8/8/8/r7/6K1\nb - - 0 25', '6k1/5ppp/8/8/8/8/r7/6K1 b - - 0 25', ''],
    ['6k1/5ppp/8/8/8/8/r7/6K1 b\r\n- -\r\n0 25\r\n\r\nRa1+ Kf2', 'after g1f2', ''],
    ['4k3/8/8/8/8/8/8/4K2R w K\nO-O', 'after e1g1', ''],
    ['position startpos\nmoves e2e4 e7e5', 'after e7e5', ''],
    ['3k5/9/9/9/9/9/9/9/9/4K2R1 w\n1、车二进九', 'after h0h9', ''],
    ['e4 e5\nNf3 Nc6', 'Ply 4 of 4', ''],
    ['1 e4 e5 2 Nf3', 'Ply 3 of 3', ''],
    ['炮二平五 马8进7\n马二进三 车9平8', 'Ply 4 of 4', ''],
    ['１、炮二平五、马８进７\n２、马二进三', 'Ply 3 of 3', ''],
    ['h2e2 h9g7', 'Xiangqi', ''],
    [`${SMOTHERED}\nBlack is mated`, 'Checkmate', 'the text after it is left out'],
    ['1. e4 (1. d4) e5', 'Ply 2 of 2', 'each variation'],
    ['1. e4 e5 1-0 So it ended.', 'Ply 2 of 2', 'after the result'],
    ['My game\n[White "a"]\n\n1. e4 {(1-0 soon)} *', 'Ply 1 of 1', 'before the first tag'],
  ])('reads all of %j, or says what it leaves out', async (text, words, omission) => {
    const warnings = [];
    expect(await show([text], { onWarning: (message) => warnings.push(message) })).toContain(words);
    expect(warnings).toEqual(omission ? [expect.stringContaining(omission)] : []);
  });

  it('counts records as run does, across chunks and bad records', async () => {
    const fens = generated({ rules: 'chess', count: 12_000 }).trim().split('\n');
    const rows = fens.map((fen, row) => `${row},${row % 3 === 1 ? '8/8 w' : fen}\n`);
    const text = `id,fen\n${rows.join('')}`;
    const cwd = scratch({ 'a.csv': text, 'a.csv.gz': gzipSync(text) });
    const [found, bad, past] = [`\n${fens[11_997]}\n`, /^\S+:12000: .*2 ranks/, /12,000 records/];
    for (const name of ['a.csv', 'a.csv.gz']) {
      expect(await show([name], { cwd, index: 11_998 })).toContain(found);
      await expect(show([name], { cwd, index: 11_999 })).rejects.toMatchObject(failure('InputError', bad));
      await expect(show([name], { cwd, index: 12_001 })).rejects.toMatchObject(failure('UsageError', past));
    }
    const piped = (index) => command(['-', '--index', index], { input: text });
    expect(piped('11998').stdout).toContain(found);
    expect(piped('11999')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(bad) });
    expect(piped('12001')).toMatchObject({ status: 2, stderr: expect.stringMatching(past) });
  });

  it.each([
    [[], {}, 'UsageError', 'needs a board'],
    [['missing.fen'], {}, 'UsageError', 'neither a file nor a board'],
    [['hello'], { rules: 'chess' }, 'UsageError', 'neither a file nor a board'],
    [['a.fen', 'b.fen'], {}, 'UsageError', 'one file'],
    [['.'], {}, 'UsageError', 'takes one'],
    [['empty.fen'], {}, 'UsageError', '0 records'],
    [['a.fen'], { limit: 2 }, 'UsageError', '--limit needs --where'],
    [['a.fen'], { where: 'safe > 0', limit: 0 }, 'UsageError', '--limit'],
    [['a.fen'], { where: 'saef > 0' }, 'UsageError', 'did you mean safe'],
    [['a.fen'], { where: 'safe > 64', html: 'a.html' }, 'UsageError', 'nothing in its 1 record matches'],
    [['e4 e5 Ke3'], {}, 'InputError', 'is illegal'],
    [['a.fen'], { index: 0 }, 'UsageError', '--index'],
    [['a.fen'], { rules: 'go' }, 'UsageError', '--rules'],
    [['a.fen'], { svg: './a.fen' }, 'UsageError', 'both the input and the output'],
    [['a.fen'], { html: './a.fen' }, 'UsageError', 'both the input and the output'],
    [['a.fen'], { html: 'a', svg: './a' }, 'UsageError', 'the same place'],
    [['a.fen'], { html: 'no/a.html' }, 'IoError', 'no/a.html'],
    [['1. e4 e5'], { ply: 3, html: 'a.html' }, 'UsageError', 'has no ply 3; its last is 2'],
    [['1. e4 e4'], { html: 'a.html' }, 'InputError', 'is illegal'],
    [['a.fen'], { svg: 'no/a.svg' }, 'IoError', 'no/a.svg'],
    [['8/8/8/8/8/8/8/7X w'], { svg: 'a.svg' }, 'InputError', 'unknown letter'],
    [['UUU/UU'], {}, 'InputError', 'a row has 2 squares'],
    [['2 1 4 G 10 5'], {}, 'InputError', 'announces 2'],
  ])('refuses %j with %j', async (operands, options, name, words) => {
    const cwd = scratch({ 'a.fen': SMOTHERED, 'b.fen': SMOTHERED, 'empty.fen': '' });
    await expect(show(operands, { cwd, ...options })).rejects.toMatchObject(failure(name, words));
    expect(readFileSync(join(cwd, 'a.fen'), 'utf8')).toBe(SMOTHERED);
    expect(readdirSync(cwd).sort()).toEqual(['a.fen', 'b.fen', 'empty.fen']);
  });

  it.each([
    [[], 2, 'needs a board'],
    [[SMOTHERED, '--svg', 'no/a.svg'], 3, 'no/a.svg'],
  ])('exits on %j with %i, and prints no board', (args, status, words) => {
    expect(command(args, { cwd: scratch() })).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringContaining(words),
    });
  });

  it('keeps control characters in a name or a comment from the terminal', async () => {
    const cwd = scratch({ 'a\x1b[2J.fen': `${SMOTHERED} id "\x1b[31m\x07x";` });
    const stdout = await show(['a\x1b[2J.fen'], { cwd });
    expect(stdout).toContain('id " [31m x"');
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  });
});

describe('--where', () => {
  /** Each matching record's index, with the plies that `run` keeps of it. */
  async function matchesOfRun(inputs, options) {
    const { text } = await runToMemory({ inputs, columns: 'index,result_ply', onError: 'skip', ...options });
    const matches = new Map();
    for (const [index, ply] of text
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => row.split(',').map(Number)))
      matches.set(index, [...(matches.get(index) ?? []), ply]);
    return [...matches];
  }
  const matchesOn = ({ games }) => games.map(({ details, matches }) => [Number(/\d+$/.exec(details.at(-1))), matches]);

  it.each([
    ['chess', ['status == "check" and index % 50 == 0', 'ply > 20']],
    ['xiangqi', ['checkers & cannons and index % 40 == 1', 'Result != "?"']],
  ])('lists what run keeps of %s games, across chunks and bad records', async (rules, where) => {
    const pgn = generated({ rules, to: 'pgn', count: 600 });
    const file = join(scratch({ 'a.pgn.gz': gzipSync(`${pgn}[Result "*"]\n\n1. a1a8 *\n\n${pgn}`) }), 'a.pgn.gz');
    const expected = await matchesOfRun(file, { where });
    const warnings = [];
    const page = async (limit) =>
      dataOf(await show([file], { where, limit, html: '-', onWarning: (message) => warnings.push(message) }));

    const all = await page(expected.length);
    expect([matchesOn(all), all.search.hasMore]).toEqual([expected, false]);
    expect(warnings.splice(0)).toEqual([expect.stringMatching(/a\.pgn\.gz:\d+: .*skipped 1 bad record/)]);
    const few = await page(2);
    expect([matchesOn(few), few.search.hasMore]).toEqual([expected.slice(0, 2), true]);
    expect(warnings).toEqual([expect.stringContaining('more records match than the 2')]);
    const [index, [ply]] = expected[0];
    expect(await show([file], { where })).toBe(await show([file], { index, ply }));
  });

  it('searches the fields and the moves of a table, also as Parquet', async () => {
    const start = '6rk/6pp/7N/8/8/8/8/6K1 w - - 0 1';
    const rows = ['Ann,1,h6f7', 'Bo,2,h6g4 g8f8', 'Cy,3,h6f7'].map((row) => `${row},${start}\n`);
    const cwd = scratch({ 'a.csv': `White,ply,line,fen\n${rows.join('')}` });
    await run({ inputs: join(cwd, 'a.csv'), output: join(cwd, 'a.parquet'), columns: 'White,ply,line,fen' });
    for (const name of ['a.csv', 'a.parquet']) {
      const found = async (options) => dataOf(await show([name], { cwd, play: 'line', html: '-', ...options })).games;
      expect(await found({ where: 'ply > 1 and checkers' })).toMatchObject([
        { title: 'Cy', moves: 'h6f7', matches: [1] },
      ]);
      expect(await found({ where: 'not checkers', ply: 1 })).toMatchObject([{ title: 'Bo', matches: [1] }]);
      expect(await found({ where: 'checkers', index: 3 })).toMatchObject([{ title: 'Cy' }]);
    }
  });

  it('searches boards without moves, and a pipe', async () => {
    const boards = 'UU/UQ\n'.repeat(3000);
    const { games } = dataOf(await show([`UUU/UPU\n${boards}`], { where: 'safe=0', limit: 5000, html: '-' }));
    expect(games).toHaveLength(3000);
    const piped = command(['-', '--where', 'safe > 0', '--where', 'index > 1'], { input: `UUU/UPU\n${boards}UU/UP\n` });
    expect(piped).toMatchObject({ status: 0, stdout: expect.stringContaining('record 3002'), stderr: '' });
  });
});

it('lets --side say who moves in a bare placement', async () => {
  const [placement] = SMOTHERED.split(' ');
  const cwd = scratch({ 'in.csv': `fen,turn\n${placement},black\n` });
  expect(command([placement, '--side', 'b']).stdout).toContain('Checkmate: Black has lost');
  expect(await show(['in.csv'], { cwd, side: 'turn' })).toContain('Checkmate: Black has lost');
});

it('prints the page of a puzzle, and refuses a game too long for one', () => {
  const input = 'id,fen,line\n1,6rk/6pp/7N/8/8/8/8/6K1 w - - 0 1,h6f7\n';
  const { stdout } = command(['-', '--play', 'line', '--ply', '0', '--html', '-'], { input });
  expect(dataOf(stdout).games).toMatchObject([{ matches: [0], moves: 'h6f7' }]);
  const endless = command(['-', '--html', '-'], { input: `1. e4 e5 ${'Nf3 Nf6 Ng1 Ng8 '.repeat(5000)}` });
  expect(endless).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('at most 20,000') });
});

it('gives the notice of each package whose code is in the page', async () => {
  const options = {
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
    external: ['*/binary.js'],
  } as const;
  const { inputs } = buildSync({ entryPoints: ['src/page/main.ts'], ...options }).metafile;
  const packages = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const [notices] = /<!--.*-->/s.exec(await show([SMOTHERED], { html: '-' }));
  expect(packages).toContain('node_modules/jsep');
  for (const folder of ['.', ...packages])
    expect(notices).toContain(/^Copyright.*/m.exec(readFileSync(join(folder, 'LICENSE'), 'utf8'))[0]);
  expect(notices).toMatch(/AssemblyScript.*Apache License.*Permission is hereby granted/s);
});

describe('the SVG', () => {
  it('has a pixel for each square of a large board', async () => {
    const rows = Array.from({ length: 40 }, (_, row) => (row % 9 ? 'U' : 'Q').padStart(row + 1, 'U').padEnd(50, 'U'));
    const { counts } = referenceChessCover(rows);
    const png = Buffer.from(/base64,([^"]+)/.exec(await show([rows.join('/')], { svg: '-' }))[1], 'base64');
    const expected = rows.flatMap((row, y) => [
      0,
      ...[...row].map((letter, x) => (letter === 'U' ? Math.min(counts[(39 - y) * 50 + x], 4) : 5)),
    ]);
    expect([...inflateSync(png.subarray(png.indexOf('IDAT') + 4))]).toEqual(expected);
  });

  it('in the docs is what their command draws', () => {
    const read = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
    const [, fen] = /show "(.*)" --svg mate\.svg/.exec(read('reference/pictures.md'));
    expect(command([fen, '--svg', '-']).stdout).toBe(read('images/mate.svg'));
  });
});
