import { Chess } from 'chessops/chess';
import { makeFen, parseFen } from 'chessops/fen';
import { parseSan } from 'chessops/san';
import { describe, expect, it } from 'vitest';
import { legalFens, referenceChess, referenceXiangqi } from '../reference/index.js';
import { chessWithRights, crowdedXiangqi } from '../support/boards.js';
import { loadFairyStockfish } from '../support/fairy-stockfish.js';
import { asPgn, chessGame, type SeededGame, xiangqiGame } from '../support/games.js';
import { ROUNDS } from '../support/mutate.js';
import { Random, times } from '../support/random.js';
import { rowsOf } from '../support/rows.js';

const random = new Random(11);
const SETS = [
  {
    name: 'chess',
    games: times(60, () => chessGame(random, false)),
    reaches: [/O-O-O/, /=N/, /#/, /e\.p/, /^R\dx?\w\d/],
  },
  { name: 'Chess960', games: times(80, () => chessGame(random, true)), reaches: [/O-O-O/, /O-O$/, /=/] },
  {
    name: 'Xiangqi',
    games: times(30, () => xiangqiGame(random, false)),
    reaches: [/前车/, /后炮/, /退/, /^[RHC][a-i]x?[a-i]\d/, /^[a-i]x/],
  },
  {
    name: 'stacked soldiers',
    games: times(60, () => xiangqiGame(random, true)),
    reaches: [/中兵/, /五[兵卒]/, /前[一二三四五六七八九]/, /^Pd/, /^[2-5]\d=/],
  },
];

const expectedRows = (games: SeededGame[]) =>
  games.flatMap(({ rows }, index) => rows.map((row) => ({ index: index + 1, plies: rows.length - 1, ...row })));

describe.each(SETS)('seeded games of $name', ({ games, reaches }) => {
  const expected = expectedRows(games);
  const columns = Object.keys(expected[0]);
  const notations = Object.keys(games[0].spellings);
  const pgn = (notation = notations[0]) => games.map((game) => asPgn(game, notation)).join('');

  it('reach the moves that they are for', () => {
    const moves = games.flatMap(({ spellings }) => Object.values(spellings).flat());
    expect(reaches.filter((pattern) => !moves.some((move) => pattern.test(move)))).toEqual([]);
  });

  it.each(notations)('agree with the library at every ply, in %s', async (notation) => {
    const rows = await rowsOf(pgn(notation), { columns });
    for (const [index, row] of expected.entries())
      if (JSON.stringify(rows[index]) !== JSON.stringify(row)) expect(rows[index]).toEqual(row);
    expect(rows).toHaveLength(expected.length);
  });

  it.each([
    ['last', ({ ply, plies }) => ply === plies],
    ['0', ({ ply }) => ply === 0],
    ['7', ({ ply }) => ply === 7],
    ['3-9', ({ ply }) => ply >= 3 && ply <= 9],
    ['12-', ({ ply }) => ply >= 12],
  ])('give the rows of --plies %s', async (plies, isWanted) => {
    expect(await rowsOf(pgn(), { columns, plies })).toEqual(expected.filter(isWanted));
  });

  it('have the results of their FENs', async () => {
    const results = 'board,safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw';
    const fens = expected.map(({ board }) => board).join('\n');
    expect(await rowsOf(pgn(), { columns: results })).toEqual(await rowsOf(fens, { columns: results }));
  });

  it('are played from a field, as text or as an array', async () => {
    const records = games.map(({ rows, spellings }, index) => {
      const moves = spellings[notations[index % notations.length]];
      return { fen: rows[0].board, line: index % 4 < 2 ? moves : moves.join(' ') };
    });
    const rows = await rowsOf(JSON.stringify(records), { play: 'line', plies: 'all', columns: 'index,ply,board' });
    expect(rows).toEqual(expected.map(({ index, ply, board }) => ({ index, ply, board })));
  });
});

describe('seeded games of Xiangqi agree with Fairy-Stockfish', () => {
  const fromZero = (move: string) => move.replace(/\d+/g, (rank) => String(Number(rank) - 1));
  const STARTS = [
    'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1',
    '3k5/9/2P6/2P6/2P6/6p2/6p2/6p2/9/5K3 w - - 0 1',
    '3k5/9/1P4P2/1P4P2/6P2/2p4p1/2p4p1/2p6/9/5K3 w - - 0 1',
  ];

  it('in its SAN, its coordinates and its WXF, with either first rank', async () => {
    const ffish = await loadFairyStockfish();
    const board = new ffish.Board('xiangqi');
    const games = times(30, (index) => {
      const fen = STARTS[index % 3];
      const plies = [];
      board.setFen(fen);
      while (plies.length < (index % 3 ? 12 : 120) && board.legalMoves()) {
        const uci = random.pick(board.legalMoves().split(' '));
        const [san, long, wxf] = ['SAN', 'LAN', 'XIANGQI_WXF'].map((name) => board.sanMove(uci, ffish.Notation[name]));
        board.push(uci);
        plies.push({ uci, san, long, wxf, board: board.fen().split(' ').slice(0, 2).join(' ') });
      }
      return { fen, plies };
    });
    board.delete();
    const all = games.flatMap(({ plies }) => plies);
    for (const pattern of [/^\d\d=/, /^[A-Z][a-i]x?[a-i]/, /^[A-Z]\d+x?[a-i]/, /10/])
      expect(
        all.some(({ san, wxf }) => pattern.test(san) || pattern.test(wxf)),
        String(pattern),
      ).toBe(true);

    const spellings = [
      ({ uci }) => uci,
      ({ san }) => san,
      ({ san }) => fromZero(san),
      ({ long }) => long,
      ({ san, uci }) =>
        fromZero(
          san.replace(/^P[a-i]?\d*(?=x?[a-i]\d)/, (origin) => (origin.length > 1 || san.includes('x') ? uci[0] : '')),
        ),
      ({ wxf }) => wxf,
      ({ wxf }) => wxf.replace('=', '.'),
    ];
    for (const spell of spellings) {
      const text = games.map(({ fen, plies }) => `[FEN "${fen}"]\n\n1. ${plies.map(spell).join(' ')} *\n\n`).join('');
      const rows = await rowsOf(text, { plies: '1-', columns: 'last_move,board' });
      expect(
        rows.map((row) => `${row.last_move} ${row.board.replace(/ -.*/, '')}`),
        String(spell),
      ).toEqual(all.map((ply) => `${fromZero(ply.uci)} ${ply.board}`));
    }
  });
});

describe('of all that can be written, only legal moves are played', () => {
  const squaresOf = (files: string, ranks: string) =>
    [...ranks].flatMap((rank) => [...files].map((file) => file + rank));
  const placementOf = (fen: string) => fen.split(' ')[0];

  /** For each move, the placement that it leads to, or the code of its fault. */
  async function outcomesOf(fen: string, moves: string[]): Promise<string[]> {
    const table = ['fen,line', ...moves.map((move) => `${fen},${move}`), `${fen},`].join('\n');
    const rows = await rowsOf(table, { play: 'line', columns: 'board', onError: 'keep' });
    return rows.slice(0, -1).map(({ board, error }) => error ?? placementOf(board));
  }

  it.each([
    ['chess', chessWithRights, referenceChess, squaresOf('abcdefgh', '12345678'), ['', 'q', 'r', 'b', 'n']],
    ['xiangqi', crowdedXiangqi, referenceXiangqi, squaresOf('abcdefghi', '0123456789'), ['']],
  ])('in the coordinates of %s', async (rules, make, reference, squares, promotions) => {
    const fens = times(ROUNDS / 2, () => make(random)).filter((fen) => reference(fen).status !== 'illegal');
    expect(fens.length).toBeGreaterThan(ROUNDS / 10);
    for (const fen of fens) {
      const { pieces } = reference(fen);
      const origins = squares.filter((_, square) => pieces[square] || square === 28);
      const moves = origins.flatMap((from) =>
        squares.flatMap((to) => (/[27].[18]/.test(from + to) ? promotions : ['']).map((kind) => from + to + kind)),
      );
      const found = new Set(await outcomesOf(fen, moves));
      expect(found, fen).toEqual(new Set(['illegal-move', ...legalFens(rules, fen).map(placementOf)]));
    }
  });

  it('in SAN', async () => {
    const pieces = ['', ...'NBRQK', 'Nb', 'Ra', 'R1', ...[...'abcdefgh'].map((file) => `${file}x`)];
    const moves = squaresOf('abcdefgh', '12345678').flatMap((to) => pieces.map((piece) => piece + to));
    moves.push('O-O', 'O-O-O');
    const fens = SETS.slice(0, 2).flatMap(({ games }) => games.slice(0, 30).map(({ rows }) => random.pick(rows).board));
    const seen = new Set();
    for (const fen of fens) {
      const found = await outcomesOf(fen, moves);
      const start = Chess.fromSetup(parseFen(fen).unwrap()).unwrap();
      const wanted = moves.map((san) => {
        const position = start.clone();
        const move = parseSan(position, san);
        // The library takes a king's move onto its rook for castling.
        if (!move || (san[0] === 'K' && position.board[position.turn].has(move.to))) return 'none';
        position.play(move);
        return placementOf(makeFen(position.toSetup()));
      });
      for (const outcome of found) seen.add(outcome);
      expect(
        found.map((outcome) => outcome.replace(/(illegal|ambiguous)-move/, 'none')),
        fen,
      ).toEqual(wanted);
    }
    expect(seen).toContain('ambiguous-move');
  });
});
