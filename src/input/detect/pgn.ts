// Tells PGN from other text, and finds its rules, its tags and its encoding.

import { Input, Moves } from '../../../assembly/abi.js';
import { isUtf8, toLatin1 } from '../../engine/utf8.js';
import { UsageError } from '../../errors.js';
import { DEFAULT_GAME, GAME_RULES, type GameRules, isGame, RULE_SETS } from '../../rules/index.js';
import type { RuleSetFacts } from '../../rules/rule-set.js';
import { resultNamed } from '../../schema/columns.js';
import { listChoices } from '../../text.js';
import { type Field, fieldNamed, fieldOnRequest, type Hints, type Layout, layoutOf } from '../layout.js';
import { FEN_TAG } from './fen-lines.js';
import { EXPANSIONS } from './moves.js';
import type { Sample } from './sample.js';
import { boardShape } from './shapes.js';
import { tryGames } from './trial.js';
import { numberTypeOf } from './types.js';

/** This much of a sample is enough to judge PGN by. */
const HEAD_LENGTH = 64 << 10;
/** This many tags are kept for messages, besides those that were asked for. */
const MAX_TAGS = 30;

const TAG_LINE = /^(?:\xef\xbb\xbf)?[ \t]*\[[ \t]*[A-Za-z]\w*[ \t]*"(?!"\w)/m;
const TAG = /\[[ \t]*([A-Za-z]\w{0,254})[ \t]*"([^"\r\n]{0,32})/g;
const RATINGS = ['WhiteElo', 'BlackElo'];
/** A line, or what follows the tags on it, that starts with a comment, a move number or a move. */
const MOVETEXT = /(?:^|"\])[ \t]*(?:\{|\d{1,4} ?\.|[NBRQK]?[a-i]?x?[a-i]\d(?:-?[a-i]\d)?[+#]?(?:\s|$))/m;
const FIRST_MOVE = /^1\s?\.\s*(?:[A-Za-z]{1,2}\d|[\x80-\xff])/;

/**
 * Whether the sample is PGN: moves under tags, tags that give no board, or numbered moves other than one game a line.
 */
export function isPgn(sample: Sample): boolean {
  if (sample.isWhole && !sample.lines(1).length) return /\.pgn(?:\.\w+)?$/i.test(sample.name);
  const tagsStart = sample.text.search(TAG_LINE);
  if (tagsStart < 0) {
    const lines = sample.lines(8);
    const [first = ''] = sample.text
      .slice(sample.start, HEAD_LENGTH)
      .replace(/^\s*(?:\{[^{}]*\}\s*)?/, '')
      .split(/[\r\n]/, 1);
    const isGameALine = lines.length > 1 && lines.every((line) => FIRST_MOVE.test(line));
    return FIRST_MOVE.test(first) && !isGameALine && !/[\t,;|]/.test(first.replace(/\{.*/, ''));
  }
  // A game in a table's cell has a quote before it.
  const preface = sample.text
    .slice(sample.start, Math.min(tagsStart, HEAD_LENGTH))
    .replace(/\{[^{}]*\}|^[%;#].*/gm, '');
  if (/(?:^|[,;|\t])"/m.test(preface) || preface.split(/[\r\n]/).some((line) => boardShape(line.trim()))) return false;
  return (
    MOVETEXT.test(sample.text.slice(tagsStart)) || !(FEN_TAG.test(sample.text) || sample.lines(200).some(boardShape))
  );
}

const UTF8_CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
const CHINESE_MOVE = /[进進退平][一二三四五六七八九１-９1-9]/g;
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/**
 * Detects GBK or Big5, whose second bytes can look like brackets, so that the input must be decoded before it is read.
 * Latin-1 needs no decoding, since the core converts each text that is not UTF-8.
 */
function findChineseEncoding({ text }: Sample): string | undefined {
  if (isUtf8(toLatin1(text))) return undefined;
  const start = Math.max(text.search(/[\x80-\xff]/), 0);
  const head = text.slice(start, start + HEAD_LENGTH);
  if (count(head.replace(UTF8_CHARACTER, ''), /[\x80-\xff]/g) * 2 < count(head, /[\x80-\xff]/g)) return undefined;
  const pairs = head.match(/[\x80-\xff]./gs) ?? [];
  // Accented letters mostly stand alone. Simplified characters are two high bytes, and so is more than half of Big5.
  const share = pairs.filter((pair) => pair.charCodeAt(1) >= 0x80).length / pairs.length;
  if (pairs.length < 2 || share < 1 / 3) return undefined;
  const readings = (share > 0.95 ? ['gbk', 'big5'] : ['big5', 'gbk'])
    .map((encoding) => ({ encoding, text: new TextDecoder(encoding).decode(toLatin1(head), { stream: true }) }))
    .map(({ encoding, text }) => ({ encoding, moves: count(text, CHINESE_MOVE), lost: count(text, /\ufffd/g) }))
    .filter(({ moves, lost }) => moves > lost || (lost * 100 <= pairs.length && /[\x80-\xff]{4}/.test(head)));
  return readings.sort((a, b) => b.moves - a.moves)[0]?.encoding;
}

function findRules(sample: Sample): GameRules {
  const head = sample.text.slice(sample.start, HEAD_LENGTH);
  const { rules, plies } = tryGames(toLatin1(head), Input.Pgn);
  if (plies) return rules;
  const ofTags = GAME_RULES.find((name) => (RULE_SETS[name] as RuleSetFacts).pgnTags?.test(head));
  const ofFen = boardShape(FEN_TAG.exec(head)?.[1]?.trim() ?? '')?.rules;
  return ofTags ?? (isGame(ofFen) ? ofFen : DEFAULT_GAME);
}

/** The fields are `Result` and the tags that were asked for, since the core spends time on each tag that it knows. */
function findTags({ text }: Sample, { askedFields = [], wantsTypes }: Hints): Field[] {
  const values = new Map<string, string[]>(['Result', ...RATINGS].map((name) => [name, []]));
  for (const [, name = '', value = ''] of text.matchAll(TAG)) {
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

export function pgnLayout(sample: Sample, hints: Hints): Layout {
  if (hints.rules && !isGame(hints.rules))
    throw new UsageError(
      `${sample.name}: it is pgn input, whose rules are ${listChoices(GAME_RULES)}; drop or change --rules`,
    );
  const hasRecords = !sample.isWhole || sample.lines(1).length > 0;
  return layoutOf('pgn', Input.Pgn, {
    rules: hints.rules ?? (hasRecords ? findRules(sample) : null),
    moves: Moves.AfterTags,
    hasRecords,
    hasBoard: hasRecords,
    fields: findTags(sample, hints),
    mayHaveMoreFields: true,
    dataStart: sample.start,
    expansion: sample.text.includes('[%clk') ? EXPANSIONS.withClocks : EXPANSIONS.bare,
    encoding: hints.encoding ? undefined : findChineseEncoding(sample),
  });
}
