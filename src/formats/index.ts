import { ARROW } from './arrow/format.js';
import type { OutputFormat } from './format.js';
import { NPY } from './npy/format.js';
import { PARQUET } from './parquet/format.js';
import { PGN } from './pgn/format.js';
import { CSV, JSON_LINES, JUDGE, TSV } from './text/format.js';

const FORMATS = {
  csv: CSV,
  tsv: TSV,
  jsonl: JSON_LINES,
  parquet: PARQUET,
  arrow: ARROW,
  npy: NPY,
  pgn: PGN,
  judge: JUDGE,
};

export type OutputFormatName = keyof typeof FORMATS;

/** Code that also runs in a browser takes this table from `#platform`. */
export const OUTPUT_FORMATS: Record<OutputFormatName, OutputFormat> = FORMATS;
