// `--unique` and `--limit` depend on all the rows before, so the host decides them.

import { Output, Verdict } from '../abi';
import { BLOCK_SIZE, detailedRowAt } from '../core/block';
import { selectRows } from '../core/host';
import { plan } from '../core/plan';
import { endsRecord } from '../output/pgn/games';

const KEYS = memory.data(<i32>(BLOCK_SIZE * 8), 8);
const VERDICTS = memory.data(<i32>BLOCK_SIZE);

/** For PGN: whether the host has seen a row of the current record, and whether that record is the output's last. */
let isGameOffered = false;
let isLastGame = false;

export function resetSelection(): void {
  isGameOffered = isLastGame = false;
}

/** For PGN the limit is on games, so a key's lowest bit tells a game's first row, and the last game is written whole. */
function selectGamesOnHost(count: u32): u32 {
  let candidates: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    store<u64>(KEYS + candidates * 8, (row.key & ~1) | (<u64>!isGameOffered));
    candidates += <u32>row.isWritten;
    isGameOffered = (isGameOffered || row.isWritten) && !endsRecord(row);
  }
  if (candidates) selectRows(KEYS, VERDICTS, candidates);
  for (let index: u32 = 0, at = VERDICTS; index < count; index++) {
    const row = detailedRowAt(index);
    const verdict = row.isWritten ? <Verdict>load<u8>(at++) : Verdict.Drop;
    row.isWritten = verdict != Verdict.Drop;
    if (verdict == Verdict.KeepAndStop) isLastGame = true;
    if (isLastGame && endsRecord(row)) return index + 1;
  }
  return 0;
}

/** Returns the number of rows up to the output's last, or 0 if the output does not end in this block. */
export function selectRowsOnHost(count: u32): u32 {
  if (plan.output == Output.Pgn) return selectGamesOnHost(count);
  let candidates: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    store<u64>(KEYS + candidates * 8, row.fault ? 0 : row.key);
    candidates += <u32>row.isWritten;
  }
  if (candidates) selectRows(KEYS, VERDICTS, candidates);
  for (let index: u32 = 0, at = VERDICTS; index < count; index++) {
    const row = detailedRowAt(index);
    if (!row.isWritten) continue;
    const verdict = <Verdict>load<u8>(at++);
    if (verdict == Verdict.KeepAndStop) return index + 1;
    row.isWritten = verdict == Verdict.Keep;
  }
  return 0;
}
