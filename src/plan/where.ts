// The short form of `--where`, such as `status=check,checkmate`, and what can be told of any test without parsing it.

import { CellType } from '../../assembly/abi.js';
import { columnNamed, RESERVED_NAMES, type ResultColumn } from '../schema/columns.js';
import { isOneOf } from '../schema/names.js';

/**
 * The type of a name or an expression. A `field` is text that can be read as a number, and a count is never negative.
 */
export interface Kind {
  type: 'number' | 'text' | 'truth' | 'mask' | 'key' | 'field';
  isWhole?: boolean;
  isCount?: boolean;
  /** Every value that the text can have, besides the empty one. */
  words?: readonly string[];
}

export interface ShortTest {
  /** The name as it is written, with any backticks. */
  name: string;
  operator: string;
  rest: string;
  /** An empty string is the empty value. */
  values: string[];
}

export const KEYWORDS = ['and', 'or', 'not'];
/** Every character from À on counts as a letter, since Unicode's own classes take milliseconds to load. */
const WORD = '[A-Za-z_\\xc0-\\uffff][\\w\\xc0-\\uffff]*';
/** A dotted path is one name. */
export const NAME = new RegExp(`\`[^\`]*\`|${WORD}(?:\\.(?:\\d\\w*|${WORD}))*`);
/** The start of `--add NAME=EXPR`. */
export const ADDITION = new RegExp(`^(\\s*)(${WORD})\\s*=(?!=)`);
export const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/s;
export const WHOLE_NUMBER = /^(?:\d+|0x[0-9a-f]+)$/i;
const SIGNED_NUMBER = /^[-+]?\d+(?:\.\d+)?$/;
const SHORT_FORM = new RegExp(`^\\s*(${NAME.source})\\s*(==?|!=|<=?|>=?)\\s*(.*)$`, 's');
const WORDS = new RegExp(`${STRING.source}|\\d\\w*|(${NAME.source})(\\s*\\()?`, 'gs');

export const unquoted = (name: string): string => (name.startsWith('`') ? name.slice(1, -1) : name);

export function kindOf(column: ResultColumn): Kind {
  const { type, list } = columnNamed(column);
  if (type === CellType.Count || type === CellType.Index) return { type: 'number', isWhole: true, isCount: true };
  if (type === CellType.Int32 || type === CellType.Decimal) return { type: 'number', isWhole: type === CellType.Int32 };
  if (type === CellType.Mask || type === CellType.Key) return { type: type === CellType.Mask ? 'mask' : 'key' };
  return { type: 'text', words: list?.words };
}

export function splitShortTest(text: string): ShortTest | undefined {
  const [, name, operator = '', rest = ''] = SHORT_FORM.exec(text) ?? [];
  return name ? { name, operator, rest, values: rest.split(',').map((value) => value.trim()) } : undefined;
}

/** What is wrong with a short test whose name has this type, if anything is. */
export function shortTestError(
  { name, operator, values }: ShortTest,
  { type, isCount, words }: Kind,
): string | undefined {
  const given = values.filter(Boolean);
  const isUnsigned = isCount || type === 'mask' || type === 'key';
  const choices = type === 'truth' ? ['true', 'false'] : words;
  if (/[<>]/.test(operator)) {
    if (!isUnsigned && type !== 'number') return `${name} takes only = and !=`;
    if (values.length > 1 || !given.length) return `${operator} takes one number`;
  }
  if (choices && !given.every((value) => choices.includes(value)))
    return `${name} is one of ${choices.join(', ')}, or empty`;
  if (isUnsigned && !given.every((value) => WHOLE_NUMBER.test(value)))
    return `${name} takes a whole number, in decimal or as 0x…`;
  if (!isUnsigned && type === 'number' && !given.every((value) => SIGNED_NUMBER.test(value)))
    return `${name} takes a number, such as -150 or 2.5`;
  return undefined;
}

/** Whether 1.0, which had no expressions, accepted the test. Such a test keeps its meaning, whatever it looks like. */
export function isLegacyTest(test: ShortTest): boolean {
  return isOneOf(RESERVED_NAMES, test.name) && !shortTestError(test, kindOf(test.name));
}

/** The names in an expression that may be those of fields. */
function namesInExpression(text: string): string[] {
  return [...text.matchAll(WORDS)].flatMap(([, name, bracket]) =>
    name && !bracket && !KEYWORDS.includes(name) ? [unquoted(name)] : [],
  );
}

function namesInTest(text: string): string[] {
  const test = splitShortTest(text);
  if (test && isLegacyTest(test)) return [];
  return namesInExpression(test?.operator === '=' && !/\s(?:and|or)\s/.test(text) ? test.name : text);
}

export function namesInExpressions({ where, add, rejectIf }: Record<'where' | 'add' | 'rejectIf', string[]>): string[] {
  const expressions = [...add.map((text) => text.replace(ADDITION, '')), ...rejectIf];
  return [...where.flatMap(namesInTest), ...expressions.flatMap(namesInExpression)];
}
