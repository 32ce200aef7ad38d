// Stands in for the modules that need Node, as package.json's `browser` tells a bundler. A browser has no files, no
// archives and one thread, and its only output is the loop of `rows`.

import type * as Compress from '../codecs/compress.js';
import { InputError, UsageError } from '../errors.js';
import type * as OpenOutput from '../output/open.js';
import type * as Destination from '../plan/destination.js';
import type * as Containers from '../run/containers.js';

export function needsNode(): never {
  throw new UsageError('files and run need Node; in a browser, give rows the option data or boards');
}

function refuseArchive(file: string): never {
  const cause = 'an archive can be read only in Node; unpack it first, as gzip can be with a DecompressionStream';
  throw new InputError('not-boards', cause, { file });
}

const one = (): number => 1;

export const parseSideFile: typeof Destination.parseSideFile = (flag, path) => {
  if (path !== undefined) throw new UsageError(`${flag} writes a file, which needs Node`);
  return undefined;
};

export const parseLabels: typeof Destination.parseLabels = () => undefined;

export const compressorFor: typeof Compress.compressorFor = async () => (bytes) => bytes;

export const createContainer: typeof Containers.createContainer = async () => ({ head: () => new Uint8Array() });

export const openOutput: typeof OpenOutput.openOutput = async ({ destination }, { signal }) =>
  destination.kind === 'objects' ? destination.open(signal) : needsNode();

export {
  needsNode as chooseFormat,
  needsNode as feedFromParquet,
  needsNode as openPath,
  needsNode as ParquetColumns,
  needsNode as parseDestination,
  needsNode as solveParquetChunk,
  needsNode as startWorkers,
  needsNode as watchForChange,
  one as mostThreads,
  one as usableCores,
  refuseArchive as gunzip,
  refuseArchive as unzstd,
};
