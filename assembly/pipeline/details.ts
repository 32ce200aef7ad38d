// The results that are added row by row to a solved block, so that the solvers need not know of them.

import { Status, Want } from '../abi';
import { detailedRowAt } from '../core/block';
import { mix } from '../core/hash';
import { plan } from '../core/plan';
import { GameRules } from '../rules/rule-set';
import { addLegalMoves, addMoveIndex } from './legal-moves';

export function addDetails<R extends GameRules>(rules: R, count: u32): void {
  const wants = plan.wants;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.fault) continue;
    if (wants & Want.Key) row.key = mix(rules.hashPosition(row), row.board.side);
    if (wants & Want.Pieces) rules.addPieceMasks(row);
    if (wants & Want.MoveIndex) addMoveIndex(row);
    if (!(wants & (Want.Pins | Want.LegalMoves)) || row.status == Status.Illegal) continue;
    if (wants & Want.Pins) row.pins = rules.findPins(row.board);
    if (wants & Want.LegalMoves) addLegalMoves(rules, row);
  }
}
