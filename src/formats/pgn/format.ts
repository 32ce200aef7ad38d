import { Output } from '../../../assembly/abi.js';
import type { OutputFormat } from '../format.js';

export const PGN: OutputFormat = {
  writer: Output.Pgn,
  extensions: ['pgn'],
  columns: 'none',
  hasGames: true,
  chunkBytes: 2 << 20,
  load: () => import('./container.js'),
};
