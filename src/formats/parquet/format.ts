import { Output } from '../../../assembly/abi.js';
import type { OutputFormat } from '../format.js';

export const PARQUET: OutputFormat = {
  writer: Output.Values,
  extensions: ['parquet'],
  columns: 'fixed',
  isColumnar: true,
  chunkBytes: 8 << 20,
  refusals: {
    ifTerminal: 'Parquet is binary; give -o FILE.parquet',
    ifCompressed: 'Parquet is compressed already; drop the last extension',
  },
  load: () => import('./container.js'),
};
