// The columns and planes that describe a position, against chessops, elephantops and the reference solvers.
import { join } from 'node:path';
import { Chess, castlingSide } from 'chessops/chess';
import { makeFen, parseFen } from 'chessops/fen';
import { makeSan } from 'chessops/san';
import { kingCastlesTo, makeUci, parseUci } from 'chessops/util';
import { parseFen as parseXiangqiFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { describe, expect, it } from 'vitest';
import { analyze } from '../../dist/src/index.js';
import { referenceChess, referenceXiangqi } from '../reference/index.js';
import { iccs } from '../reference/xiangqi-notation.mjs';
import { anyPlacement, chessWithRights, crowdedXiangqi } from '../support/boards.js';
import { asPgn, chessGame, xiangqiGame } from '../support/games.js';
import { scratch } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { failureOf, maskText, npyOf, rowsOf, runOn } from '../support/rows.js';

const random = new Random(12);
const START = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
const XIANGQI_START = 'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1';

const chessOf = (fen) => Chess.fromSetup(parseFen(fen).unwrap()).unwrap();
const movesOf = (position) => [...position.allDests()].flatMap(([from, set]) => [...set].map((to) => ({ from, to })));

function chessMoves(fen, isChess960) {
  const position = chessOf(fen);
  return movesOf(position).flatMap((move) => {
    const wing = castlingSide(position, move);
    if (wing && !isChess960) return makeUci({ ...move, to: kingCastlesTo(position.turn, wing) });
    const promotes = position.board.getRole(move.from) === 'pawn' && (move.to < 8 || move.to >= 56);
    return promotes ? [...'qrbn'].map((letter) => makeUci(move) + letter) : makeUci(move);
  });
}

const xiangqiMoves = (fen) => movesOf(Xiangqi.fromSetup(parseXiangqiFen(fen).unwrap()).unwrap()).map(iccs);

/** A letter or a dot for each square, in the order of a mask's bits. */
const squaresOf = (fen) => [
  ...fen
    .split(' ')[0]
    .split('/')
    .reverse()
    .join('')
    .replace(/\d/g, (gap) => '.'.repeat(gap)),
];
const maskWhere = (squares, pattern) =>
  squares.reduce((mask, letter, square) => (pattern.test(letter) ? mask | (1n << BigInt(square)) : mask), 0n);
function onesIn(bytes) {
  const ones = [];
  for (let index = 0; index < bytes.length; index++) if (bytes[index]) ones.push(index);
  return ones;
}

const swapCase = (text) => text.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) ^ 32));
const mirror = (move) => move?.replace(/(?<=[a-zA-Z])\d/g, (rank) => String(9 - rank)) ?? null;

function turned(fen) {
  const [placement, side, rights, passed, ...counters] = fen.split(' ');
  if (side === 'w') return fen;
  const swapped = swapCase(rights);
  const ordered = swapped.replace(/[a-z]/g, '') + swapped.replace(/[^a-z]/g, '');
  return [swapCase(placement.split('/').reverse().join('/')), 'w', ordered, mirror(passed), ...counters].join(' ');
}

const CHESS = { width: 8, area: 64, firstRank: 1 };
const XIANGQI = { width: 9, area: 90, firstRank: 0 };
const SETS = [
  { ...CHESS, name: 'chess', games: times(12, () => chessGame(random, false)), list: (fen) => chessMoves(fen, false) },
  { ...CHESS, name: 'Chess960', games: times(16, () => chessGame(random, true)), list: (fen) => chessMoves(fen, true) },
  { ...XIANGQI, name: 'Xiangqi', games: times(6, () => xiangqiGame(random, false)), list: xiangqiMoves },
];

