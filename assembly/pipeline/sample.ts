// `--sample`. A row is kept by a hash of the seed, its record and its ply, so its position in a file or shard plays no part.

import { hasOnlyGames, Option } from '../abi';
import { BLOCK_SIZE, detailedRowAt, recordAt, recordOf } from '../core/block';
import { GOLDEN, mix } from '../core/hash';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { findLineEndBefore, skipBlanks, trimEnd } from '../core/scan';
import { lowestRow } from '../core/step';

/** The hash of each record of the block. */
const HASHES = memory.data(<i32>(BLOCK_SIZE * 8), 8);

/** Leaves out the line ends and the blanks beside them, which depend on how a file was saved. */
function hashLines(hash: u64, at: usize, end: usize): u64 {
  while ((at = skipBlanks(at, end)) < end) {
    const lineEnd = trimEnd(at, findLineEndBefore(at, end));
    for (; at + 8 < lineEnd; at += 8) hash = rotl((hash ^ load<u64>(at)) * GOLDEN, 29);
    hash = mix(hash, load<u64>(at) << (64 - 8 * (lineEnd - at)));
    at = lineEnd;
  }
  return hash;
}

function hashOf(record: Record): u64 {
  const seeded = mix(0, plan.sampleSeed);
  if (!plan.has(Option.SampleByBoard)) return hashLines(seeded, record.start, record.end);
  const hash = hashLines(seeded, record.boardStart, record.boardEnd);
  return hasOnlyGames(plan.moves) && !record.fault ? hashLines(hash, record.movesStart, record.movesEnd) : hash;
}

export function hashRecords(count: u32): void {
  for (let index: u32 = 0; index < count; index++) store<u64>(HASHES + index * 8, hashOf(recordAt(index)));
}

/** Returns those of `rows` that the sample keeps. */
export function sampleRows(rows: u64): u64 {
  for (let rest = rows; rest; rest &= rest - 1) {
    const row = detailedRowAt(lowestRow(rest));
    // A record that is its own row has no ply set.
    const ply = changetype<usize>(row) == changetype<usize>(recordOf(row)) ? 0 : row.ply;
    rows ^= (<u64>(mix(load<u64>(HASHES + row.recordIndex * 8), ply) >> 32 > plan.sampleBound)) << lowestRow(rest);
  }
  return rows;
}
