import { recordAt } from '../../core/block';
import { Record } from '../../core/record';
import { skipBlanks, trimEnd } from '../../core/scan';
import { lowestRow } from '../../core/step';
import { dialect } from '../../notation/dialect';
import { GameRules } from '../../rules/rule-set';
import { readComment } from './comment';
import { placeAll, placementLength, prepareRanks, scanAll } from './fast-placement';
import { parseStateFast, prepareTurns } from './fast-state';
import { endsField, parsePlacement } from './placement';
import { normaliseFen } from './spellings';
import { parseState } from './state';

function parseFenSlow(record: Record, placed: usize): void {
  let placementEnd = record.boardStart + placed;
  const start = skipBlanks(record.boardStart, record.boardEnd);
  record.setBoardText(start, trimEnd(start, record.boardEnd));
  if (!placed || placementEnd > record.boardEnd || !endsField(placementEnd, record.boardEnd)) {
    normaliseFen(record);
    placementEnd = parsePlacement(record);
  }
  if (!record.fault) parseState(record, placementEnd);
  if (!record.fault && record.commentStart < record.commentEnd) readComment(record);
}

/** Returns a bit for each record that needs the slow path. */
function parseStatesFast(count: u32): u64 {
  let unusual: u64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    if (record.fault) continue;
    const placed = placementLength(index);
    if (!placed || !parseStateFast(record, record.boardStart + placed)) unusual |= (<u64>1) << index;
  }
  return unusual;
}

/** Parses each record's board text as a FEN. Returns a bit for each that took the slow path, and so may have a comment. */
export function parseFens<R extends GameRules>(rules: R, count: u32): u64 {
  if (!dialect.hasParserTables) {
    dialect.hasParserTables = true;
    prepareRanks();
    prepareTurns();
  }
  // Two passes, as a vector load stalls on bytes that were just stored.
  scanAll(count);
  placeAll(count, rules.files, rules.ranks);
  return parseStates(count);
}

function parseStates(count: u32): u64 {
  const unusual = parseStatesFast(count);
  for (let rest = unusual; rest; rest &= rest - 1)
    parseFenSlow(recordAt(lowestRow(rest)), placementLength(lowestRow(rest)));
  return unusual;
}
