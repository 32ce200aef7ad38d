// Why no other piece saves a king that is mated or stalemated: a double check, or a pin that holds a defender back.

import { analyze } from '../../library/analyze.js';
import type { Pin } from '../../render/scene.js';
import { squareName, squaresOf } from '../../rules/coordinates.js';
import type { Piece } from '../../rules/presentation.js';
import { PRESENTATIONS } from '../../rules/presentations.js';
import { listChoices } from '../../text.js';
import { explainPin } from './inspect.js';
import { legalMoves, type Move } from './moves.js';
import { describePiece, pieceAt, sentence, squaresBetween } from './phrases.js';
import { analyzePosition, kingSquare, type Position, readPieces } from './queries.js';

/**
 * Boards on which a pin is lifted, and the pinned piece can move as before. Each pinner gives way to a piece that blocks
 * as much, but cannot reach the king from there. Kings that would face each other get such pieces between them: first
 * not next to the pinned piece, where a horse has its leg, and then there too, in case a lone one screens a cannon.
 */
function withoutPin(position: Position, { pinned, king, pinners }: Pin): Piece[][] {
  const { pieces, rules, width, whiteMoves } = position;
  const enemyKing = kingSquare(position, !whiteMoves);
  const between = squaresBetween(position, king, enemyKing).filter((square) => square !== pinned);
  const wouldFace =
    PRESENTATIONS[rules].hasFacingRule &&
    king % width === enemyKing % width &&
    !between.some((square) => pieces[square]);
  const standIn = (square: number): Piece => {
    const kind = square % width === king % width || squaresBetween(position, square, king).length ? 'n' : 'r';
    return whiteMoves ? kind : kind.toUpperCase();
  };
  const fillings = wouldFace ? [between.filter((square) => Math.abs(square - pinned) > width), between] : [[]];
  return fillings.map((filling) => {
    const changed = [...pinners, ...filling].filter((square) => square !== enemyKing);
    return pieces.map((piece, square) => (changed.includes(square) ? standIn(square) : piece));
  });
}

/** What a move would do about the check, as in "take the rook". */
function purposeOf(position: Position, board: string, { text, from, to }: Move): string {
  const { analysis, whiteMoves } = position;
  const checkers = squaresOf(analysis.checkers);
  if (!checkers.length) return 'move';
  const after = readPieces(analysis.rules, analyze(board, { rules: analysis.rules, moves: text }).board);
  const taken = checkers.find((square) => after[square] !== pieceAt(position, square));
  if (taken !== undefined) return `take ${describePiece(position, taken)}`;
  const isScreen = checkers.some((square) =>
    squaresBetween(position, square, kingSquare(position, whiteMoves)).includes(from),
  );
  return isScreen ? 'leave the line of the check' : `block on ${squareName(position, to)}`;
}

/** A sentence on a pinned piece that would have a move but for its pin; none on any other. */
function explainPinned(position: Position, pinned: number): string[] {
  const { board, side, checkers } = position.analysis;
  const pin = explainPin(position, pinned);
  const enPassant = /[ _]([a-h][36])\b/.exec(board)?.[1] ?? '-';
  for (const pieces of withoutPin(position, pin)) {
    const freed = analyzePosition(position, pieces, `${side} - ${enPassant}`);
    if (freed.status === 'illegal' || freed.checkers !== checkers) continue;
    const moves = legalMoves(position, freed).filter(({ from }) => from === pinned);
    if (!moves.length) break;
    const purposes = listChoices([...new Set(moves.map((move) => purposeOf(position, freed.board, move)))]);
    return [sentence(`${describePiece(position, pinned)} cannot ${purposes}: it ${pin.cause}`)];
  }
  return [];
}

export function explainDefences(position: Position): string[] {
  const { checkers, pinned } = position.analysis;
  const count = squaresOf(checkers).length;
  const kind = count > 2 ? 'multiple' : 'double';
  return [
    ...(count > 1 ? [`It is a ${kind} check: to take or block one piece leaves a check from another.`] : []),
    ...squaresOf(pinned).flatMap((square) => explainPinned(position, square)),
  ];
}