describe.each(SETS)('games of $name', ({ games, list, width, area, firstRank }) => {
  const pgn = games.map((game) => asPgn(game, Object.keys(game.spellings)[0])).join('');
  const played = games.flatMap(({ rows }) => rows);
  const squareAt = (move, at) => move.charCodeAt(at) - 97 + width * (move[at + 1] - firstRank);
  const indexOf = (move) => squareAt(move, 0) * area + squareAt(move, 2);

  it.each(['white', 'mover'])("have the library's legal moves, in text and in planes, with --pov %s", async (pov) => {
    const rows = await rowsOf(pgn, { pov, columns: 'board,side,move,last_move,move_index,legal_moves' });
    const { data } = await npyOf(pgn, { pov, planes: 'legal,side' });
    const rowBytes = area * area + area;
    expect([rows.length, data.length]).toEqual([played.length, played.length * rowBytes]);
    for (const [index, real] of played.entries()) {
      const side = real.board.split(' ')[1];
      const [board, move, last_move] =
        pov === 'mover' && side === 'b'
          ? [turned(real.board), mirror(real.move), mirror(real.last_move)]
          : [real.board, real.move, real.last_move];
      const moves = list(board).sort();
      const legal_moves = moves.join(' ') || null;
      expect(rows[index]).toEqual({ board, side, move, last_move, move_index: move && indexOf(move), legal_moves });
      const planes = data.subarray(index * rowBytes, (index + 1) * rowBytes);
      expect(onesIn(planes.subarray(0, -area)).join()).toBe(
        [...new Set(moves.map(indexOf))].sort((a, b) => a - b).join(),
      );
      expect(onesIn(planes.subarray(-area)).length).toBe(side === 'w' ? area : 0);
      if (move) expect(planes[rows[index].move_index]).toBe(1);
    }
  });

  it('have, with --pov mover, the results and planes of the turned FENs', async () => {
    const fens = played.map(({ board }) => turned(board)).join('\n');
    const columns = 'board,key,safe_map,status,white_attacks,black_attacks,moves,checkers,pins,hanging,own_pieces,flaw';
    const expected = await rowsOf(fens, { columns });
    expect(await rowsOf(pgn, { columns, pov: 'mover' })).toEqual(expected);
    expect(await rowsOf(played.map(({ board }) => board).join('\n'), { columns, pov: 'mover' })).toEqual(expected);
    const planes = 'pieces,counts,hanging';
    expect((await npyOf(pgn, { planes, pov: 'mover' })).data.equals((await npyOf(fens, { planes })).data)).toBe(true);
  });
});

describe('--pov mover', () => {
  it('spells SAN for the turned board', async () => {
    const pgn = SETS[0].games.map((game) => asPgn(game, 'SAN')).join('');
    const rows = await rowsOf(pgn, { pov: 'mover', columns: 'board,move,move_san', where: 'move!=' });
    expect(rows.map(({ move_san }) => move_san)).toEqual(
      rows.map(({ board, move }) => makeSan(chessOf(board), parseUci(move))),
    );
  });

  it('turns evaluations, and leaves passes, comments and fields alone', async () => {
    const pgn =
      '[Result "1-0"]\n\n1. e4 {[%eval 0.3] e4} -- {[%eval 0.5]} 2. d4 {[%eval #2]} d5 3. a3 {[%eval 0]} 1-0\n';
    const rows = await rowsOf(pgn, { pov: 'mover', plies: '1-', columns: 'move,move_index,eval,mate,comment,Result' });
    expect(rows.map(Object.values)).toEqual([
      ['0000', null, -30, null, '[%eval 0.3] e4', '1-0'],
      ['d2d4', 11 * 64 + 27, 50, null, '[%eval 0.5]', '1-0'],
      ['d2d4', 11 * 64 + 27, null, -2, '[%eval #2]', '1-0'],
      ['a2a3', 8 * 64 + 16, null, null, null, '1-0'],
      [null, null, 0, null, '[%eval 0]', '1-0'],
    ]);
  });

  it('keeps the counters that a FEN has, and only those', async () => {
    const fens = ['r3k3/8/8/8/4Pp2/8/8/4K2R b Kq e3', '4k3/8/8/8/8/8/8/4K3 b', '4k3/8/8/8/8/8/8/4K3 b - - 12 345'];
    expect((await rowsOf(fens.join('\n'), { pov: 'mover', columns: 'board' })).map(({ board }) => board)).toEqual([
      '4k2r/8/8/4pP2/8/8/8/R3K3 w Qk e6',
      '4k3/8/8/8/8/8/8/4K3 w - -',
      '4k3/8/8/8/8/8/8/4K3 w - - 12 345',
    ]);
  });

  it('turns a UVa case, which is still judged the same', async () => {
    const cases = '2 1 4\nG 10 5\nR 6 4\n\n3 1 5\nH 4 5\nG 10 5\nC 7 5\n\n0 0 0\n';
    const rows = await rowsOf(cases, { columns: 'board,status,key' });
    const expected = await rowsOf(rows.map(({ board }) => turned(board)).join('\n'), { columns: 'board,status,key' });
    expect(await rowsOf(cases, { columns: 'board,status,key', pov: 'mover' })).toEqual(expected);
    expect(await rowsOf(cases, { columns: 'status', pov: 'mover' })).toEqual(rows.map(({ status }) => ({ status })));
    expect(await rowsOf(cases, { columns: 'status,side' })).toEqual(rows.map(({ status }) => ({ status, side: 'b' })));
  });
});

