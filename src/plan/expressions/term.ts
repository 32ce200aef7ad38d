// A value with its place in the expression's text.

import { WHOLE_NUMBER } from '../where.js';
import { ExpressionError, type Span } from './error.js';
import type { Value } from './step-builder.js';

export type Term = Value & Span;

export const TYPE_NAMES = {
  number: 'a number',
  text: 'text',
  truth: 'truth',
  mask: 'a mask',
  key: 'a key',
  field: 'a field',
};

export const isText = ({ type }: Value): boolean => type === 'text' || type === 'field';

export const integerLiteralOf = ({ type, literal = '' }: Value): bigint | undefined =>
  type === 'number' && WHOLE_NUMBER.test(literal) ? BigInt(literal) : undefined;

export function wrongType(term: Term, wanted: string, advice = ''): ExpressionError {
  return new ExpressionError(
    `this is ${TYPE_NAMES[term.type]}, where ${wanted} is wanted${advice && `; ${advice}`}`,
    term,
  );
}
