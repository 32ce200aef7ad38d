// Tells PGN from other text, and finds its rules, its tags and its encoding.

import { Input, Moves } from '../../../assembly/abi.js';
import { toLatin1 } from '../../engine/utf8.js';
import { UsageError } from '../../errors.js';
import { DEFAULT_GAME, factsOf, GAME_RULES, isGame, type RuleSet } from '../../rules/index.js';
import { resultNamed } from '../../schema/columns.js';
import { listChoices } from '../../text.js';
import { type Field, fieldNamed, fieldOnRequest, type Hints, type Layout, layoutOf } from '../layout.js';
import { findChineseEncoding } from './encoding.js';
import { FEN_TAG, FEW_LINES, MANY_LINES } from './fen-lines.js';
import { EXPANSIONS } from './moves.js';
import type { Sample } from './sample.js';
import { boardShape } from './shapes.js';
import { isConvincing, type Reading, type Trial, tryGames } from './trial.js';
import { numberTypeOf } from './types.js';

/** This much of a sample is enough to judge PGN by. */
const HEAD_LENGTH = 64 << 10;
/** This many tags are kept for messages, besides those that were asked for. */
const MAX_TAGS = 30;

const TAG_LINE = /^(?:\xef\xbb\xbf)?[ \t]*\[[ \t]*[A-Za-z]\w*[ \t]*"(?!"\w)/m;
const TAG = /\[[ \t]*([A-Za-z]\w{0,254})[ \t]*"([^"\r\n]{0,32})/g;
/** The names of results are in lower case, and those of tags hardly ever. */
const LOWER_CASE_TAG = /\[[ \t]*[a-z]\w*[ \t]*"/;
const RATINGS = ['WhiteElo', 'BlackElo'];
const ONLY_RESULT = [fieldNamed('Result')];
/** A line, or what follows the tags on it, that starts with a comment, a move number or a move. */
const MOVETEXT =
  /(?:^|"\])[ \t]*(?:\{|W?\d{1,4} ?\.|(?:[A-Z]?[a-i]?x?[a-i]\d0?(?:[-x]?[a-i]\d0?)?(?:=?[NBRQnbrq])?|O-O(?:-O)?|[A-Z]\d[-+=.]\d)[+#]?[!?]{0,2}(?:\s|$))/m;
const FIRST_MOVE = /^W?1\s?\.\s*(?:[A-Za-z]{1,4}\d|[\x80-\xff])/;

/** The first line, after any comment that the text starts with. */
function firstLineOf({ text, start }: Sample): string {
  return (
    text
      .slice(start, HEAD_LENGTH)
      .replace(/^\s*(?:\{[^{}]*\}\s*)?/, '')
      .split(/[\r\n]/, 1)[0] ?? ''
  );
}

/**
 * Whether the sample is PGN: moves under tags, tags that give no board, or numbered moves other than one game a line.
 */
export function isPgn(sample: Sample): boolean {
  if (sample.isWhole && !sample.lines(1).length) return /\.pgn(?:\.\w+)?$/i.test(sample.name);
  const tagsStart = sample.text.search(TAG_LINE);
  if (tagsStart < 0) {
    const lines = sample.lines(FEW_LINES);
    const first = firstLineOf(sample);
    const isGameALine = lines.length > 1 && lines.every((line) => FIRST_MOVE.test(line));
    return FIRST_MOVE.test(first) && !isGameALine && !/[\t,;|]/.test(first.replace(/\{.*/, ''));
  }
  // A game in a table's cell has a quote before it.
  const preface = sample.text
    .slice(sample.start, Math.min(tagsStart, HEAD_LENGTH))
    .replace(/\{[^{}]*\}|^[%;#].*/gm, '');
  if (/(?:^|[,;|\t])"/m.test(preface) || preface.split(/[\r\n]/).some((line) => boardShape(line.trim()))) return false;
  return (
    MOVETEXT.test(sample.text.slice(tagsStart)) ||
    !(FEN_TAG.test(sample.text) || sample.lines(MANY_LINES).some(boardShape))
  );
}

/** The start of a text of one game, up to its seventh move; or else nothing. */
function openingOf(text: string): string {
  const end = text.search(/\s7\./);
  return end < 0 || /[\r\n]\s*(?:\[|1\.)/.test(text.slice(end)) ? '' : text.slice(0, end);
}

const playsAll = (trial: Trial): boolean => !trial.badGames && isConvincing(trial);

function findReading(sample: Sample, { rules: given, letters, firstRank }: Hints): Reading {
  const head = sample.text.slice(sample.start, HEAD_LENGTH);
  const tryAs = (rules: RuleSet | undefined, text = head): Trial =>
    tryGames(toLatin1(text), Input.Pgn, { rules, letters, firstRank });
  const told = given ?? GAME_RULES.find((name) => factsOf(name).pgnTags?.test(head));
  // A folder may have a file for each game, which would otherwise be played twice.
  const opening = openingOf(head);
  const ofOpening = opening && tryAs(told, opening);
  if (ofOpening && playsAll(ofOpening)) return ofOpening;
  const asTold = told && tryAs(told);
  if (asTold && (given || playsAll(asTold))) return asTold;
  const best = tryAs(undefined);
  if (asTold && asTold.plies >= best.plies) return asTold;
  const ofFen = boardShape(FEN_TAG.exec(head)?.[1]?.trim() ?? '')?.rules;
  return best.plies ? best : { rules: isGame(ofFen) ? ofFen : DEFAULT_GAME };
}

/** Whether the sample has a tag pair, a first move or a legal one. The reader would pass over any other text. */
function showsGame(sample: Sample, hints: Hints): boolean {
  if (TAG_LINE.test(sample.text) || FIRST_MOVE.test(firstLineOf(sample))) return true;
  return tryGames(toLatin1(sample.text), Input.Pgn, hints).plies > 0;
}

/** The fields are `Result` and the tags that were asked for, since the core spends time on each tag that it knows. */
function findTags({ text }: Sample, { askedFields = [], wantsTypes }: Hints): Field[] {
  if (!askedFields.length && !wantsTypes && !LOWER_CASE_TAG.test(text)) return ONLY_RESULT;
  const values = new Map<string, string[]>(['Result', ...RATINGS].map((name) => [name, []]));
  for (let tag = TAG.exec(text); tag; tag = TAG.exec(text)) {
    const [, name = '', value = ''] = tag;
    if (!values.has(name)) values.set(name, []);
    values.get(name)?.push(value);
  }
  const asked = new Set(askedFields);
  const hasUnknown = askedFields.some((name) => !values.has(name) && !resultNamed(name));
  const isWanted = (name: string, index: number): boolean =>
    !index || asked.has(name) || resultNamed(name) !== undefined || (hasUnknown && index < MAX_TAGS);
  return [...values.keys()].filter(isWanted).map((name, index) => ({
    ...(index ? fieldOnRequest : fieldNamed)(name),
    numberType: RATINGS.includes(name) ? 'int' : wantsTypes && numberTypeOf(values.get(name) ?? []),
  }));
}

/** Returns null for text that holds no game. */
export function pgnLayout(sample: Sample, hints: Hints): Layout | null {
  if (hints.rules && !isGame(hints.rules))
    throw new UsageError(
      `${sample.name}: it is pgn input, whose rules are ${listChoices(GAME_RULES)}; drop or change --rules`,
    );
  const hasRecords = !sample.isWhole || sample.lines(1).length > 0;
  const encoding = hints.encoding ? undefined : findChineseEncoding(sample, hints);
  if (encoding) return layoutOf('pgn', Input.Pgn, { encoding });
  if (hasRecords && !showsGame(sample, hints)) return null;
  const reading = hasRecords ? findReading(sample, hints) : undefined;
  return layoutOf('pgn', Input.Pgn, {
    rules: reading?.rules ?? hints.rules ?? null,
    firstRank: reading?.firstRank,
    moves: Moves.AfterTags,
    hasRecords,
    hasBoard: hasRecords,
    fields: findTags(sample, hints),
    mayHaveMoreFields: true,
    dataStart: sample.start,
    expansion: sample.text.includes('[%clk') ? EXPANSIONS.withClocks : EXPANSIONS.bare,
  });
}