describe.each([
  ['chess', chessWithRights, referenceChess, { pawns: 'p', knights: 'n', bishops: 'b', rooks: 'r', queens: 'q' }],
  [
    'xiangqi',
    crowdedXiangqi,
    referenceXiangqi,
    { soldiers: 'p', horses: 'n', elephants: 'b', chariots: 'r', cannons: 'c', advisors: 'a', generals: 'k' },
  ],
])('any position of %s', (rules, make, reference, kinds) => {
  const fens = [...times(400, () => make(random)), ...times(100, () => anyPlacement(random, rules))];
  const area = squaresOf(fens[0]).length;

  function masksOf(fen) {
    const squares = squaresOf(fen);
    const [white, black] = [maskWhere(squares, /[A-Z]/), maskWhere(squares, /[a-z]/)];
    const [own, enemy] = fen.split(' ')[1] === 'b' ? [black, white] : [white, black];
    const ofKinds = Object.entries({ ...kinds, kings: 'k' }).map(([name, letter]) => [
      name,
      maskWhere(squares, new RegExp(letter, 'i')),
    ]);
    return {
      white_pieces: white,
      black_pieces: black,
      own_pieces: own,
      enemy_pieces: enemy,
      occupied: white | black,
      ...Object.fromEntries(ofKinds),
    };
  }

  it('has the masks of its pieces, as columns and as planes', async () => {
    const names = Object.keys(masksOf(fens[0]));
    const expected = fens.map((fen) => Object.values(masksOf(fen)));
    const rows = await rowsOf(fens.join('\n'), { rules, columns: names });
    expect(rows.map(Object.values)).toEqual(expected.map((masks) => masks.map((mask) => maskText(mask, area))));
    const bits = expected.flat().flatMap((mask) => times(area, (square) => Number((mask >> BigInt(square)) & 1n)));
    expect((await npyOf(fens.join('\n'), { rules, planes: names })).data.equals(Buffer.from(bits))).toBe(true);
  });

  it("has both sides' pins, and a legal move for each that is counted", async () => {
    const rows = await rowsOf(fens.join('\n'), { rules, columns: 'pins,legal_moves' });
    let pinnedEnemies = 0;
    for (const [index, fen] of fens.entries()) {
      const { status, pinned, moves } = reference(fen);
      const { pins, legal_moves } = rows[index];
      expect(legal_moves?.split(' ').length ?? 0, fen).toBe(moves ?? 0);
      if (status === 'illegal') expect(pins).toBeNull();
      // The enemy's pins can be asked of the reference only if it could be to move.
      if (status !== 'none') continue;
      const theirs = reference(
        fen.replace(/ ([wb]).*/, (_, side) => (side === 'w' ? ' b - - 0 1' : ' w - - 0 1')),
      ).pinned;
      expect(pins, fen).toBe(maskText(pinned | theirs, area));
      pinnedEnemies += Number(theirs !== 0n);
    }
    expect(pinnedEnemies).toBeGreaterThan(2);
  });

  it('has zeros for the planes that an illegal position lacks', async () => {
    const illegal = fens.filter((fen) => reference(fen).status === 'illegal');
    const { data } = await npyOf(illegal.join('\n'), { rules, planes: 'legal,pins,checkers' });
    expect([illegal.length > 50, data.length, data.some(Boolean)]).toEqual([
      true,
      illegal.length * (area + 2) * area,
      false,
    ]);
  });
});

describe('rights', () => {
  it('are those of chessops, in the planes', async () => {
    const fens = SETS.slice(0, 2).flatMap(({ games }) => games.flatMap(({ rows }) => rows.map(({ board }) => board)));
    const { data } = await npyOf(fens.join('\n'), { planes: 'castling,en_passant' });
    const expected = fens.map((fen) => {
      const { castlingRights, epSquare } = chessOf(fen).toSetup();
      return [...castlingRights, ...(epSquare === undefined ? [] : [64 + epSquare])];
    });
    expect(fens.map((_, index) => onesIn(data.subarray(128 * index, 128 * index + 128)))).toEqual(expected);
    expect(expected.flat().some((square) => square >= 64)).toBe(true);
  });
});

