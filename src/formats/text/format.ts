import { Output } from '../../../assembly/abi.js';
import type { OutputFormat } from '../format.js';

const load: OutputFormat['load'] = () => import('./container.js');
const TABLE = { writer: Output.Delimited, columns: 'fixed', chunkBytes: 2 << 20, load } as const;

export const CSV: OutputFormat = { ...TABLE, extensions: ['csv'], delimiter: ',' };
export const TSV: OutputFormat = { ...TABLE, extensions: ['tsv'], delimiter: '\t' };

export const JSON_LINES: OutputFormat = {
  writer: Output.JsonLines,
  extensions: ['jsonl', 'ndjson'],
  columns: 'free',
  chunkBytes: 1 << 20,
  load,
};

export const JUDGE: OutputFormat = {
  writer: Output.Judge,
  extensions: ['txt'],
  needsFlag: true,
  columns: 'none',
  chunkBytes: 4 << 20,
  load,
};
