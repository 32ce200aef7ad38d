// Says in words why a position has its status.

import type { PositionAnalysis } from '../../library/analyze.js';
import type { Grid } from '../../render/coordinates.js';
import { isWhite, type KingStep, type Piece, pieceName } from '../../render/scene.js';
import type { Flaw } from '../../schema/words.js';
import { plural } from '../../text.js';
import { listed, Namer } from './phrases.js';
import { attackersOf, attacksOf, isMisplaced, squaresOf, threatsOn } from './queries.js';

export class Explainer extends Namer {
  readonly #analysis: PositionAnalysis;
  readonly #whiteMoves: boolean;

  constructor(analysis: PositionAnalysis, grid: Grid, pieces: readonly Piece[], whiteMoves: boolean) {
    super(grid, pieces);
    this.#analysis = analysis;
    this.#whiteMoves = whiteMoves;
  }

  /** The mover's king, in a legal position. */
  get king(): number {
    return this.pieces.indexOf(this.#whiteMoves ? 'K' : 'k');
  }

  #step(square: number, threats: number[]): KingStep {
    const target = this.at(square);
    if (target && isWhite(target) === this.#whiteMoves)
      return { square, isOpen: false, threats: [], reason: `its own ${this.kind(square)} is there` };
    if (!threats.length)
      return {
        square,
        isOpen: true,
        threats,
        reason: target ? `it can take the ${this.kind(square)}` : 'it can go there',
      };

    const isFacing = (from: number): boolean => this.grid.rules === 'xiangqi' && this.at(from).toUpperCase() === 'K';
    const attackers = threats.filter((from) => !isFacing(from)).map((from) => this.attacker(from, square, this.king));
    const reasons = [
      attackers.length && `${target ? `the ${this.kind(square)} is protected` : 'attacked'} by ${listed(attackers)}`,
      threats.some(isFacing) && `would face the ${this.side(!this.#whiteMoves).toLowerCase()} general`,
    ];
    return { square, isOpen: false, threats, reason: reasons.filter(Boolean).join('; ') };
  }

  /** Each step of the mover's king, in reading order. The position must be legal. */
  kingSteps(): KingStep[] {
    const { width } = this.#analysis;
    const rankOf = (square: number): number => Math.floor(square / width);
    const squares = attacksOf(this.grid, this.pieces, this.king).sort((a, b) => rankOf(b) - rankOf(a) || a - b);
    return threatsOn(this.#analysis, squares).map((threats, step) => this.#step(squares[step] as number, threats));
  }

  #oppositeCheck(): string {
    const king = this.pieces.indexOf(this.#whiteMoves ? 'k' : 'K');
    const attackers = attackersOf(this.grid, this.pieces, king)
      .filter((from) => isWhite(this.at(from)) === this.#whiteMoves)
      .map((from) => this.attacker(from, king));
    const mover = this.side(this.#whiteMoves);
    if (attackers.length)
      return `${mover} is to move, yet ${this.namedWithSide(king)} is in check from ${listed(attackers)}.`;
    const verdict = this.grid.numbering === 'uva' ? ' Black captures, so the judge answers NO.' : '';
    return `The generals face each other along an open file.${verdict}`;
  }

  #flaw(flaw: Flaw): string {
    const { rules } = this.#analysis;
    switch (flaw) {
      case 'kings': {
        const has = (king: Piece): string =>
          `${this.side(isWhite(king))} has ${plural(this.where((piece) => piece === king).length, pieceName(rules, king))}`;
        return `${has('K')} and ${has('k')}; each side needs exactly one.`;
      }
      case 'placement': {
        const strays = this.where((piece, square) => isMisplaced(rules, piece, square));
        return `No game can lead to ${listed(strays.map((square) => this.namedWithSide(square)))}.`;
      }
      case 'opposite-check':
        return this.#oppositeCheck();
      case 'castling':
        return 'A castling right has no king and rook to go with it, and is ignored.';
      case 'en-passant':
        return 'No enemy pawn can just have passed the en passant square, which is ignored.';
    }
  }

  /** Sentences on the flaw, the check, and the pinned and hanging pieces. */
  remarks(): string[] {
    const { flaw, status, checkers, pinned, hanging } = this.#analysis;
    const checking = listed(squaresOf(checkers).map((from) => this.attacker(from, this.king)));
    const remarks = [
      flaw && `Flaw (${flaw}): ${this.#flaw(flaw)}`,
      checking && `In check from ${checking}.${status === 'checkmate' ? ' No move ends the check.' : ''}`,
      status === 'stalemate' && 'Not in check, but there is no legal move.',
      pinned && `Pinned: ${listed(squaresOf(pinned).map((square) => this.named(square)))}.`,
      status === 'none' && hanging && `Hanging: ${listed(squaresOf(hanging).map((at) => this.namedWithSide(at)))}.`,
    ];
    return remarks.filter((remark): remark is string => Boolean(remark));
  }
}
