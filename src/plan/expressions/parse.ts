// Parses an expression into a tree. jsep does the parsing; this file gives it the grammar, and records each node's span.

import jsep from 'jsep';
import { formatCount } from '../../text.js';
import { KEYWORDS, NAME, STRING } from '../where.js';
import { ExpressionError, type Span } from './error.js';

const MAX_LENGTH = 10_000;
const MAX_DEPTH = 64;

export type Syntax = Span &
  (
    | { type: 'Identifier'; name: string }
    | { type: 'Literal'; value: number | string; raw: string }
    | { type: 'UnaryExpression'; operator: string; argument: Syntax }
    | { type: 'CallExpression'; name: string; arguments: Syntax[] }
    /** Operators that apply from left to right. */
    | { type: 'Chain'; first: Syntax; links: [operator: string, operand: Syntax][] }
  );

/** A node as jsep gives it. A binary one has no span yet. */
type Node = Span &
  (
    | Extract<Syntax, { type: 'Identifier' | 'Literal' }>
    | { type: 'UnaryExpression'; operator: string; argument: Node }
    | { type: 'CallExpression'; name: string; arguments: Node[] }
    | { type: 'BinaryExpression'; operator: string; left: Node; right: Node }
    | { type: 'BeforeNot' }
  );

/** What we use of jsep's class, which its typings leave out. */
interface JsepParser {
  readonly expr: string;
  readonly char: string;
  index: number;
  gobbleSpaces(): void;
  gobbleExpression(): Node | false;
  gobbleToken(): Node | false;
  gobbleNumericLiteral(): Node;
  throwError(): never;
}
const { Jsep } = jsep as unknown as { Jsep: new (text: string) => JsepParser };

/** jsep's prefix operators all bind tightest, so `not` is given as a binary one with nothing on its left. */
const PRECEDENCE_LEVELS = ['or', 'and', 'not', '== != < <= > >=', '|', '^', '&', '+ -', '* / %'];
const GRAMMAR = {
  binary_ops: Object.fromEntries(
    PRECEDENCE_LEVELS.flatMap((operators, level) => operators.split(' ').map((operator) => [operator, level + 1])),
  ),
  max_binop_len: 3,
  right_associative: new Set(['not']),
  unary_ops: { '-': 1, '~': 1 },
  max_unop_len: 1,
  literals: {},
  this_str: '',
  additional_identifier_chars: new Set('_`'),
  hooks: {},
};

