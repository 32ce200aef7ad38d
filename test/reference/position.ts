// What chess and Xiangqi share: every result column, spelled out from its definition.
import { type Attacks, attackMask, type Board, countAttacks, type Square, toMask } from './board.js';

export type Side = 'w' | 'b';
export type Status = 'none' | 'check' | 'checkmate' | 'stalemate' | 'illegal';
export type Flaw = 'kings' | 'placement' | 'opposite-check' | 'castling' | 'en-passant';

export interface Position {
  board: Board;
  turn: Side;
  /** A flaw in the rights as they were written. The position holds only the sound ones. */
  rightsFlaw?: Flaw;
}

export interface Rules<P extends Position> {
  parse(fen: string): P;
  format(position: P): string;
  attacks: Attacks;
  /** The enemy generals that a general of `side` on `square` would face. */
  facing(board: Board, square: Square, side: Side): Square[];
  isMisplaced(board: Board, square: Square): boolean;
  /** The position after each move, including those that leave the mover's king in check. */
  candidates(position: P): P[];
}

export interface PositionReference {
  safe: number;
  safeMap: bigint;
  status: Status;
  whiteAttacks: bigint;
  blackAttacks: bigint;
  moves: number | null;
  checkers: bigint | null;
  pinned: bigint | null;
  hanging: bigint;
  flaw: Flaw | null;
  /** Attackers of each square, by mask bit. */
  whiteCounts: number[];
  blackCounts: number[];
  /** A FEN letter or '', by mask bit. */
  pieces: string[];
}

export const enemyOf = (side: Side): Side => (side === 'w' ? 'b' : 'w');
export const forward = (side: Side): number => (side === 'w' ? 1 : -1);
export const kindOf = (piece: string): string => piece.toUpperCase();
export const pieceOf = (side: Side, kind: string): string => (side === 'w' ? kind : kind.toLowerCase());

export function sideOf(piece: string): Side {
  return piece >= 'a' ? 'b' : 'w';
}

export function belongsTo(piece: string, side: Side): boolean {
  return piece !== '' && sideOf(piece) === side;
}

export function army(board: Board, side: Side): Square[] {
  return board.where((piece) => belongsTo(piece, side));
}

export function kings(board: Board, side: Side): Square[] {
  return board.find(pieceOf(side, 'K'));
}

/** Counted from 0 at the back rank of `side`. */
export function relativeRank(board: Board, square: Square, side: Side): number {
  return side === 'w' ? board.rank(square) : board.height - 1 - board.rank(square);
}

export function attackers(attacks: Attacks, board: Board, square: Square, side: Side): Square[] {
  return army(board, side).filter((from) => attacks(board, from).includes(square));
}

/** The pieces that check the king of `side`, a facing general among them. */
function checkersOf<P extends Position>(rules: Rules<P>, board: Board, side: Side): Square[] {
  return kings(board, side).flatMap((king) => [
    ...attackers(rules.attacks, board, king, enemyOf(side)),
    ...rules.facing(board, king, side),
  ]);
}

/** The first flaw that makes the position illegal. */
function fatalFlaw<P extends Position>(rules: Rules<P>, { board, turn }: P): Flaw | null {
  if (kings(board, 'w').length !== 1 || kings(board, 'b').length !== 1) return 'kings';
  if (board.cells.some((piece, square) => piece !== '' && rules.isMisplaced(board, square))) return 'placement';
  if (checkersOf(rules, board, enemyOf(turn)).length > 0) return 'opposite-check';
  return null;
}

/** The position after each legal move. An illegal position has none. */
export function successors<P extends Position>(rules: Rules<P>, position: P): P[] {
  if (fatalFlaw(rules, position)) return [];
  return rules.candidates(position).filter((next) => checkersOf(rules, next.board, position.turn).length === 0);
}

function safeSquares<P extends Position>(rules: Rules<P>, { board, turn }: P): Square[] {
  const lifted = board.remove(...kings(board, turn));
  const counts = countAttacks(lifted, army(lifted, enemyOf(turn)), rules.attacks);
  return board.find('').filter((square) => counts[square] === 0 && rules.facing(lifted, square, turn).length === 0);
}

function pinnedPieces<P extends Position>(rules: Rules<P>, { board, turn }: P, checkers: Square[]): Square[] {
  return army(board, turn)
    .filter((square) => kindOf(board.at(square)) !== 'K')
    .filter((square) => checkersOf(rules, board.remove(square), turn).some((checker) => !checkers.includes(checker)));
}

function hangingPieces(board: Board, counts: Record<Side, number[]>): Square[] {
  return board.where((piece, square) => {
    if (piece === '' || kindOf(piece) === 'K') return false;
    return counts[enemyOf(sideOf(piece))][square] !== 0 && counts[sideOf(piece)][square] === 0;
  });
}

function statusOf(inCheck: boolean, canMove: boolean): Status {
  if (canMove) return inCheck ? 'check' : 'none';
  return inCheck ? 'checkmate' : 'stalemate';
}

export function analyse<P extends Position>(rules: Rules<P>, position: P): PositionReference {
  const { board, turn } = position;
  const counts = {
    w: countAttacks(board, army(board, 'w'), rules.attacks),
    b: countAttacks(board, army(board, 'b'), rules.attacks),
  };
  const safe = safeSquares(rules, position);
  const maps = {
    safe: safe.length,
    safeMap: toMask(board, safe),
    whiteAttacks: attackMask(board, counts.w),
    blackAttacks: attackMask(board, counts.b),
    hanging: toMask(board, hangingPieces(board, counts)),
    whiteCounts: counts.w,
    blackCounts: counts.b,
    pieces: [...board.cells],
  };

  const flaw = fatalFlaw(rules, position);
  if (flaw) return { ...maps, status: 'illegal', moves: null, checkers: null, pinned: null, flaw };

  const checkers = checkersOf(rules, board, turn);
  const moves = successors(rules, position).length;
  return {
    ...maps,
    status: statusOf(checkers.length > 0, moves > 0),
    moves,
    checkers: toMask(board, checkers),
    pinned: toMask(board, pinnedPieces(rules, position, checkers)),
    flaw: position.rightsFlaw ?? null,
  };
}
