import type { Writable } from 'node:stream';
import { UsageError } from '../errors.js';
import { FOLDER_MARK } from '../input/names.js';
import { isStandardOutput } from '../io/sink.js';
import { isDevice, statIfPresent } from '../io/stat.js';

export type Destination =
  | { kind: 'stream'; stream: Writable; isStandardOutput: boolean }
  | { kind: 'device' | 'file' | 'folder'; path: string };

export function parseDestination(output: string | Writable | undefined): Destination {
  if (output === '-' || output === '/dev/stdout') return parseDestination(process.stdout);
  if (typeof output !== 'string') {
    if (typeof output?.write !== 'function' || typeof output.on !== 'function')
      throw new UsageError('output is required: a path or a writable stream');
    return { kind: 'stream', stream: output, isStandardOutput: isStandardOutput(output) };
  }
  if (FOLDER_MARK.test(output) || statIfPresent(output)?.isDirectory()) return { kind: 'folder', path: output };
  return { kind: isDevice(output) ? 'device' : 'file', path: output };
}
