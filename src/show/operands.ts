// Tells a board on the command line from the name of a file, and opens either as a dataset.

import { existsSync } from 'node:fs';
import { boardShape, likelyRules } from '../engine/shapes.js';
import { UsageError } from '../errors.js';
import type { Dataset } from '../input/dataset.js';
import { detect } from '../input/detect/detect.js';
import { refuseUnknown } from '../input/detect/refusals.js';
import { Sample } from '../input/detect/sample.js';
import { discoverInputs, type InputFile, KNOWN_EXTENSION, STANDARD_INPUT } from '../input/discover.js';
import { FileSource } from '../input/sources.js';
import { TextDataset } from '../input/text-dataset.js';
import type { ChunkBody } from '../run/chunk-task.js';
import { type OpenOptions, openDataset } from '../run/open-input.js';
import type { InputFormat } from '../schema/formats.js';
import { quote } from '../text.js';

export type Subject = { file: InputFile } | { text: string; format: InputFormat };

const TYPED_NAME = '(argument)';
const UVA_START = /^\d+\s+\d+\s+\d+(?:\s|$)/;

function typedBoard(text: string): Subject | null {
  if (UVA_START.test(text)) return { text, format: 'uva' };
  if (/^\[FEN\b/i.test(text)) return { text, format: 'fen' };
  if (KNOWN_EXTENSION.test(text) && !boardShape(text)) return null;
  if (/^1\.\s*(?:[A-Za-z]{1,2}\d|\P{ASCII})/u.test(text)) return { text, format: 'pgn' };
  const rules = likelyRules(text);
  if (rules === 'chess' || rules === 'xiangqi') return { text, format: 'fen' };
  if (likelyRules(text.replace(/\s/g, '')) !== 'chesscover') return null;
  // A list goes on one line. Bare rows, which is also what a shell makes of {"UU","UQ"}, go on a line each.
  return { text: /^[[{]/.test(text) ? text.replace(/\s+/g, ' ') : text.replace(/[ \t]+/g, '\n'), format: 'grid' };
}

/** A file wins over a board of the same spelling. */
export async function findSubject(operands: string[]): Promise<Subject> {
  const text = operands.join(' ').trim();
  if (!text) throw new UsageError('show needs a board, a file, or - for standard input');
  const first = operands[0] as string;
  const isFile = first === STANDARD_INPUT || existsSync(first);
  const typed = isFile && operands.length === 1 ? null : typedBoard(text);
  if (typed) return typed;
  if (isFile && operands.length > 1) throw new UsageError('show takes one file; choose its record with --index N');
  if (!isFile && !/\*/.test(text)) {
    const advice = 'a board is a FEN, ChessCover rows such as UU/UQ, a UVa case, or moves such as "1. e4 e5"';
    throw new UsageError(`${quote(text.slice(0, 200))} is neither a file nor a board; ${advice}`, 'no-input');
  }
  const files = await discoverInputs([isFile ? first : text]);
  if (files.length > 1)
    throw new UsageError(`${text}: it names ${files.length} files, and show takes one, such as ${files[0]?.path}`);
  return { file: files[0] as InputFile };
}

export async function openSubject(subject: Subject, options: OpenOptions): Promise<Dataset<ChunkBody>> {
  if ('file' in subject) return openDataset(subject.file, options);
  const bytes = Buffer.from(subject.text);
  const sample = new Sample(TYPED_NAME, bytes, true);
  const layout = detect(sample, { ...options.hints, from: options.hints.from ?? subject.format });
  if (!layout) throw refuseUnknown(sample);
  const source = new FileSource(TYPED_NAME, -1, bytes.length, bytes);
  return new TextDataset(TYPED_NAME, layout, { source, size: bytes.length }, options);
}
