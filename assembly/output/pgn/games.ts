// `--to pgn`. A game is opened at its first row to write, taken as far as each mark, and closed at its record's last
// row. Those may lie many blocks apart, and nothing is kept for the plies between.

import { Input, Option } from '../../abi';
import { detailedRowAt, recordOf } from '../../core/block';
import { plan } from '../../core/plan';
import { DROPPED } from '../../core/record';
import { GameRow } from '../../core/row';
import { tally } from '../../core/tally';
import { GameRules } from '../../rules/rule-set';
import { closeCopy, markCopy, openCopy } from './copy';
import { closeExport, markExport, openExport } from './export-format';
import { append } from './text';

let isOpen = false;

/** Forgets a game that an abandoned chunk left open. */
export function resetPgn(): void {
  isOpen = false;
}

/** Whether no more rows of its record will come. A dropped row is only a margin, and may come again. */
export function endsRecord(row: GameRow): bool {
  if (row.fault == DROPPED) return false;
  return row.ply >= min(row.plies, plan.lastPly) || (row.fault != 0 && plan.has(Option.StopAtFault));
}

/** Appends to `output`, and counts the games. */
export function writePgn<R extends GameRules>(rules: R, count: u32): void {
  const isCopied = plan.input == Input.Pgn;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (!row.isWritten && !isOpen) continue;
    const record = recordOf(row);
    if (!isOpen) {
      if (isCopied) openCopy(rules, record);
      else openExport(rules, record);
      tally.written++;
    }
    if (row.isWritten && plan.mark.length) {
      if (isCopied) markCopy(record, row.ply);
      else markExport(rules, record, row.ply);
    }
    if ((isOpen = !endsRecord(row))) continue;
    if (isCopied) closeCopy();
    else closeExport(rules, record);
    append('\n\n');
  }
}
