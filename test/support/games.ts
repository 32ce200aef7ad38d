// Seeded games, played and spelled by chessops and elephantops, with the rows that each must give.
import { Chess, castlingSide, normalizeMove } from 'chessops/chess';
import { makeFen, parseFen } from 'chessops/fen';
import { makeSan } from 'chessops/san';
import { kingCastlesTo, makeSquare, makeUci, roleToChar } from 'chessops/util';
import { makeFen as makeXiangqiFen, parseFen as parseXiangqiFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { algebraicNotations, iccs, relativeNotations } from '../reference/xiangqi-notation.mjs';
import { type Random, times } from './random.js';

export interface SeededGame {
  tags: Record<string, string>;
  /** The moves, in each notation. */
  spellings: Record<string, string[]>;
  /** For each ply, the columns that it must have. */
  rows: Record<string, unknown>[];
}

/** Narrows the moves that a game is to choose from. */
type Style = (position, moves: object[]) => object[];

const ANY_MOVE: Style = (_, moves) => moves;

const legalMoves = (position) =>
  [...position.allDests()].flatMap(([from, set]) => [...set].map((to) => ({ from, to })));

function play(position, plies: number, choose, describe, fenOf): Omit<SeededGame, 'tags'> {
  const spellings = {};
  const rows = [];
  for (let ply = 0; ; ply++) {
    const moves = ply < plies ? legalMoves(position) : [];
    const move = moves.length ? choose(moves) : undefined;
    const { cells, texts = {} } = describe(move);
    rows.push({ ply, board: fenOf(position.toSetup()), ...cells, last_move: rows.at(-1)?.move ?? null });
    if (!move) return { spellings, rows };
    for (const [name, text] of Object.entries(texts)) spellings[name] = [...(spellings[name] ?? []), text];
    position.play(move);
  }
}

/** Any order with the king between the rooks, and for Black another: all that castling depends on. */
function shuffledStart(random: Random): string {
  const rank = (): string => {
    const letters = [...'xxxqnnbb'].map((letter) => [random.fraction(), letter] as const).sort(([a], [b]) => a - b);
    const royals = [...'rkr'];
    return letters.map(([, letter]) => (letter === 'x' ? royals.shift() : letter)).join('');
  };
  return `${rank()}/pppppppp/8/8/8/8/PPPPPPPP/${rank().toUpperCase()} w KQkq - 0 1`;
}

export function chessGame(random: Random, isChess960: boolean, style = ANY_MOVE): SeededGame {
  const tags = isChess960 ? { Variant: 'Chess960', FEN: shuffledStart(random) } : {};
  const position = tags.FEN ? Chess.fromSetup(parseFen(tags.FEN).unwrap()).unwrap() : Chess.default();
  const roleAt = (square: number) => position.board.getRole(square);

  // Random play hardly ever castles or takes en passant, unless it is urged to.
  const choose = (all) => {
    const moves = style(position, all);
    const rare = moves.filter(
      (move) => castlingSide(position, move) || (move.to === position.epSquare && roleAt(move.from) === 'pawn'),
    );
    const keepsRights = moves.filter(
      ({ from }) => roleAt(from) !== 'king' && !position.castles.castlingRights.has(from),
    );
    const move = random.pick([rare, keepsRights].find((some) => some.length && random.chance(0.8)) ?? moves);
    const promotes = roleAt(move.from) === 'pawn' && (move.to < 8 || move.to >= 56);
    return promotes ? { ...move, promotion: random.pick(['queen', 'knight', 'rook', 'bishop']) } : move;
  };

  const describe = (move) => {
    if (!move) return { cells: { move: null, move_san: null } };
    const wing = castlingSide(position, move);
    const ontoRook = makeUci(normalizeMove(position, move));
    const uci = wing && !isChess960 ? makeUci({ from: move.from, to: kingCastlesTo(position.turn, wing) }) : ontoRook;
    const san = makeSan(position, move);
    const letter = roleToChar(roleAt(move.from)).toUpperCase().replace('P', '');
    const joint = san.includes('x') ? 'x' : '-';
    const long = `${letter}${makeSquare(move.from)}${joint}${makeSquare(move.to)}${/=./.exec(san)?.[0] ?? ''}`;
    const isEnPassant = !letter && move.to === position.epSquare;
    const texts = {
      SAN: san,
      'SAN as people write it': san.replaceAll('O', '0').replace(/[x=+#]/g, '') + (isEnPassant ? ' e.p.' : ''),
      figurines: san.replace(/^[KQRBN]/, (name) => '♔♕♖♗♘'.charAt('KQRBN'.indexOf(name))),
      'long algebraic': wing ? san : long,
      UCI: uci,
      'UCI that castles onto the rook': ontoRook,
    };
    return { cells: { move: uci, move_san: san }, texts };
  };
  return { tags, ...play(position, random.between(1, 200), choose, describe, makeFen) };
}

/** Three, four and five soldiers on a file, and two files with several. */
const STACKED_SOLDIERS = [
  '3k5/2P6/2P6/2P6/2P6/6p2/6p2/6p2/6p2/5K3 w - - 0 1',
  '3k4P/8P/8P/8P/8P/p8/p8/p8/p8/p4K3 b - - 3 7',
  '3k5/9/1P4P2/1P4P2/6P2/2p4p1/2p4p1/2p6/9/5K3 w - - 0 1',
];

export function xiangqiGame(random: Random, isStacked: boolean, style = ANY_MOVE): SeededGame {
  const tags = isStacked ? { FEN: random.pick(STACKED_SOLDIERS) } : {};
  const position = tags.FEN ? Xiangqi.fromSetup(parseXiangqiFen(tags.FEN).unwrap()).unwrap() : Xiangqi.default();
  const describe = (move) => {
    if (!move) return { cells: { move: null } };
    const pieces = times(90, (point) => position.board.get(point));
    const isRival = (point: number) =>
      point !== move.from && pieces[point].role === pieces[move.from].role && position.dests(point).has(move.to);
    const texts = {
      ICCS: iccs(move),
      'ICCS with a dash': iccs(move).replace(/\d/, '$&-').toUpperCase(),
      ...relativeNotations(pieces, move),
      ...algebraicNotations(pieces, move, [...position.board[position.turn]].filter(isRival)),
    };
    return { cells: { move: iccs(move) }, texts };
  };
  const plies = random.between(1, isStacked ? 20 : 150);
  return { tags, ...play(position, plies, (moves) => random.pick(style(position, moves)), describe, makeXiangqiFen) };
}

export function asPgn({ tags, spellings }: SeededGame, notation: string): string {
  const pairs = Object.entries({ Event: 'Seeded', ...tags }).map(([name, value]) => `[${name} "${value}"]\n`);
  const moves = (spellings[notation] ?? []).map((move, ply) => (ply % 2 ? move : `${ply / 2 + 1}. ${move}`));
  return `${pairs.join('')}\n${moves.join(' ')} *\n\n`;
}
