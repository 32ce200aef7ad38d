// The result columns. Their names in flags, their types in each output, their filters and `analyze` all follow from this.

import { CellType, Needs, Want } from '../../assembly/abi.js';
import { namesIn } from './names.js';
import type { RuleSet } from './rule-sets.js';
import { ALL_RULES, GAME_RULES, RULE_SETS } from './rule-sets.js';
import type { WordList } from './words.js';
import { WORD_LISTS } from './words.js';

export interface ColumnRow {
  type: CellType;
  /** The field of the core's `Row` that holds the value; for a span, its start. */
  field?: string;
  rules: readonly RuleSet[];
  needs: Needs;
  /** Bits of `Want`. */
  wants: number;
  list?: WordList;
  /** Whether it can be empty in a row that has what it `needs`. */
  isOptional?: true;
  /** Whether it tells of the record's place or fate in a run, which a lone board does not have. */
  isOfRun?: true;
}

const { Count, Mask, Word, Span, File, Index } = CellType;
const { Nothing, Board, LegalBoard } = Needs;
const [ALL, GAMES, COVER] = [ALL_RULES, GAME_RULES, ['chesscover'] as const];

// biome-ignore format: a row a line
export const COLUMNS = {
  board: { type: Span, field: 'boardStart', rules: ALL, needs: Nothing, wants: Want.BoardText },
  file: { type: File, rules: ALL, needs: Nothing, wants: 0, isOfRun: true },
  index: { type: Index, rules: ALL, needs: Nothing, wants: 0, isOfRun: true },
  safe: { type: Count, field: 'safe', rules: ALL, needs: Board, wants: Want.Safe },
  safe_map: { type: Mask, field: 'safeMap', rules: ALL, needs: Board, wants: Want.Safe | Want.Maps },
  attacks: { type: Mask, field: 'whiteAttacks', rules: COVER, needs: Board, wants: Want.Maps },
  status: { type: Word, field: 'status', rules: GAMES, needs: Board, wants: Want.Status, list: WORD_LISTS.status },
  white_attacks: { type: Mask, field: 'whiteAttacks', rules: GAMES, needs: Board, wants: Want.Maps },
  black_attacks: { type: Mask, field: 'blackAttacks', rules: GAMES, needs: Board, wants: Want.Maps },
  moves: { type: Count, field: 'moves', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Moves },
  checkers: { type: Mask, field: 'checkers', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Checkers },
  pinned: { type: Mask, field: 'pinned', rules: GAMES, needs: LegalBoard, wants: Want.Status | Want.Pinned },
  hanging: { type: Mask, field: 'hanging', rules: GAMES, needs: Board, wants: Want.Hanging },
  flaw: { type: Word, field: 'flaw', rules: GAMES, needs: Board, wants: Want.Status | Want.Flaw, list: WORD_LISTS.flaw, isOptional: true },
  comment: { type: Span, field: 'commentStart', rules: GAMES, needs: Board, wants: 0, isOptional: true },
  error: { type: Word, field: 'fault', rules: ALL, needs: Nothing, wants: 0, list: WORD_LISTS.fault, isOptional: true, isOfRun: true },
} as const satisfies Record<string, ColumnRow>;

export type ResultColumn = keyof typeof COLUMNS;

export const RESULT_COLUMNS = namesIn(COLUMNS);

export function columnNamed(name: ResultColumn): ColumnRow {
  return COLUMNS[name];
}

export function resultsOf(rules: RuleSet): ResultColumn[] {
  return RESULT_COLUMNS.filter((name) => columnNamed(name).rules.includes(rules));
}

/** How a value is stored in `Output.Values`, and so in Parquet. `hex` is a mask as text. */
export type Storage = 'u32' | 'i64' | 'u64' | 'hex' | 'text';

export function storageOf(name: ResultColumn, rules: RuleSet): Storage {
  const storages: Record<(typeof COLUMNS)[ResultColumn]['type'], Storage> = {
    [Count]: 'u32',
    [Index]: 'i64',
    [Mask]: RULE_SETS[rules].hasNumberMasks ? 'u64' : 'hex',
    [Word]: 'text',
    [Span]: 'text',
    [File]: 'text',
  };
  return storages[COLUMNS[name].type];
}
