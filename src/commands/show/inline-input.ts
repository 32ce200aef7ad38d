// A board or a game that was typed on the command line, or pasted into the page.

import { toUtf8 } from '../../engine/utf8.js';
import { isPgn } from '../../input/detect/pgn.js';
import { Sample } from '../../input/detect/sample.js';
import { likelyRules } from '../../input/detect/shapes.js';
import type { Hints } from '../../input/layout.js';
import { memoryInput } from '../../input/memory-source.js';
import type { RuleSet } from '../../rules/index.js';
import { INPUT_FORMATS, type InputFormat, type PlainFormat } from '../../schema/formats.js';
import { isOneOf } from '../../schema/names.js';
import type { InputSource } from './record.js';

export const BOARD_HINT = 'a board is a FEN, ChessCover rows such as UU/UQ, a UVa case, or moves such as "1. e4 e5"';

const UVA_START = /^\d+\s+\d+\s+\d+(?:\s|$)/;
const FIRST_MOVE = /^1\.\s*(?:[A-Za-z]{1,2}\d|\P{ASCII})/u;
const TAG_START = /^\[(?:FEN\b|\s*[A-Za-z]\w*\s*")/i;

function detectInline(text: string): { text: string; format: InputFormat } | null {
  if (UVA_START.test(text)) return { text, format: 'uva' };
  if (FIRST_MOVE.test(text) || isPgn(new Sample('', toUtf8(text), true))) return { text, format: 'pgn' };
  const fits = (format: PlainFormat, board: string): boolean =>
    isOneOf<RuleSet>(INPUT_FORMATS[format].plain.rules, likelyRules(board));
  if (TAG_START.test(text) || fits('fen', text)) return { text, format: 'fen' };
  if (!fits('grid', text.replace(/\s/g, ''))) return null;
  // A list goes on one line. Bare rows, which is also what a shell makes of {"UU","UQ"}, go on a line each.
  return { text: /^[[{]/.test(text) ? text.replace(/\s+/g, ' ') : text.replace(/[ \t]+/g, '\n'), format: 'grid' };
}

/** Makes an input of a trimmed text, which messages call `name`. Returns null if the text is nothing like a board. */
export function inlineInput(name: string, text: string, hints: Hints = {}): InputSource | null {
  // Web pages put no-break spaces between a FEN's fields, and between a move and its number.
  const detected = detectInline(text.replaceAll('\u00a0', ' '));
  if (!detected) return null;
  const file = { ...memoryInput({ data: detected.text }), path: name };
  return { file, hints: { ...hints, from: hints.from ?? detected.format, encoding: 'utf-8' } };
}
