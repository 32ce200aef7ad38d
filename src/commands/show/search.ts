// Finds the records that `show` is asked for, by number or by `--where`, and reads no further than it must.

import { LAST_PLY, Warning } from '../../../assembly/abi.js';
import { Core } from '../../engine/core.js';
import { coreModule } from '../../engine/module.js';
import type { PlyRange } from '../../engine/plan.js';
import { type InputError, UsageError } from '../../errors.js';
import type { Layout } from '../../input/layout.js';
import type { Warnings } from '../../run/warnings.js';
import { formatCount, plural } from '../../text.js';
import { type FoundRecord, readRecords, TAGS } from './record.js';
import { type InputSource, type Query, type QueryResult, Scanner } from './scanner.js';

interface Selection {
  /** Without `where`, it is 1 by default. */
  index?: number;
  /** With `where`, the only ply that is tested. Without, a game's last by default. */
  ply?: number;
  where?: string[];
  /** For a page: read every position, of up to this many records. Otherwise only the first position found is read. */
  limit?: number;
}

interface SearchResult {
  records: [FoundRecord, ...FoundRecord[]];
  /** Whether more records match than the limit allows. */
  hasMore: boolean;
}

type Matches = Map<number, FoundRecord['matches']>;

/** More plies than the rules of chess allow, and few enough for a browser to list. */
const MAX_PLIES = 20_000;

const onlyPly = (ply: number): PlyRange => ({ first: ply, last: ply });

function queryFor({ moves, plies }: Layout, { index, ply, where = [] }: Selection): Query {
  const ofSearch = ply === undefined ? plies : onlyPly(ply);
  return {
    results: moves ? ['index', 'ply', 'plies'] : ['index'],
    where: index ? [...where, `index=${index}`] : where,
    plies: where.length ? ofSearch : undefined,
  };
}

/** The plies to show of each of the first `room` records that have rows. */
function matchesIn(file: string, { rows }: QueryResult, { ply: asked, limit }: Selection, room: number): Matches {
  const matches: Matches = new Map();
  for (const [index, ply = 0, plies = 0] of rows as [number, ...number[]][]) {
    if (!matches.has(index) && matches.size === room) break;
    if (asked !== undefined && plies < asked)
      throw new UsageError(`${file}: record ${index} has no ply ${asked}; its last is ${plies}`, 'no-input');
    if (limit && plies > MAX_PLIES) {
      const counts = `${formatCount(plies)} plies, and a page holds at most ${formatCount(MAX_PLIES)}`;
      throw new UsageError(`${file}: record ${index} has ${counts}`, 'no-input');
    }
    if (matches.has(index)) matches.get(index)?.push(ply);
    else matches.set(index, [asked ?? ply]);
  }
  return matches;
}

function nothingFound(file: string, index: number | undefined, records: number): UsageError {
  const scope = index ? `record ${index}` : `its ${plural(records, 'record')}`;
  const cause =
    index && index > records
      ? `there is no record ${index}; it holds ${plural(records, 'record')}`
      : `nothing in ${scope} matches --where`;
  return new UsageError(`${file}: ${cause}`, 'no-input');
}

/** Bad records are skipped, unless one is asked for by its number. */
export async function findRecords(
  source: InputSource,
  given: Selection,
  warnings: Warnings,
  signal: AbortSignal,
): Promise<SearchResult> {
  const { where = [], limit } = given;
  const index = given.index ?? (where.length ? undefined : 1);
  const selection = { ...given, index };
  const isInline = Boolean(source.file.memorySource);
  const scanner = await Scanner.open(source, { where, columns: TAGS }, signal);
  const { name, layout } = scanner;
  const found: FoundRecord[] = [];
  const skipped: { first?: InputError; count: number } = { count: 0 };
  let [records, hasMore] = [0, false];
  try {
    layout.warnings.forEach(warnings.warn);
    const [searching, reading] = [new Core(coreModule()), new Core(coreModule())];
    for await (const result of scanner.scan(
      await scanner.prepare(queryFor(layout, selection), searching, warnings.warn),
    )) {
      const matches = matchesIn(name, result, selection, (limit ?? 1) - found.length);
      const [[firstPly] = [0]] = matches.values();
      const plies = limit ? { first: 0, last: LAST_PLY } : onlyPly(firstPly);
      if (matches.size) found.push(...(await readRecords(scanner, reading, matches, plies)));
      records = result.records;
      hasMore = result.rows.length > 0 && !matches.has(result.rows.at(-1)?.[0] as number);
      const isDone = hasMore || (found.length > 0 && (!limit || index !== undefined));

      // The core warns of a whole chunk, so in a file it may mean a record other than the one asked for.
      if (isInline || !index) warnings.warnFromCore(name, result.warnings & ~Warning.Comment);
      for (const bad of result.badRecords) {
        if (isDone && bad.index > (found.at(-1)?.index ?? 0)) break;
        if (bad.isFatal || bad.index === index) throw bad.error;
        skipped.first ??= bad.error;
        skipped.count++;
      }
      if (isDone || (index && records >= index)) break;
    }
  } finally {
    scanner.close();
  }
  if (skipped.first && !index)
    warnings.warn(`${skipped.first.message} (skipped ${plural(skipped.count, 'bad record')} in all)`);
  if (!found.length) throw nothingFound(name, index, records);
  if (isInline && index && !given.index && records > 1)
    warnings.warn(`${name}: only the first record is shown, and the text after it is left out`);
  return { records: found as SearchResult['records'], hasMore };
}
