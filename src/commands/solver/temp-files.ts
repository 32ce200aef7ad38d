// Temporary files, for programs that must be given a path.

import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { discoverInputs } from '../../input/discover.js';
import { STANDARD_INPUT } from '../../input/names.js';
import { wrapIoError } from '../../io/errors.js';

/** Calls `use` with a temporary folder, which is removed afterwards, or when the process exits. */
export async function withTempFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  let folder: string;
  try {
    folder = mkdtempSync(join(tmpdir(), 'attackmap-'));
  } catch (error) {
    throw wrapIoError(error, tmpdir(), 'write');
  }
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.on('exit', remove);
  try {
    return await use(folder);
  } finally {
    process.off('exit', remove);
    remove();
  }
}

/** A pipe can be read only once, so it is copied to `copy`. Resolves to the path to read. */
export async function spoolIfPipe(name: string, copy: string, signal: AbortSignal): Promise<string> {
  if ((await discoverInputs([name]))[0]?.size !== null) return name;
  const pipe = name === STANDARD_INPUT ? process.stdin : createReadStream(name);
  await pipeline(pipe, createWriteStream(copy), { signal }).catch((error) => {
    throw signal.aborted ? signal.reason : wrapIoError(error, name, 'read');
  });
  return copy;
}
