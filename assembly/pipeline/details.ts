// The columns of chess and Xiangqi that are added once a block is solved, so that the solvers need not know of them.

import { Status, Want } from '../abi';
import { detailedRowAt } from '../core/block';
import { plan } from '../core/plan';
import { addKey } from '../rules/chess/key';
import { addLegalMoves, addMoveIndex } from './legal-moves';
import { addPieces, findPins } from '../details/pieces';

export function addDetails(count: u32): void {
  const wants = plan.detailWants;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.fault) continue;
    if (wants & Want.Key) addKey(row);
    if (wants & Want.Pieces) addPieces(row);
    if (wants & Want.MoveIndex) addMoveIndex(row);
    if (!(wants & (Want.Pins | Want.LegalMoves)) || row.status == Status.Illegal) continue;
    if (wants & Want.Pins) row.pins = findPins(row.board);
    if (wants & Want.LegalMoves) addLegalMoves(row);
  }
}
