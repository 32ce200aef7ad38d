import { Board, DIAGONAL, KNIGHT_JUMPS, ORTHOGONAL, type Square } from './board.js';
import { castle, formatCastling, parseCastling } from './castling.js';
import {
  analyse,
  army,
  belongsTo,
  enemyOf,
  forward,
  kindOf,
  type Position,
  type PositionReference,
  pieceOf,
  type Rules,
  relativeRank,
  type Side,
  sideOf,
} from './position.js';

interface ChessPosition extends Position {
  /** The rooks that may still castle. */
  castling: readonly Square[];
  enPassant: Square | undefined;
}

const FILES = 'abcdefgh';
const EVERY_WAY = [...ORTHOGONAL, ...DIAGONAL];

/** The offset to the next square on a pawn's way. */
const ahead = (side: Side): number => 8 * forward(side);

function attacks(board: Board, from: Square): Square[] {
  const piece = board.at(from);
  switch (kindOf(piece)) {
    case 'P':
      return board.steps(from, [
        [-1, forward(sideOf(piece))],
        [1, forward(sideOf(piece))],
      ]);
    case 'N':
      return board.steps(from, KNIGHT_JUMPS);
    case 'B':
      return board.rays(from, DIAGONAL);
    case 'R':
      return board.rays(from, ORTHOGONAL);
    case 'Q':
      return board.rays(from, EVERY_WAY);
    case 'K':
      return board.steps(from, EVERY_WAY);
    default:
      throw new Error(`not a chess piece: ${piece}`);
  }
}

function isMisplaced(board: Board, square: Square): boolean {
  return kindOf(board.at(square)) === 'P' && [0, 7].includes(board.rank(square));
}

/** Whether an enemy pawn can just have passed `square` with a double step. */
function wasJustPassed(board: Board, square: Square, turn: Side): boolean {
  return (
    relativeRank(board, square, turn) === 5 &&
    board.isEmpty(square) &&
    board.isEmpty(square + ahead(turn)) &&
    board.at(square - ahead(turn)) === pieceOf(enemyOf(turn), 'P')
  );
}

function parse(fen: string): ChessPosition {
  const [placement = '', turn = 'w', ...rest] = fen.trim().split(/\s+/);
  if (turn !== 'w' && turn !== 'b') throw new Error(`not a side: ${turn}`);
  const board = Board.fromPlacement(placement, 8, 8);

  // The rights come both or not at all; counters or a comment may stand in their place.
  const [, castlingField = '-', passedField = '-'] = /^(-|[KQA-Hkqa-h]+) (-|[a-h][1-8])/.exec(rest.join(' ')) ?? [];
  const { rooks, flawed } = parseCastling(board, castlingField);
  const position: ChessPosition = { board, turn, castling: rooks, enPassant: undefined };
  if (passedField !== '-') {
    const passed = board.square(FILES.indexOf(passedField.charAt(0)), Number(passedField.charAt(1)) - 1);
    if (wasJustPassed(board, passed, turn)) position.enPassant = passed;
    else position.rightsFlaw = 'en-passant';
  }
  // Of the two flaws, this one is reported first.
  if (flawed) position.rightsFlaw = 'castling';
  return position;
}

function format({ board, turn, castling, enPassant }: ChessPosition): string {
  const passed = enPassant === undefined ? '-' : `${FILES[board.file(enPassant)]}${board.rank(enPassant) + 1}`;
  return `${board.toPlacement()} ${turn} ${formatCastling(board, castling)} ${passed}`;
}

/** The position once the piece on `from` has moved and left the pieces as on `board`. */
function after(position: ChessPosition, from: Square, board: Board, enPassant?: Square): ChessPosition {
  const before = position.board;
  const kingMoved = kindOf(before.at(from)) === 'K';
  const castling = position.castling
    .filter((rook) => board.at(rook) === before.at(rook))
    .filter((rook) => !(kingMoved && belongsTo(before.at(rook), position.turn)));
  return { board, turn: enemyOf(position.turn), castling, enPassant };
}

function pawnMoves(position: ChessPosition, from: Square): ChessPosition[] {
  const { board, turn, enPassant } = position;
  const moves: ChessPosition[] = [];
  const arrive = (to: Square) => {
    const kinds = relativeRank(board, to, turn) === 7 ? 'QRBN' : 'P';
    for (const kind of kinds) moves.push(after(position, from, board.remove(from).put(to, pieceOf(turn, kind))));
  };

  const one = from + ahead(turn);
  const two = one + ahead(turn);
  if (board.isEmpty(one)) {
    arrive(one);
    if (relativeRank(board, from, turn) === 1 && board.isEmpty(two)) {
      moves.push(after(position, from, board.move(from, two), one));
    }
  }
  for (const to of attacks(board, from)) {
    if (belongsTo(board.at(to), enemyOf(turn))) arrive(to);
    if (to === enPassant) moves.push(after(position, from, board.move(from, to).remove(to - ahead(turn))));
  }
  return moves;
}

function pieceMoves(position: ChessPosition, from: Square): ChessPosition[] {
  const { board, turn } = position;
  return attacks(board, from)
    .filter((to) => !belongsTo(board.at(to), turn))
    .map((to) => after(position, from, board.move(from, to)));
}

function castlingMoves(position: ChessPosition, king: Square): ChessPosition[] {
  const { board, turn } = position;
  return position.castling
    .filter((rook) => belongsTo(board.at(rook), turn))
    .map((rook) => castle(attacks, board, turn, king, rook))
    .filter((castled) => castled !== undefined)
    .map((castled) => after(position, king, castled));
}

function candidates(position: ChessPosition): ChessPosition[] {
  return army(position.board, position.turn).flatMap((from) => {
    const kind = kindOf(position.board.at(from));
    if (kind === 'P') return pawnMoves(position, from);
    if (kind === 'K') return [...pieceMoves(position, from), ...castlingMoves(position, from)];
    return pieceMoves(position, from);
  });
}

export const chess: Rules<ChessPosition> = { parse, format, attacks, facing: () => [], isMisplaced, candidates };

export function referenceChess(fen: string): PositionReference {
  return analyse(chess, parse(fen));
}
