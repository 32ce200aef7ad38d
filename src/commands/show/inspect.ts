// The page's sentences about one square, and about a pin.

import type { Inspection, Pin, Placement } from '../../render/scene.js';
import { squareName } from '../../rules/coordinates.js';
import { isGame } from '../../rules/index.js';
import { isWhite } from '../../rules/presentation.js';
import { PRESENTATIONS } from '../../rules/presentations.js';
import { plural } from '../../text.js';
import { describeAttackers, describePiece, describeWithSide, joinWithAnd, kindAt, pieceAt } from './phrases.js';
import { attackersOf, attacksOf, kingSquare } from './queries.js';

const MAX_NAMED_SQUARES = 14;

const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
const sentence = (words: string): string => `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;

export function inspect(board: Placement, square: number): Inspection {
  const piece = pieceAt(board, square);
  const attackers = attackersOf(board, square);
  if (!piece) {
    const name = squareName(board, square);
    const names = joinWithAnd(attackers.map((from) => describeWithSide(board, from)));
    const summary = names ? `${name} is attacked by ${names}.` : `Nothing attacks ${name}.`;
    return { square, attacks: [], attackers, summary };
  }
  const attacks = attacksOf(board, square);
  const targets =
    attacks.length > MAX_NAMED_SQUARES
      ? plural(attacks.length, PRESENTATIONS[board.rules].nouns.square)
      : joinWithAnd(attacks.map((to) => squareName(board, to)).sort(byName));
  const defenders = attackers.filter((from) => isGame(board.rules) && isWhite(pieceAt(board, from)) === isWhite(piece));
  const enemies = attackers.filter((from) => !defenders.includes(from));
  const parts = [`${describeWithSide(board, square)} attacks ${targets || 'nothing'}`];
  if (enemies.length) parts.push(`it is attacked by ${describeAttackers(board, enemies, square)}`);
  if (defenders.length) parts.push(`it is defended by ${describeAttackers(board, defenders, square)}`);
  return { square, attacks, attackers, summary: parts.map(sentence).join(' ') };
}

/** Finds the pinners of a piece that the `pins` column lists. */
export function explainPin(board: Placement, pinned: number): Pin {
  const white = isWhite(pieceAt(board, pinned));
  const king = kingSquare(board, white);
  const checkers = attackersOf(board, king);
  const pinners = attackersOf({ ...board, pieces: board.pieces.with(pinned, '') }, king).filter(
    (from) => isWhite(pieceAt(board, from)) !== white && !checkers.includes(from),
  );
  const cause = pinners.length
    ? `is pinned to its ${kindAt(board, king)} by ${joinWithAnd(pinners.map((from) => describePiece(board, from)))}`
    : `keeps the ${kindAt(board, king)}s from facing each other`;
  const reason = sentence(`${describeWithSide(board, pinned)} ${cause}`);
  return { pinned, king, pinners: pinners.length ? pinners : [kingSquare(board, !white)], reason };
}
