// The page's sentences about one square, and about a pin.

import { type Inspection, markOf, type Pin, type Placement, type Scene } from '../../render/scene.js';
import { squareName } from '../../rules/coordinates.js';
import { isGame } from '../../rules/index.js';
import { isWhite } from '../../rules/presentation.js';
import { PRESENTATIONS, pieceName, sideOf } from '../../rules/presentations.js';
import { joinWithAnd, plural } from '../../text.js';
import { describeAttackers, describePiece, describeWithSide, kindAt, pieceAt, sentence } from './phrases.js';
import { attackersOf, attacksOf, kingSquare } from './queries.js';

const MAX_NAMED_SQUARES = 14;

const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** Why an empty square that no enemy attacks is unsafe for the mover's king. */
function explainExposure(scene: Scene, square: number): string {
  const whiteMoves = scene.enemy !== scene.sides[0];
  const [king, vacated] = [whiteMoves ? 'K' : 'k', kingSquare(scene, whiteMoves)];
  const lifted = { ...scene, pieces: scene.pieces.map((piece) => (piece === king ? '' : piece)) };
  const threats = attackersOf(lifted, square).filter((from) => isWhite(pieceAt(scene, from)) !== whiteMoves);
  const [own, enemy] = [whiteMoves, !whiteMoves].map(
    (white) => `the ${sideOf(scene.rules, white).name.toLowerCase()} ${pieceName(scene.rules, king)}`,
  );
  const danger = threats.length
    ? `be attacked by ${describeAttackers(scene, threats, square, vacated)}`
    : `face ${enemy}`;
  return `On ${squareName(scene, square)} ${own} would ${danger}.`;
}

export function inspect(board: Scene, square: number): Inspection {
  const piece = pieceAt(board, square);
  const attackers = attackersOf(board, square);
  if (!piece) {
    const name = squareName(board, square);
    const names = joinWithAnd(attackers.map((from) => describeWithSide(board, from)));
    const summary = names ? `${name} is attacked by ${names}.` : `Nothing attacks ${name}.`;
    if (markOf(board, square) !== 'exposed') return { square, attacks: [], attackers, summary };
    return { square, attacks: [], attackers, summary: `${explainExposure(board, square)}${names && ` ${summary}`}` };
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
  return { pinned, king, pinners: pinners.length ? pinners : [kingSquare(board, !white)], cause, reason };
}
