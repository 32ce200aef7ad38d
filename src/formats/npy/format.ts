import { Output } from '../../../assembly/abi.js';
import type { OutputFormat } from '../format.js';

export const NPY: OutputFormat = {
  writer: Output.None,
  extensions: ['npy'],
  columns: 'none',
  hasPlanes: true,
  chunkBytes: 256 << 10,
  refusals: { unlessPlainFile: 'npy needs an uncompressed file; give -o FILE.npy' },
  load: () => import('./container.js'),
};
