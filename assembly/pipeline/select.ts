// `--unique` and `--limit` depend on all the rows before, so the host decides them.

import { Verdict } from '../abi';
import { BLOCK_SIZE, detailedRowAt } from '../core/block';
import { selectRows } from '../core/host';

const KEYS = memory.data(<i32>(BLOCK_SIZE * 8), 8);
const DECISIONS = memory.data(<i32>BLOCK_SIZE);

/** Returns the number of rows up to the output's last, or 0 if the output does not end in this block. */
export function selectRowsOnHost(count: u32): u32 {
  let candidates: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    store<u64>(KEYS + candidates * 8, row.fault ? 0 : row.key);
    candidates += <u32>row.isWritten;
  }
  if (candidates) selectRows(KEYS, DECISIONS, candidates);
  for (let index: u32 = 0, at = DECISIONS; index < count; index++) {
    const row = detailedRowAt(index);
    if (!row.isWritten) continue;
    const decision = <Verdict>load<u8>(at++);
    if (decision == Verdict.KeepAndStop) return index + 1;
    row.isWritten = decision == Verdict.Keep;
  }
  return 0;
}
