// Opens an input, and detects its layout.

import { ioFailure } from '../io/failure.js';
import type { ChunkBody } from '../run/chunk-task.js';
import { BoardsDataset } from './boards-dataset.js';
import type { Dataset } from './dataset.js';
import type { InputFile } from './discover.js';
import { streamOf } from './memory-source.js';
import { openPath } from './open-file.js';
import { type OpenOptions, textDataset } from './open-text.js';
import { streamSource } from './streams.js';

export async function openDataset(input: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const { path, size, given, failure } = input;
  try {
    if (failure) throw failure;
    if (!given) return await openPath(input, options);
    if (given.option === 'boards') return await BoardsDataset.open(path, given, options.hints, options.signal);
    const source = streamSource(path, streamOf(given, options.hints.encoding), options);
    return await textDataset(path, { source, size }, options);
  } catch (error) {
    throw ioFailure(error, path, 'read');
  }
}
