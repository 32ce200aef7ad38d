// Tells whether a `--where` is the short form, an expression or a mix of the two, and compiles it.

import { Op } from '../../../assembly/abi.js';
import { isGame } from '../../rules/index.js';
import { quote } from '../../text.js';
import { isLegacyTest, type ShortTest, STRING, shortTestError, splitShortTest } from '../where.js';
import type { Compiler } from './compile.js';
import { ExpressionError, type Span } from './error.js';
import type { Syntax } from './parse.js';
import type { Scope } from './scope.js';
import { COMPARISONS, type StepBuilder } from './step-builder.js';
import type { Term } from './term.js';

export interface Session {
  values: StepBuilder;
  scope: Scope;
  parse(text: string, start?: number): Syntax;
  compilerFor(text: string): Compiler;
  warn(message: string): void;
}

const QUOTED = new RegExp(`^(?:${STRING.source})`, 's');
/** Matches `and` or `or` outside quotes. */
const CONNECTIVE = new RegExp(`(?:${STRING.source}|\`[^\`]*\`)|(\\s(?:and|or)\\s+(?:not\\s+)?)`, 'gs');

export function attempt<Result>(work: () => Result): Result | ExpressionError {
  try {
    return work();
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}

function compileTruth(text: string, session: Session): number {
  const compiler = session.compilerFor(text);
  return compiler.truthOf(compiler.compile(session.parse(text)));
}

function spanOfName(text: string, { name }: ShortTest): Span {
  return { start: text.indexOf(name), end: text.indexOf(name) + name.length };
}

function compileShortTest(text: string, test: ShortTest, { values, scope, compilerFor }: Session): number {
  const span = spanOfName(text, test);
  const term: Term = { ...scope.resolve(test.name, span), ...span };
  const fault = shortTestError(test, term);
  if (fault) throw new ExpressionError(fault, { start: text.length - test.rest.length, end: text.length });
  const orders = COMPARISONS[/[<>]/.test(test.operator) ? (test.operator as '<') : '=='];
  const matches = test.values.map((value) => {
    if (!value) return values.apply(Op.Not, values.isPresent(term));
    if (term.type === 'truth') return value === 'true' ? term.step : values.apply(Op.Not, term.step);
    if (term.type === 'number') return values.compare(Op.CompareNumbers, term.step, orders, values.number(+value));
    if (term.type === 'mask' || term.type === 'key')
      return compilerFor(text).compareWithBits(term, orders, BigInt(value));
    return values.compare(Op.CompareTexts, term.step, orders, values.text(value).step);
  });
  const isListed = values.join(Op.Or, matches) as number;
  return test.operator === '!=' ? values.apply(Op.Not, isListed) : isListed;
}

/** The tests that `and` and `or` join, alternating with those connectives. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { index, 1: connective } of text.matchAll(CONNECTIVE)) {
    if (!connective) continue;
    parts.push(text.slice(start, index), connective);
    start = index + connective.length;
  }
  return [...parts, text.slice(start)];
}

const compiles = (text: string, session: Session): boolean =>
  !(attempt(() => compileTruth(text, session)) instanceof ExpressionError);

/** Whether `and` or `or` brings in another test. A value may have them too: `Event=Rock and Roll`. */
function joinsTests(text: string, session: Session): boolean {
  return partsOf(text).some(
    (part, index) => index > 0 && index % 2 === 0 && (/[=<>]/.test(part) || compiles(part, session)),
  );
}

/** The test, if the text is one in the short form and no expression. Only `!=` is in both. */
function asShortTest(text: string, session: Session): ShortTest | undefined {
  const test = splitShortTest(text);
  if (!test || isLegacyTest(test)) return test;
  if (joinsTests(text, session)) return undefined;
  if (test.operator === '=') return test;
  if (test.operator !== '!=' || QUOTED.test(test.rest) || /\w\(/.test(test.rest)) return undefined;
  // `1-0` and `600+5` are values, though they would compile.
  if (/[^\d+*/%.-]/.test(test.rest.trim()) && compiles(text, session)) return undefined;
  const kind = session.scope.find(test.name, spanOfName(text, test));
  return kind && shortTestError(test, kind) ? undefined : test;
}

function rewriteAsExpression(part: string, session: Session): string {
  const test = attempt(() => asShortTest(part, session));
  if (
    !test ||
    test instanceof ExpressionError ||
    /[<>]/.test(test.operator) ||
    (test.operator === '==' && QUOTED.test(test.rest))
  )
    return part;
  const { name, operator, values } = test;
  const [sign, connective] = operator === '!=' ? ['!=', ' and '] : ['==', ' or '];
  const isBare = (value: string): boolean => /^(?:-?\d+(?:\.\d+)?|0x[\da-f]+|".*")$/i.test(value);
  const tests = values.map((value) => `${name} ${sign} ${isBare(value) ? value : JSON.stringify(value)}`);
  return tests.length > 1 ? `(${tests.join(connective)})` : tests.join('');
}

/** Throws if the text joins a test in the short form to others. */
function rejectMixedForms(text: string, session: Session): void {
  const parts = joinsTests(text, session) ? partsOf(text) : [];
  const spelled = parts.map((part, index) => (index % 2 ? part : rewriteAsExpression(part, session)));
  const first = parts.findIndex((part, index) => part.replace(/\s/g, '') !== spelled[index]?.replace(/\s/g, ''));
  if (first < 0) return;
  const start = parts.slice(0, first).join('').length;
  const cause = `the short form stands alone; as one expression this is ${spelled.join('')}`;
  throw new ExpressionError(cause, { start, end: start + (parts[first] as string).length });
}

export function compileTest(text: string, session: Session): number {
  const short = asShortTest(text, session);
  if (short) {
    const meant = `(${short.name} ${short.operator === '=' ? '==' : short.operator} ${short.rest.trim()})`;
    const position = `${short.operator === '!=' ? 'not ' : ''}position(${short.rest.trim()})`;
    const isOfFen = short.name === 'board' && isGame(session.values.rules);
    const advice = isOfFen ? `; for the position whatever its counters, ${position}` : '';
    if (QUOTED.test(short.rest))
      session.warn(
        `${quote(text)} is the short form, whose values keep their quotes; for the expression, write ${meant}${advice}`,
      );
    return compileShortTest(text, short, session);
  }
  const compiled = attempt(() => compileTruth(text, session));
  if (!(compiled instanceof ExpressionError)) return compiled;
  rejectMixedForms(text, session);
  // Such as `status<check` and `safe<1,2`, which the short form's own message explains best.
  const test = splitShortTest(text);
  const kind = test && session.scope.find(test.name, spanOfName(text, test));
  if (
    kind &&
    /^[\w-]*(?:,[\w\s,-]*)?$/.test(test.rest) &&
    (kind.words || test.values.length > 1) &&
    shortTestError(test, kind)
  )
    compileShortTest(text, test, session);
  throw compiled;
}

/** `--reject-if` takes a text as the short form only if it is not a valid expression. */
export function compileRefusal(text: string, session: Session): number {
  const compiled = attempt(() => compileTruth(text, session));
  return compiled instanceof ExpressionError ? compileTest(text, session) : compiled;
}
