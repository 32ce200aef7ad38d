// Legal moves and forced mates, by chessops and elephantops.
import { Chess, castlingSide } from 'chessops/chess';
import { parseFen } from 'chessops/fen';
import { kingCastlesTo, makeUci } from 'chessops/util';
import { parseFen as parseXiangqiFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { iccs } from '../reference/xiangqi-notation.mjs';

export function movesOf(position) {
  return [...position.allDests()].flatMap(([from, set]) =>
    [...set].flatMap((to) =>
      position instanceof Chess && position.board.pawn.has(from) && (to < 8 || to >= 56)
        ? ['queen', 'rook', 'bishop', 'knight'].map((promotion) => ({ from, to, promotion }))
        : [{ from, to }],
    ),
  );
}

export function after(position, move) {
  const next = position.clone();
  next.play(move);
  return next;
}

export function forcesMate(position, move, depth: number): boolean {
  const next = after(position, move);
  const isChess = next instanceof Chess;
  if (depth === 1) return isChess ? next.isCheckmate() : !next.hasDests();
  const replies = movesOf(next);
  if (!replies.length) return !isChess || next.isCheck();
  const hasWin = (later) => movesOf(later).some((move) => forcesMate(later, move, depth - 1));
  return replies.every((reply) => hasWin(after(next, reply)));
}

export const kingsMove = (position, move) => {
  const wing = castlingSide(position, move);
  return wing ? { from: move.from, to: kingCastlesTo(position.turn, wing) } : move;
};

export const LIBRARIES = {
  chess: {
    parse: (fen: string) => Chess.fromSetup(parseFen(fen).unwrap()).unwrap(),
    spell: (position, move) => makeUci(kingsMove(position, move)),
  },
  xiangqi: {
    parse: (fen: string) => Xiangqi.fromSetup(parseXiangqiFen(fen).unwrap()).unwrap(),
    spell: (_, move) => iccs(move),
  },
};
