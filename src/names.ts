// The names that users see for the ids in abi.ts. Each list is in the order of its enum.

export const RULE_SETS = ['chesscover', 'xiangqi', 'chess'] as const;
export type RuleSet = (typeof RULE_SETS)[number];

export const STATUSES = ['none', 'check', 'checkmate', 'stalemate', 'illegal'] as const;
export type Status = (typeof STATUSES)[number];

/** From `Flaw.Kings`. */
export const FLAWS = ['kings', 'placement', 'opposite-check', 'castling', 'en-passant'] as const;
export type Flaw = (typeof FLAWS)[number];

export const PLANES = ['counts', 'attacks', 'pieces'] as const;
export type Plane = (typeof PLANES)[number];

export const RESULT_COLUMNS = [
  'board',
  'file',
  'index',
  'safe',
  'safe_map',
  'attacks',
  'status',
  'white_attacks',
  'black_attacks',
  'moves',
  'checkers',
  'pinned',
  'hanging',
  'flaw',
  'comment',
  'error',
] as const;
export type ResultColumn = (typeof RESULT_COLUMNS)[number];

export const INPUT_FORMATS = ['grid', 'uva', 'fen', 'csv', 'tsv', 'json', 'parquet'] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

export const OUTPUT_FORMATS = ['csv', 'tsv', 'jsonl', 'parquet', 'npy', 'judge'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const ERROR_POLICIES = ['fail', 'skip', 'keep'] as const;
export type ErrorPolicy = (typeof ERROR_POLICIES)[number];

/** From `Fault.UnknownLetter`. */
export const FAULT_CODES = [
  'unknown-letter',
  'row-length',
  'empty-board',
  'board-too-large',
  'bad-row-list',
  'rank-length',
  'rank-count',
  'bad-side',
  'bad-castling',
  'bad-en-passant',
  'bad-tag',
  'wrong-rules',
  'bad-case-header',
  'bad-piece',
  'piece-count',
  'off-board',
  'shared-point',
  'outside-palace',
  'general-count',
  'too-few-fields',
  'too-many-fields',
  'bad-quote',
  'bad-json',
  'json-too-deep',
  'duplicate-key',
  'missing-field',
  'not-a-board',
  'unclosed-quote',
  'unbalanced-array',
  'new-key',
  'mixed-sizes',
  'record-too-large',
] as const;
export type FaultCode = (typeof FAULT_CODES)[number];

/** The kinds of piece, in the order of the `pieces` planes. */
export const PIECE_KINDS: Record<RuleSet, string> = { chesscover: 'PKBRQ', xiangqi: 'PNBRCAK', chess: 'PNBRQK' };

export interface BoardSize {
  width: number;
  height: number;
}

export const BOARD_SIZES: Record<Exclude<RuleSet, 'chesscover'>, BoardSize> = {
  xiangqi: { width: 9, height: 10 },
  chess: { width: 8, height: 8 },
};

export function isOneOf<Name extends string>(names: readonly Name[], value: unknown): value is Name {
  return names.includes(value as Name);
}
