// The functions that look at a row's legal moves.

import { recordOf, rowAt } from '../core/block';
import { listedMove, maskOfSquare, originOf, targetOf } from '../core/moves';
import { lowestRow, Step, storeText } from '../core/step';
import { listForcedMates, search } from '../games/mates';
import { writeListedMoves } from '../pipeline/legal-moves';
import { GameRules, RuleSet } from '../rules/rule-set';

/** In castling the king lands on its own square, in Chess960 too. */
export function findTargets<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  if (!(rules instanceof GameRules)) return;
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const board = rowAt(index).board;
    const origins = step.first.mask(index);
    let targets = i64x2.splat(0);
    for (let left = v128.any_true(origins) ? rules.listMoves(board) : 0; left--;) {
      const move = rules.spellMove(board, listedMove(left), false);
      if (v128.any_true(v128.and(origins, maskOfSquare(originOf(move)))))
        targets = v128.or(targets, maskOfSquare(targetOf(move)));
    }
    v128.store(step.at(index), targets);
  }
}

/** If the search pauses, the rows that it has not finished are no longer marked as done. */
export function searchMates<R extends RuleSet>(rules: R, step: Step, rows: u64): void {
  if (!(rules instanceof GameRules)) return;
  const depth = <u32>step.first.number(0);
  for (; rows; rows &= rows - 1) {
    const index = lowestRow(rows);
    const row = rowAt(index);
    const count = listForcedMates(rules, row.board, depth);
    if (search.isPaused) break;
    const start = step.listStart(index);
    if (count) rules.spellListedMoves(row.board, count, recordOf(row).isChess960);
    storeText(step.at(index), start, count ? writeListedMoves(rules, start, count) : start);
  }
  step.doneRows &= ~rows;
}
