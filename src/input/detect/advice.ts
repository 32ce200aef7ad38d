// Builds the error for an input that is not read, and the shell command that would make it readable.

import { InputError } from '../../errors.js';
import { quoteForShell } from '../../text.js';
import { MEMORY_INPUT_NAMES, STANDARD_INPUT } from '../names.js';
import type { Sample } from './sample.js';

export function refusal(sample: Pick<Sample, 'name'>, description: string): InputError {
  return new InputError('not-boards', `no boards found: this looks like ${description}`, {
    file: sample.name,
    line: 1,
  });
}

const isPipe = (name: string): boolean => name === STANDARD_INPUT || name === MEMORY_INPUT_NAMES.data;

/** A command that prints the text of an input, ending in a pipe. */
function catCommandOf(name: string): string {
  if (isPipe(name)) return '';
  const [, archive, entry] = /^(.*?\.zip)\/(.+)$/is.exec(name) ?? [];
  const path = quoteForShell((archive ?? name).replace(/^-/, './-'));
  const unpacker = /\.t?gz$/i.test(name) ? 'gzip -dc' : /\.zstd?$/i.test(name) ? 'zstd -dc' : '';
  if (entry === undefined) return `${unpacker || 'cat'} ${path} | `;
  return `unzip -p ${path} ${quoteForShell(entry)} | ${unpacker && `${unpacker} | `}`;
}

/** Advice to send the input through `filter`. */
export function pipeThrough({ name }: Sample, filter: string, flags = ''): string {
  return `${isPipe(name) ? 'pipe it into' : 'run'} \`${catCommandOf(name)}${filter} | attackmap run -${flags}\``;
}
