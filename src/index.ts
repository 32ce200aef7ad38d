export type { ErrorCode } from './errors.js';
export { AbortError, AttackmapError, InputError, IoError, UsageError } from './errors.js';
export type {
  Analysis,
  AnalyzeOptions,
  ChessCoverAnalysis,
  PlayedAnalysis,
  PositionAnalysis,
} from './library/analyze.js';
export { analyze, getSafe } from './library/analyze.js';
export type { Row, RowsOptions } from './library/rows.js';
export { rows } from './library/rows.js';
export { squares } from './library/squares.js';
export type { Progress, RunOptions } from './options/table.js';
export type { Summary } from './output/summary.js';
export type { RuleSet } from './rules/index.js';
export { run } from './run/run.js';
export type { Flaw, Status } from './schema/words.js';
