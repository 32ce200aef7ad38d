// Tells a board on the command line from the name of a file.

import { existsSync } from 'node:fs';
import { UsageError } from '../../errors.js';
import { boardShape } from '../../input/detect/shapes.js';
import { discoverInputs, KNOWN_EXTENSION } from '../../input/discover.js';
import type { InputFile } from '../../input/input-file.js';
import { STANDARD_INPUT } from '../../input/names.js';
import type { Warnings } from '../../run/warnings.js';
import { quote } from '../../text.js';
import { BOARD_HINT, inlineInput } from './inline-input.js';
import type { InputSource } from './scanner.js';

/** A file wins over a board of the same spelling. */
export async function resolveOperands(
  operands: string[],
  options: InputSource['options'],
  warnings: Warnings,
): Promise<InputSource> {
  const text = operands.join(' ').trim();
  if (!text) throw new UsageError('show needs a board, a file, or - for standard input');
  const first = operands[0] as string;
  const isFile = first === STANDARD_INPUT || existsSync(first);
  const isName = (isFile && operands.length === 1) || (KNOWN_EXTENSION.test(text) && !boardShape(text));
  const inline = isName ? null : inlineInput('(argument)', text, options, warnings);
  if (inline) return inline;
  if (isFile && operands.length > 1) throw new UsageError('show takes one file; choose its record with --index N');
  if (!isFile && !/\*/.test(text))
    throw new UsageError(`${quote(text.slice(0, 200))} is neither a file nor a board; ${BOARD_HINT}`, 'no-input');
  const files = await discoverInputs([isFile ? first : text]);
  if (files.length > 1)
    throw new UsageError(`${text}: it names ${files.length} files, and show takes one, such as ${files[0]?.path}`);
  return { file: files[0] as InputFile, options };
}
