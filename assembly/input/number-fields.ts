// `--types`: the fields that are written as numbers must hold them.

import { Fault, Input, isNumberField } from '../abi';
import { recordAt } from '../core/block';
import { Cell, CELL_BYTES } from '../core/cell';
import { fitsType, isMissingNumber } from '../core/numbers';
import { plan } from '../core/plan';
import { skipLetters } from '../core/scan';
import { keyOf } from './keys';

/** Rating tags are numbers by default, so a word such as `unrated` is empty and not a fault. */
function isRatingTag(field: u32): bool {
  const key = keyOf(field);
  const end = skipLetters(key.start, key.end, 'whiteelo') | skipLetters(key.start, key.end, 'blackelo');
  return plan.input == Input.Pgn && end == key.end;
}

export function checkNumbers(count: u32): void {
  for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    for (let index: u32 = 0; index < count && isNumberField(cell.type); index++) {
      const record = recordAt(index);
      if (record.fault) continue;
      const start = record.field(cell.location).trimmedStart;
      const end = record.field(cell.location).trimmedEnd;
      if (isMissingNumber(start, end) || fitsType(cell.type, start, end) || isRatingTag(cell.location)) continue;
      const isInInput = start >= record.start && end <= record.end;
      record.fail(Fault.BadNumber, start, isInInput ? <i32>(end - start) : 0, cell.type);
    }
  }
}
