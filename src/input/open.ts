import { loadFileSystem } from '#platform';
import { wrapIoError } from '../io/errors.js';
import { BoardsDataset } from './boards-dataset.js';
import type { ChunkBody } from './chunk-body.js';
import type { Dataset } from './dataset.js';
import type { InputFile } from './input-file.js';
import { streamOf } from './memory-source.js';
import { type OpenOptions, textDataset } from './open-text.js';
import { streamSource } from './streams.js';

export async function openDataset(input: InputFile, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  const { path, size, memorySource, failure } = input;
  try {
    if (failure) throw failure;
    if (!memorySource) return await (await loadFileSystem()).openPath(input, options);
    if (memorySource.option === 'boards')
      return await BoardsDataset.open(path, memorySource, options.hints, options.signal);
    const source = streamSource(path, streamOf(memorySource, options.hints.encoding), options);
    return await textDataset(path, { source, size }, options);
  } catch (error) {
    throw wrapIoError(error, path, 'read');
  }
}
