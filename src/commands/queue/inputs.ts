// A job's inputs, as the submitter stores them and as a worker gets them back.

import { basename, resolve } from 'node:path';
import { fromPlainError, InputError, IoError, toPlainError } from '../../errors.js';
import { type InputFile, storedPathOf } from '../../input/discover.js';
import { identityOf } from '../../io/stat.js';
import { fingerprint } from '../../output/checkpoint.js';
import type { StoredInput } from './formats.js';
import { hasStamp } from './job-folder.js';

export function serializeInput(input: InputFile): StoredInput {
  const { path, isFound, entry, failure } = input;
  // Only bad contents would be the same for the workers.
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

/** The bytes that the input counts for, when it is divided among shards. */
function storedBytesOf({ size, entry }: StoredInput): number {
  return entry?.storedBytes ?? size;
}

export function totalBytesOf(inputs: StoredInput[]): number {
  return inputs.reduce((sum, input) => sum + storedBytesOf(input), 0);
}

/** Throws if its file is not as it was submitted. */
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
    identity: identityOf(file),
    isFound,
    entry,
    failure: failure && fromPlainError(failure),
  };
}