const ADVICE: Record<string, string> = {
  '=': 'an expression compares with ==',
  '!': 'write not',
  '&': 'write and',
  '|': 'write or',
  ')': 'this bracket closes nothing',
};
const WORD = new RegExp(NAME.source, 'y');
const CLOSED_STRING = new RegExp(STRING.source, 'sy');
const CALL = /[ \t\r\n]*\(/y;
const HEX = /0x[0-9a-f]+\b/iy;

function tooDeep(span: Span): ExpressionError {
  return new ExpressionError(`the expression is nested over the limit of ${MAX_DEPTH} levels`, span);
}

class Parser extends Jsep {
  #level = 0;

  #ahead(pattern: RegExp): string {
    pattern.lastIndex = this.index;
    return pattern.exec(this.expr)?.[0] ?? '';
  }

  #error(cause: string, start = this.index): ExpressionError {
    return new ExpressionError(cause, { start, end: start + (start === this.index ? this.#ahead(WORD).length : 1) });
  }

  /** The error for a token that stands where an operator, a closing bracket or the end should be. */
  unexpected(): ExpressionError {
    const word = this.#ahead(WORD);
    if (KEYWORDS.includes(word)) return this.#error(`a value must follow ${word}`);
    const isUpperCaseKeyword = KEYWORDS.includes(word.toLowerCase());
    return this.#error(
      isUpperCaseKeyword ? `write ${word.toLowerCase()}` : (ADVICE[this.char] ?? 'an operator is missing here'),
    );
  }

  /** jsep gets here only for a malformed number, since the overrides find every other error first. */
  override throwError(): never {
    throw this.#error('the number is malformed; text goes in quotes, and an odd name in backticks');
  }

  gobbleIdentifier(): Partial<Node> {
    const name = this.#ahead(WORD);
    if (!name) throw this.#error(this.char === '`' ? 'this backtick is never closed' : 'a value is missing here');
    this.index += name.length;
    return { type: 'Identifier', name };
  }

  override gobbleNumericLiteral(): Node {
    const raw = this.#ahead(HEX);
    this.index += raw.length;
    return raw ? ({ type: 'Literal', value: Number(raw), raw } as Node) : super.gobbleNumericLiteral();
  }

  /** Parses from an opening bracket to after its closing one. */
  #bracketed(takesCommas: boolean): Node[] {
    const opening = this.index;
    const nodes: Node[] = [];
    do {
      this.index++;
      nodes.push(this.gobbleExpression() as Node);
    } while (takesCommas && this.char === ',');
    if (!this.char) throw this.#error('this bracket is never closed', opening);
    if (this.char !== ')') throw this.unexpected();
    this.index++;
    return nodes;
  }

  gobbleGroup(): Node {
    return this.#bracketed(false)[0] as Node;
  }

  /** Parses a call. The grammar has no member access. */
  gobbleTokenProperty(node: Node): Partial<Node> {
    // A name in brackets already has its span.
    if (node.type !== 'Identifier' || node.end || !this.#ahead(CALL)) return node;
    this.gobbleSpaces();
    return { type: 'CallExpression', name: node.name, arguments: this.#bracketed(true) };
  }

  override gobbleToken(): Node {
    this.gobbleSpaces();
    const start = this.index;
    const word = this.#ahead(WORD);
    if (word === 'not' && start + word.length < this.expr.length)
      return { type: 'BeforeNot', start, end: start + word.length };
    if (this.#level++ > MAX_DEPTH) throw tooDeep({ start, end: start });
    if (/["']/.test(this.char) && !this.#ahead(CLOSED_STRING)) throw this.#error('this quote is never closed');
    const node = !KEYWORDS.includes(word) && this.char !== '[' && super.gobbleToken();
    if (!node) throw this.#error((this.char !== ')' && ADVICE[this.char]) || 'a value is missing here');
    this.#level--;
    return Object.assign(node, { start, end: this.index });
  }
}

function toSyntax(node: Node, negations: number): Syntax {
  const convert = (other: Node): Syntax => toSyntax(other, negations);
  if (node.type === 'Identifier' || node.type === 'Literal') return node;
  if (node.type === 'UnaryExpression') return { ...node, argument: convert(node.argument) };
  if (node.type === 'CallExpression') return { ...node, arguments: node.arguments.map(convert) };
  if (node.type === 'BeforeNot') throw new ExpressionError('put brackets around this not and what it negates', node);
  if (node.operator === 'not') {
    const { left, right } = node;
    if (left.type !== 'BeforeNot')
      throw new ExpressionError('an operator is missing between this and not', convert(left));
    if (negations === MAX_DEPTH) throw tooDeep(left);
    const argument = toSyntax(right, negations + 1);
    return { type: 'UnaryExpression', operator: 'not', argument, start: left.start, end: argument.end };
  }
  const links: [string, Syntax][] = [];
  let rest: Node = node;
  for (; rest.type === 'BinaryExpression' && rest.operator !== 'not'; rest = rest.left)
    links.push([rest.operator, convert(rest.right)]);
  const first = convert(rest);
  const span = { start: node.start ?? first.start, end: node.end ?? links[0]?.[1].end };
  return { type: 'Chain', first, links: links.reverse(), ...span };
}

/** Parses the text from `start` on, or throws an `ExpressionError`. */
export function parse(text: string, start = 0): Syntax {
  if (text.length - start > MAX_LENGTH) {
    const cause = `the expression is over the limit of ${formatCount(MAX_LENGTH)} characters`;
    throw new ExpressionError(cause, { start: start + MAX_LENGTH, end: text.length });
  }
  // jsep keeps its grammar in the class, which the program that imports us may use too.
  const saved = Object.fromEntries(Object.keys(GRAMMAR).map((name) => [name, Reflect.get(Jsep, name)]));
  Object.assign(Jsep, GRAMMAR);
  try {
    const parser = Object.assign(new Parser(text), { index: start });
    const node = parser.gobbleExpression() as Node;
    if (parser.char) throw parser.unexpected();
    return toSyntax(node, 0);
  } finally {
    Object.assign(Jsep, saved);
  }
}
