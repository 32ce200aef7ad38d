// Says in words why a position has its status.

import type { King, KingStep } from '../../render/scene.js';
import { squaresOf } from '../../rules/coordinates.js';
import { isWhite, type Piece } from '../../rules/presentation.js';
import { PRESENTATIONS, pieceName, sideOf } from '../../rules/presentations.js';
import type { Flaw } from '../../schema/words.js';
import { joinWithAnd, plural } from '../../text.js';
import { explainDefences } from './defences.js';
import { describeAttackers, describePiece, describeWithSide, kindAt, pieceAt } from './phrases.js';
import { attackersOf, attacksOf, isMisplaced, kingSquare, type Position, threatsOn } from './queries.js';

function explainStep(position: Position, king: number, square: number, threats: number[]): KingStep {
  const { rules, whiteMoves } = position;
  const target = pieceAt(position, square);
  const kind = target && kindAt(position, square);
  if (target && isWhite(target) === whiteMoves)
    return { square, isOpen: false, threats: [], reason: `its own ${kind} is there` };
  if (!threats.length)
    return { square, isOpen: true, threats, reason: target ? `it can take the ${kind}` : 'it can go there' };
  const facing = PRESENTATIONS[rules].hasFacingRule ? kingSquare(position, !whiteMoves) : -1;
  const attackers = threats.filter((from) => from !== facing);
  const verb = target ? `the ${kind} is protected` : 'attacked';
  const reasons = [
    attackers.length && `${verb} by ${describeAttackers(position, attackers, square, king)}`,
    threats.includes(facing) &&
      `would face the ${sideOf(rules, !whiteMoves).name.toLowerCase()} ${kindAt(position, facing)}`,
  ];
  return { square, isOpen: false, threats, reason: reasons.filter(Boolean).join('; ') };
}

/** The mover's king, with each of its steps in reading order. The position must be legal. */
export function explainKing(position: Position): King {
  const { analysis, width, whiteMoves } = position;
  const king = kingSquare(position, whiteMoves);
  const rankOf = (square: number): number => Math.floor(square / width);
  const squares = attacksOf(position, king).sort((a, b) => rankOf(b) - rankOf(a) || a - b);
  const threats = threatsOn(analysis, squares);
  const steps = squares.map((square, step) => explainStep(position, king, square, threats[step] as number[]));
  return { square: king, checkers: squaresOf(analysis.checkers), steps };
}

function explainOppositeCheck(position: Position): string {
  const { rules, whiteMoves } = position;
  const king = kingSquare(position, !whiteMoves);
  const attackers = attackersOf(position, king).filter((from) => isWhite(pieceAt(position, from)) === whiteMoves);
  if (!attackers.length) return `The ${kindAt(position, king)}s face each other along an open file.`;
  const check = `${describeWithSide(position, king)} is in check from ${describeAttackers(position, attackers, king)}`;
  return `${sideOf(rules, whiteMoves).name} is to move, yet ${check}.`;
}

function explainFlaw(position: Position, flaw: Flaw): string {
  const { rules, pieces } = position;
  switch (flaw) {
    case 'kings': {
      const has = (king: Piece): string =>
        `${sideOf(rules, isWhite(king)).name} has ${plural(pieces.filter((piece) => piece === king).length, pieceName(rules, king))}`;
      return `${has('K')} and ${has('k')}; each side needs exactly one.`;
    }
    case 'placement': {
      const misplaced = pieces.flatMap((piece, square) =>
        piece && isMisplaced(position, square) ? describeWithSide(position, square) : [],
      );
      return `No game can lead to ${joinWithAnd(misplaced)}.`;
    }
    case 'opposite-check':
      return explainOppositeCheck(position);
    case 'castling':
      return 'A castling right has no king and rook to go with it, and is ignored.';
    case 'en-passant':
      return 'No enemy pawn can just have passed the en passant square, which is ignored.';
  }
}

/** Sentences on the flaw, the check, and the pinned and hanging pieces. */
export function explainPosition(position: Position): string[] {
  const { flaw, status, checkers, pinned, hanging } = position.analysis;
  const checking = describeAttackers(position, squaresOf(checkers), kingSquare(position, position.whiteMoves));
  const list = (mask: bigint, describe: typeof describePiece): string =>
    joinWithAnd(squaresOf(mask).map((square) => describe(position, square)));
  const isOver = status === 'checkmate' || status === 'stalemate';
  const loss = PRESENTATIONS[position.rules].stalemateLoses
    ? `, which loses in ${PRESENTATIONS[position.rules].title}`
    : '';
  const remarks = [
    flaw && `Flaw (${flaw}): ${explainFlaw(position, flaw)}`,
    checking && `In check from ${checking}.${status === 'checkmate' ? ' No move ends the check.' : ''}`,
    status === 'stalemate' && `Not in check, but there is no legal move${loss}.`,
    ...(isOver ? explainDefences(position) : []),
    !isOver && pinned && `Pinned: ${list(pinned, describePiece)}.`,
    status === 'none' && hanging && `Hanging: ${list(hanging, describeWithSide)}.`,
  ];
  return remarks.filter((remark): remark is string => Boolean(remark));
}
