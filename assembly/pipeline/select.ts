// `--unique` and `--limit` depend on all the rows before, so the host decides them.

import { Verdict } from '../abi';
import { BLOCK, detailedRowAt } from '../core/block';
import { sift } from '../core/host';

const KEYS = memory.data(<i32>(BLOCK * 8), 8);
const VERDICTS = memory.data(<i32>BLOCK);

/** Returns how many of the rows there are up to the output's last, or 0 if that is not among them. */
export function siftRows(count: u32): u32 {
  let candidates: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    store<u64>(KEYS + candidates * 8, row.fault ? 0 : row.key);
    candidates += <u32>row.isWritten;
  }
  if (candidates) sift(KEYS, VERDICTS, candidates);
  for (let index: u32 = 0, at = VERDICTS; index < count; index++) {
    const row = detailedRowAt(index);
    if (!row.isWritten) continue;
    const verdict = <Verdict>load<u8>(at++);
    if (verdict == Verdict.KeepAndStop) return index + 1;
    row.isWritten = verdict == Verdict.Keep;
  }
  return 0;
}
