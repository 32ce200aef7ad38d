// What `show` keeps of a record: its positions, and the tags that identify it.

import type { Core } from '../../engine/core.js';
import type { PlyRange } from '../../engine/plan.js';
import { GRID_RULES, type RuleSet } from '../../rules/index.js';
import { type ResultColumn, resultsOf } from '../../schema/columns.js';
import type { InputFormat } from '../../schema/formats.js';
import type { Scanner } from './scanner.js';

/** A position, under the names of its columns. A board without moves is at ply 0 of 0. */
export interface BoardRecord {
  rules: RuleSet;
  format: InputFormat;
  board: string;
  side?: 'w' | 'b';
  comment: string | null;
  ply: number;
  plies: number;
  last_move: string | null;
  /** `last_move` in SAN. Only the page's positions have it. */
  lastSan?: string | null;
}

// biome-ignore format: a list
export const TAGS = [
  'White', 'Red', 'Black', 'WhiteElo', 'BlackElo', 'Event', 'Date', 'UTCDate', 'Opening', 'Result',
] as const;
export type Tag = (typeof TAGS)[number];

export interface FoundRecord {
  /** From 1, as the column counts. */
  index: number;
  positions: [BoardRecord, ...BoardRecord[]];
  tags: Partial<Record<Tag, string>>;
  /** The plies that were asked for: those that match, or else the one to show. */
  matches: [number, ...number[]];
}

const BOARD_COLUMNS: ResultColumn[] = ['board', 'side'];
const GAME_COLUMNS: ResultColumn[] = [...BOARD_COLUMNS, 'comment', 'ply', 'plies', 'last_move'];

/** Only the `side` column tells what `--side` made of a FEN that is a bare placement. */
function withSide(record: BoardRecord): BoardRecord {
  return record.side === 'b' && !/\s/.test(record.board) ? { ...record, board: `${record.board} b` } : record;
}

/** Reads records of the scanner's current chunk, at `plies`. `matches` has each one's plies by its index. */
export async function readRecords(
  scanner: Scanner,
  core: Core,
  matches: Map<number, FoundRecord['matches']>,
  plies: PlyRange,
): Promise<FoundRecord[]> {
  const { format, moves, fields } = scanner.layout;
  const rules = scanner.layout.rules ?? GRID_RULES;
  const columns = (moves ? GAME_COLUMNS : BOARD_COLUMNS).filter((name) => resultsOf(rules).includes(name));
  const tags = TAGS.filter((tag) => fields.some(({ name }) => name === tag));
  const where = [`index=${[...matches.keys()]}`];
  const query = await scanner.prepare({ results: ['index', ...columns], fields: tags, where, plies }, core, () => {});

  const found: FoundRecord[] = [];
  for (const [index, ...values] of (await query()).rows as [number, ...unknown[]][]) {
    const cells = Object.fromEntries(columns.map((name, at) => [name, values[at]]));
    const position = withSide({ rules, format, comment: null, ply: 0, plies: 0, ...cells } as BoardRecord);
    if (found.at(-1)?.index === index) found.at(-1)?.positions.push(position);
    else {
      const texts = Object.fromEntries(tags.map((tag, at) => [tag, String(values[columns.length + at] ?? '')]));
      found.push({ index, positions: [position], tags: texts, matches: matches.get(index) as FoundRecord['matches'] });
    }
  }
  return found;
}
