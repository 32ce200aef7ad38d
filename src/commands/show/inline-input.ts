// A board or a game that was typed on the command line, or pasted into the page. It is read as a file of that text is,
// once the liberties that people take in typing have been undone.

import { Input } from '../../../assembly/abi.js';
import { toUtf8 } from '../../engine/utf8.js';
import { detect } from '../../input/detect/detect.js';
import { Sample } from '../../input/detect/sample.js';
import { boardShape, likelyRules, plainFen } from '../../input/detect/shapes.js';
import { tryGames } from '../../input/detect/trial.js';
import { memoryInput } from '../../input/memory-source.js';
import { GRID_RULES, isGame } from '../../rules/index.js';
import type { Warnings } from '../../run/warnings.js';
import type { InputFormat } from '../../schema/formats.js';
import type { InputSource } from './scanner.js';

export const BOARD_HINT = 'a board is a FEN, ChessCover rows such as UU/UQ, a UVa case, or moves such as "1. e4 e5"';

/** Without a `from`, detection tells the format. */
type Reading = { text: string; from?: InputFormat };

const UVA_START = /^\d+\s+\d+\s+\d+(?:\s|$)/;
const MOVE_NUMBER = /^[\d\uff10-\uff19]+\s*(?:[.\uff0e\u2026]|\s)[.\s]*(?=\D)/;
/** The user's own words, which no rewriting may touch. */
const COMMENT_OR_TAG = /\{[^}]*\}|\[[^\]\n]*\]|;.*/g;

/** Whether the first word of `moves` is a legal move, in a game with these tags. */
function startsWithMove(tags: string, moves: string): boolean {
  const { goodGames, plies } = tryGames(toUtf8(`${tags}1. ${/\S*/.exec(moves)?.[0]} *`), Input.Pgn);
  return goodGames > 0 && plies > 0;
}

/** A FEN whose fields go on over several lines, or that has moves on the lines after it. */
function readFen(text: string): Reading | undefined {
  const flat = text.replace(/\s+/g, ' ');
  const shape = boardShape(plainFen(flat));
  if (!isGame(shape?.rules)) return undefined;
  let breaks = flat.slice(0, flat.length - shape.rest.length).split(' ').length - 1;
  const joined = text.replace(/\s+/g, (gap) => (breaks-- > 0 ? ' ' : gap));
  const [line = ''] = joined.split(/[\r\n]/, 1);
  const below = joined.slice(line.length).trim();
  if (/^moves\s/.test(below) || /\smoves\s*$/.test(line)) return { text: flat };
  const tags = `[FEN "${plainFen(line).trim()}"]\n\n`;
  const isGameBelow = !likelyRules(below) && (MOVE_NUMBER.test(below) || startsWithMove(tags, below));
  return isGameBelow ? { text: tags + below, from: 'pgn' } : { text: joined };
}

/** ChessCover rows on one line, as a shell makes of {"UU","UQ"}, or a list of them on several. */
function readRows(text: string): Reading | undefined {
  if (likelyRules(text.replace(/\s/g, '')) !== GRID_RULES) return undefined;
  if (/^[[{]/.test(text))
    return { text: text.replace(/\s+/g, (gap, at) => (/[\]}]/.test(text.charAt(at - 1)) ? gap : ' ')) };
  return { text: /[\r\n]/.test(text) ? text : text.replace(/\s+/g, '\n') };
}

/** Moves without tags. Only those whose lines each start with move 1 are a game a line. */
function readMoves(text: string): Reading | undefined {
  const lines = text.split(/[\r\n]\s*/);
  if (lines.length > 1 && lines.every((line) => line.startsWith('1.'))) return undefined;
  const moves = text.replace(MOVE_NUMBER, '');
  const isMoves = /^1\s?\.\s*\D/.test(text) || startsWithMove('', moves);
  return isMoves ? { text: `1. ${moves}`, from: 'pgn' } : undefined;
}

function readText(name: string, text: string): Required<Reading> | undefined {
  if (UVA_START.test(text)) return { text, from: 'uva' };
  const reading = readFen(text) ?? readRows(text) ?? readMoves(text) ?? { text };
  const from = reading.from ?? detect(new Sample(name, toUtf8(reading.text), true), {})?.format;
  return from && { ...reading, from };
}

/** Web pages put no-break spaces between a FEN's fields, and Chinese ones put 、 after a move's number. */
function readInline(name: string, typed: string): Required<Reading> | undefined {
  const text = typed.replaceAll('\u00a0', ' ');
  const dotted = text.replace(new RegExp(`${COMMENT_OR_TAG.source}|、`, 'g'), (found) =>
    found === '、' ? '. ' : found,
  );
  const reading = readText(name, dotted);
  return reading?.from === 'pgn' || dotted === text ? reading : readText(name, text);
}

/** The parts of a game's text that the core passes over, and that someone who typed them would miss. */
function omissionsOf(pgn: string): string[] {
  const moves = pgn.replace(COMMENT_OR_TAG, (found) => (/^\[\s*\w+\s*"/.test(found) ? '\0' : ' ')).trim();
  const omissions = {
    'the text before the first tag': /\p{L}/u.test(moves.slice(0, moves.indexOf('\0') + 1)),
    'each variation in brackets': moves.includes('('),
    'the text after the result': /(?:1-0|0-1|1\/2|\*)\s+[^\s\0][^\0]*$/.test(moves),
  };
  return Object.entries(omissions).flatMap(([part, isThere]) => (isThere ? `${part} is left out` : []));
}

/** Makes an input of a trimmed text, which messages call `name`. Returns null if the text is nothing like a board. */
export function inlineInput(
  name: string,
  text: string,
  options: InputSource['options'],
  { warn }: Warnings,
): InputSource | null {
  const reading = readInline(name, text);
  if (!reading) return null;
  if (reading.from === 'pgn') for (const omission of omissionsOf(reading.text)) warn(`${name}: ${omission}`);
  const file = { ...memoryInput({ data: reading.text }), path: name };
  return { file, options, hints: { from: options.from ?? reading.from, encoding: 'utf-8' } };
}
