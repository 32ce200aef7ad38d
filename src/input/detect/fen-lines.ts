// Detects what is particular to `fen` lines: their keywords or tags, their rules and their EPD opcodes.

import { Input, Option } from '../../../assembly/abi.js';
import { toLatin1 } from '../../engine/utf8.js';
import { DEFAULT_GAME, factsOf, isGame, type RuleSet } from '../../rules/index.js';
import { fieldOnRequest, type Hints, type Layout } from '../layout.js';
import type { Sample } from './sample.js';
import { boardShape, isStartpos, likelyRules, mostCommon, plainFen, startsWithKeyword } from './shapes.js';
import { tryGames } from './trial.js';
import { numberTypeOf } from './types.js';

const TAG = /^\[\s*[A-Za-z]\w*\s+"/;
export const FEN_TAG = /\[\s*FEN\s*"([^"]*)/i;
/** A few lines settle the format if they all agree, and otherwise it takes many. */
export const FEW_LINES = 8;
export const MANY_LINES = 200;

const COMMENT_OR_EMPTY_ROW = /^(?:#|[;,\s]*$)/;
const TAG_COMMENT = /^(?:[%;]|(?:\*|1-0|0-1|1\/2-1\/2)$)/;
const KEYWORD_LINE = /^[ \t]*(?:\xef\xbb\xbf)?(?:position|fen|epd)\b/im;
const OPERATION = /(?:^|;)\s*([A-Za-z]\w{0,63})(?![^\s;])((?:[^;"]{1,999}|"[^"]*"){0,99})/g;
/** This many opcodes are kept for messages, besides those that were asked for. */
const MAX_OPCODES = 30;

const hasTags = (sample: Sample): boolean => TAG.test(sample.lines(1, (line) => !/^[#%;]/.test(line))[0] ?? '');

/** The first lines that are not comments, empty rows or tags other than FEN. */
export function recordLines(sample: Sample, max: number): string[] {
  const isTagged = hasTags(sample);
  return sample.lines(max, (line) => {
    if (COMMENT_OR_EMPTY_ROW.test(line) || (isTagged && TAG_COMMENT.test(line))) return false;
    return !TAG.test(line) || FEN_TAG.test(line);
  });
}

export function boardTextOf(line: string): string {
  return plainFen((line.startsWith('[') ? FEN_TAG.exec(line)?.[1]?.trim() : undefined) ?? line);
}

const fenLines = (sample: Sample, max: number): string[] =>
  sample.lines(max, (line) => boardShape(plainFen(line)) !== null);

/** Whether the first FENs mostly follow a keyword, however many other lines there are. */
export function hasKeywords(sample: Sample): boolean {
  const lines = KEYWORD_LINE.test(sample.text) ? fenLines(sample, FEW_LINES) : [];
  return lines.filter(startsWithKeyword).length * 2 >= Math.max(lines.length, 1);
}

function findOpcodes(sample: Sample, { askedFields, wantsTypes }: Hints): Layout['fields'] {
  const operands = new Map<string, string[]>();
  const asked = new Set(askedFields);
  for (const line of askedFields ? sample.lines(Number.POSITIVE_INFINITY) : []) {
    for (const [, opcode = '', operand = ''] of boardShape(boardTextOf(line))?.rest.matchAll(OPERATION) ?? []) {
      if (!operands.has(opcode) && (operands.size < MAX_OPCODES || asked.has(opcode))) operands.set(opcode, []);
      operands.get(opcode)?.push(operand.trim().replace(/^"([^"]*)"$/, '$1'));
    }
  }
  return Array.from(operands, ([opcode, values]) => ({
    ...fieldOnRequest(opcode),
    numberType: wantsTypes && numberTypeOf(values),
  }));
}

/** How the moves that follow the FENs number their ranks. */
function findFirstRank(sample: Sample, options: number, hints: Hints & { rules: RuleSet }): number | undefined {
  if (factsOf(hints.rules).notationOption !== 'firstRank' || !sample.text.includes('moves')) return undefined;
  const lines = sample.lines(MANY_LINES, (line) => line.includes('moves'));
  return tryGames(toLatin1(lines.join('\n')), Input.Fen, hints, options).firstRank;
}

export function describeFenLines(sample: Sample, firstLines: string[], hints: Hints): Partial<Layout> {
  const isKeyworded = hasKeywords(sample);
  const lines = isKeyworded ? fenLines(sample, MANY_LINES) : firstLines;
  const allRules = lines.filter((line) => !isStartpos(line)).map((line) => likelyRules(boardTextOf(line)));
  const fields = findOpcodes(sample, hints);
  const rules = hints.rules ?? mostCommon(allRules.filter(isGame)) ?? DEFAULT_GAME;
  const options = isKeyworded ? Option.KeywordLines : hasTags(sample) ? Option.TagLines : 0;
  return {
    rules,
    options,
    firstRank: findFirstRank(sample, options, { ...hints, rules }),
    hasMovesAfterFen: /\smoves\s/.test(sample.text),
    fields,
    mayHaveMoreFields: fields.length > 0 && !sample.isWhole,
    ...(isKeyworded && { hasBoard: true }),
  };
}
