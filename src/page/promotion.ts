// The dialog that asks which piece a pawn is to become.

import type { Move } from '../commands/show/moves.js';
import type { BoardRecord } from '../commands/show/record.js';
import { RULE_SETS } from '../rules/index.js';
import { pieceArt, pieceName } from '../rules/presentations.js';
import { button, byId, icon } from './dom.js';

export function offerPromotions({ rules, side }: BoardRecord, moves: Move[], play: (move: Move) => void): void {
  const dialog = byId<HTMLDialogElement>('promotion');
  const rankOf = ({ promotion }: Move): number => RULE_SETS[rules].pieceKinds.indexOf(promotion.toUpperCase());
  const buttons = moves
    .toSorted((a, b) => rankOf(b) - rankOf(a))
    .map((move) => {
      const piece = side === 'w' ? move.promotion.toUpperCase() : move.promotion;
      const choice = button(() => play(move), icon(pieceArt(rules, piece)));
      choice.title = pieceName(rules, piece);
      return choice;
    });
  dialog.replaceChildren(...buttons);
  dialog.onclick = () => dialog.close();
  dialog.showModal();
}
