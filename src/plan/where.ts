// The tests of `--where`.

import { CellType, Comparison } from '../../assembly/abi.js';
import type { PlanTest } from '../engine/plan.js';
import { UsageError } from '../errors.js';
import { COLUMNS, columnNamed, RESULT_COLUMNS, type ResultColumn, resultNamed } from '../schema/columns.js';
import { quote } from '../text.js';

export interface Test {
  /** As it was given. */
  name: string;
  column: ResultColumn;
  comparison: Comparison;
  /** An empty string is the empty value. */
  values: string[];
  warning?: string;
}

/** In the order of `Comparison`. */
const OPERATORS = ['=', '!=', '<', '<=', '>', '>='];
const NUMBER = /^(?:\d+|0x[0-9a-f]+)$/i;
const SIGNED_NUMBER = /^[-+]?\d+(?:\.\d+)?$/;

const isSigned = (column: ResultColumn): boolean => [CellType.Whole, CellType.Decimal].includes(COLUMNS[column].type);
const isUnsigned = (column: ResultColumn): boolean =>
  [CellType.Count, CellType.Mask, CellType.Key, CellType.Index].includes(COLUMNS[column].type);

const SHORT_FORM = /^\s*(\w+)\s*(==?|!=|<=?|>=?)\s*(.*)$/s;
/** In brackets, a test is an expression, whose text is quoted. Without them a quote is part of a value. */
const EXPRESSION = /^\s*\(\s*(\w+)\s*(==|!=)\s*("(?:[^"\\\p{Cc}]|\\["\\nt])*")\s*\)\s*$/u;

function warnOfQuotes(text: string, column: string, operator: string, rest: string): string | undefined {
  const meant = `(${column} ${operator === '=' ? '==' : operator} ${rest.trim()})`;
  if (!rest.includes(',') || !EXPRESSION.test(meant)) return undefined;
  return `--where ${quote(text)} lists values that have quotes in them; to match one text with a comma, write ${meant}`;
}

export function parseTest(text: string): Test {
  const wrong = (cause: string): UsageError => new UsageError(`--where ${quote(text)}: ${cause}`);
  const expression = EXPRESSION.exec(text);
  const [, name = '', operator, rest] = expression ?? SHORT_FORM.exec(text) ?? [];
  if (operator === undefined || rest === undefined) {
    throw wrong(
      `write a column, one of ${OPERATORS.join(' ')} and a value, such as status=checkmate,stalemate or safe<=3`,
    );
  }
  const column = resultNamed(name);
  if (!column) throw wrong(`the result columns are ${RESULT_COLUMNS.join(', ')}`);
  const comparison: Comparison = OPERATORS.indexOf(operator.replace('==', '='));
  const values: string[] = expression ? [JSON.parse(rest)] : rest.split(',').map((value) => value.trim());
  const isOrdering = comparison > Comparison.NotEqual;
  if (isOrdering && !isUnsigned(column) && !isSigned(column)) throw wrong(`${column} takes only = and !=`);
  if (isOrdering && (values.length > 1 || !values[0])) throw wrong(`${operator} takes one number`);
  const words = columnNamed(column).list?.words;
  for (const value of values.filter(Boolean)) {
    if (words && !words.includes(value)) throw wrong(`${column} is one of ${words.join(', ')}, or empty`);
    if (isSigned(column) && !SIGNED_NUMBER.test(value)) throw wrong(`${column} takes a number, such as -150 or 2.5`);
    if (isUnsigned(column) && !NUMBER.test(value)) throw wrong(`${column} takes a whole number, in decimal or as 0x…`);
  }
  return {
    name,
    column,
    comparison,
    values,
    warning: expression ? undefined : warnOfQuotes(text, name, operator, rest),
  };
}

function littleEndian(number: string): Uint8Array {
  const digits = BigInt(number).toString(16);
  return Buffer.from(digits.length % 2 ? `0${digits}` : digits, 'hex').reverse();
}

export function planTest({ column, comparison, values }: Test): PlanTest {
  const encode = (value: string): Uint8Array => {
    if (value && isSigned(column)) return new Uint8Array(Float64Array.of(Number(value)).buffer);
    return value && isUnsigned(column) ? littleEndian(value) : Buffer.from(value);
  };
  return { source: column, comparison, values: values.map(encode) };
}
