import { Input } from '../../assembly/abi.js';
import { GAME_RULES, type RuleSet } from '../rules/index.js';

interface InputFormatRow {
  /** The extensions by which a folder brings a file in. */
  extensions: readonly string[];
  /** Set for a format that has boards and no fields: its reader, and its rule sets with the default first. */
  plain?: { reader: Input; rules: readonly RuleSet[] };
}

export const INPUT_FORMATS = {
  grid: { extensions: ['txt', 'grid'], plain: { reader: Input.Grid, rules: ['chesscover'] } },
  uva: { extensions: ['in', 'uva'], plain: { reader: Input.Uva, rules: ['xiangqi'] } },
  fen: { extensions: ['fen', 'epd'], plain: { reader: Input.Fen, rules: GAME_RULES } },
  pgn: { extensions: ['pgn'] },
  csv: { extensions: ['csv'] },
  tsv: { extensions: ['tsv'] },
  json: { extensions: ['json', 'jsonl', 'ndjson'] },
  parquet: { extensions: ['parquet'] },
} as const satisfies Record<string, InputFormatRow>;

export type InputFormat = keyof typeof INPUT_FORMATS;
export type PlainFormat = {
  [Name in InputFormat]: (typeof INPUT_FORMATS)[Name] extends { plain: object } ? Name : never;
}[InputFormat];

export function isPlainFormat(format: InputFormat | undefined): format is PlainFormat {
  return format !== undefined && 'plain' in INPUT_FORMATS[format];
}

/** Whether a reader's cuts depend on all that came before them, as they do when quotes can hold line breaks. */
export const HAS_SEQUENTIAL_CUTS: Record<Input, boolean> = {
  [Input.Grid]: false,
  [Input.Uva]: false,
  [Input.Fen]: false,
  [Input.Csv]: true,
  [Input.JsonLines]: false,
  [Input.JsonArray]: true,
  [Input.Pgn]: false,
  [Input.Cells]: false,
  [Input.Board]: false,
};

/** The archives that we both read and write, with the extensions of each. */
export const COMPRESSIONS = { gzip: ['gz'], zstd: ['zst', 'zstd'] } as const;
export type Compression = keyof typeof COMPRESSIONS;