describe('key', () => {
  const keyOf = (fen) => `0x${analyze(fen).key.toString(16).padStart(16, '0')}`;

  // Users store keys, and are promised the same ones from every release. Never change these.
  it.each([
    [START, '0xee2049d74fd12f11'],
    ['r3k2r/8/8/8/4Pp2/8/8/R3K2R b Kq e3 0 1', '0xad3d88a83006f65d'],
    ['1r2k1r1/8/8/8/8/8/8/RR2K3 w Bk - 0 1', '0xc2806fa3eb8b842b'],
    ['8/8/8/8/8/8/8/8 b - - 0 1', '0x1c728780035a0397'],
    [XIANGQI_START, '0x7083781205c7c94b'],
    ['3k4r/9/9/9/9/9/9/9/4A4/R3K4 b - - 0 1', '0xae3b3acbf0d05515'],
  ])('of %s is %s', async (fen, key) => {
    expect([keyOf(fen), (await rowsOf(fen, { columns: 'key', where: `key=${key}` }))[0].key]).toEqual([key, key]);
  });

  it('is the same just where chessops finds the same position', async () => {
    const legal = times(600, () => chessWithRights(random)).filter(
      (fen) => Chess.fromSetup(parseFen(fen).unwrap()).isOk,
    );
    const fens = legal
      .filter((fen) => !referenceChess(fen).flaw)
      .flatMap((fen) => {
        const [placement, side, rights, passed] = fen.split(' ');
        return [
          fen,
          `${placement} ${side} ${rights} - 7 9`,
          `${placement} ${side} - ${passed}`,
          `${placement} ${side} - -`,
        ];
      });
    const keys = (await rowsOf(fens.join('\n'), { columns: 'key' })).map(({ key }) => key);
    const positions = fens.map((fen) => makeFen(chessOf(fen).toSetup(), { epd: true }));
    expect(fens.length).toBeGreaterThan(200);
    expect(keys.map((key) => keys.indexOf(key))).toEqual(positions.map((position) => positions.indexOf(position)));
  });

  it('ignores rights that are impossible, and how they are spelled', () => {
    const keys = ['K', 'H', 'KQkq', 'Hb'].map((rights) => keyOf(`4k3/8/8/8/8/8/8/4K2R w ${rights} e6 0 1`));
    expect(new Set(keys).size).toBe(1);
  });

  it.each([
    ['chess', 8, 8, 'PNBRQKpnbrqk'],
    ['xiangqi', 9, 10, 'PNBRCAKpnbrcak'],
  ])('tells apart every piece on every square of %s, and the side', async (rules, width, height, letters) => {
    const fens = times(width * height, (square) =>
      [...letters].flatMap((letter) => {
        const ranks = times(height, (rank) =>
          times(width, (file) => (rank * width + file === square ? letter : '1')).join(''),
        );
        const placement = ranks.join('/').replace(/1+/g, (gap) => String(gap.length));
        return [`${placement} w`, `${placement} b`];
      }),
    ).flat();
    expect(new Set((await rowsOf(fens.join('\n'), { rules, columns: 'key' })).map(({ key }) => key)).size).toBe(
      fens.length,
    );
  });
});

describe('the new names', () => {
  it('give way to fields', async () => {
    const rows = await rowsOf(`fen,side,key\n${START},left,7\n`, { columns: 'side,key,result_side' });
    expect(rows).toEqual([{ side: 'left', key: '7', result_side: 'w' }]);
  });

  it('warn of a JSON field that comes too late to be given way to', async () => {
    const early = `{"fen":"${START}"}\n`.repeat(5000);
    const warningsOf = async (last) => (await runOn(early + last, { columns: 'key', where: 'index>5000' })).warnings;
    expect(await warningsOf(`{"fen":"${START}","key":7}`)).toEqual([expect.stringMatching(/name of a result/)]);
    expect(await warningsOf(`{"fen":"${START}","side":7}`)).toEqual([]);
  });

  it('are in analyze', () => {
    expect(analyze('7k/8/8/8/8/8/8/K7 b')).toMatchObject({
      side: 'b',
      legalMoves: ['h8g7', 'h8g8', 'h8h7'],
      ownPieces: 1n << 63n,
    });
    expect(analyze('6k1/5ppp/8/8/8/8/5PPP/r5K1 w').legalMoves).toEqual([]);
    expect(analyze('8/8/8/8/8/8/8/K7 w').legalMoves).toBeNull();
    expect(analyze(XIANGQI_START)).toMatchObject({ generals: (1n << 85n) | 16n });
  });

  it.each([
    [XIANGQI_START, { planes: 'castling', output: 'x.npy' }, /xiangqi has no plane castling; it has counts/],
    [START, { columns: 'cannons' }, /chess has no column cannons/],
    [START, { planes: 'key', output: 'x.npy' }, /the column key is no mask, whole number or truth/],
    ['UQ\nUU\n', { pov: 'mover' }, /--pov mover applies only to chess and xiangqi/],
    ['UQ\nUU\n', { unique: true }, /--unique applies only to chess and xiangqi/],
  ])('are refused where they mean nothing: %#', async (input, { output, ...options }, message) => {
    const failure = await failureOf(input, output ? { ...options, output: join(scratch(), output) } : options);
    expect([failure.code, failure.message]).toEqual(['usage', expect.stringMatching(message)]);
  });
});
