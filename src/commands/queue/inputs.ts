// Converts a job's inputs to and from their form in the manifest.

import { basename, resolve } from 'node:path';
import { fromPlainError, InputError, IoError, toPlainError } from '../../errors.js';
import { type InputFile, storedPathOf } from '../../input/input-file.js';
import { fileIdOf } from '../../io/stat.js';
import { fingerprint } from '../../output/checkpoint.js';
import { hasStamp } from './files.js';
import type { StoredInput } from './formats.js';

export function serializeInput(input: InputFile): StoredInput {
  const { path, isFound, entry, failure } = input;
  // Only a failure of the contents is passed on. Any other may be particular to this machine.
  if (failure && !(failure instanceof InputError)) throw failure;
  const [size, modified, ends] = fingerprint(storedPathOf(input));
  return {
    path: resolve(path),
    size,
    modified,
    ends,
    isFound,
    entry: entry && { ...entry, archive: resolve(entry.archive) },
    failure: failure && toPlainError(failure),
  };
}

/** The size by which an input is divided among shards. */
function storedBytesOf({ size, entry }: StoredInput): number {
  return entry?.storedBytes ?? size;
}

export function totalBytesOf(inputs: StoredInput[]): number {
  return inputs.reduce((sum, input) => sum + storedBytesOf(input), 0);
}

/** Throws if the input's file has changed since it was submitted. */
export function deserializeInput(input: StoredInput): InputFile {
  const { path, isFound, entry, failure } = input;
  const file = storedPathOf(input);
  if (!hasStamp(file, input))
    throw new IoError(
      'input-changed',
      `${file}: it was changed or removed after the job was submitted; submit it again`,
    );
  return {
    path,
    relativePath: basename(path),
    size: storedBytesOf(input),
    identity: fileIdOf(file),
    isFound,
    entry,
    failure: failure && fromPlainError(failure),
  };
}
