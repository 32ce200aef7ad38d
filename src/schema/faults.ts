// What to tell the user about each bad record.

import { Fault, MAX_JSON_DEPTH, MAX_SIDE } from '../../assembly/abi.js';
import { FAULT_CODES, type FaultCode, RULE_SETS, type RuleSet } from '../names.js';

export interface FaultDetails {
  fault: Fault;
  /** Two numbers whose meaning depends on the fault. */
  found: number;
  expected: number;
  /** The text where reading stopped. */
  near: string;
}

export function faultCode(fault: Fault): FaultCode {
  return FAULT_CODES[fault - 1] as FaultCode;
}

export function endsRun(fault: Fault): boolean {
  return fault >= Fault.UnclosedQuote;
}

const LETTERS: Record<RuleSet, string> = {
  chesscover: 'U, Q, R, B, K and P',
  xiangqi: 'PNBRCAK (or H and E) in either case, and 1 to 9',
  chess: 'PNBRQK in either case, and 1 to 8',
};

function showByte(byte: number): string {
  return byte >= 0x20 && byte < 0x7f
    ? `"${String.fromCharCode(byte)}"`
    : `(byte 0x${byte.toString(16).padStart(2, '0')})`;
}

/** Quotes input for a message, with nothing in it that a terminal would act on. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/\p{Cc}/gu, '?');
}

/** With commas between the thousands. `toLocaleString` takes milliseconds to load its tables. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

type Describe = (details: FaultDetails & { token: string }, rules: RuleSet) => string;

const DESCRIPTIONS: Record<FaultCode, Describe> = {
  'unknown-letter': ({ found }, rules) => `unknown letter ${showByte(found)}; a ${rules} board has ${LETTERS[rules]}`,
  'row-length': ({ found, expected }) =>
    `a row has ${plural(found, 'square')}, but the board's first row has ${expected}; a blank line separates boards`,
  'empty-board': () => 'the board is empty',
  'board-too-large': () => `the board is over the limit of ${formatCount(MAX_SIDE)} squares a side`,
  'bad-row-list': () => 'the list of rows is malformed; write it as ["UU","UQ"] or {"UU","UQ"}',
  'rank-length': ({ found, expected }, rules) =>
    `rank ${expected} from the top has ${plural(found, 'square')}; a ${rules} rank has ${rules === 'chess' ? 8 : 9}`,
  'rank-count': ({ found, expected }, rules) =>
    `the board has ${plural(found, 'rank')}; a ${rules} board has ${expected}`,
  'bad-side': ({ token }, rules) => `the side to move is ${token}; write ${rules === 'chess' ? 'w or b' : 'w, r or b'}`,
  'bad-castling': ({ token }, rules) =>
    `the castling rights are ${token}; write ${rules === 'chess' ? '-, or up to four of KQkq or of the files' : '-'}`,
  'bad-en-passant': ({ token }, rules) =>
    `the en passant square is ${token === '""' ? 'missing' : token}; write ${rules === 'chess' ? '- or a square' : '-'}`,
  'bad-tag': () => 'the tag is malformed; write it as [FEN "…"]',
  'wrong-rules': ({ found }, rules) =>
    `this is a ${RULE_SETS[found]} board, but the rules are ${rules}; keep each rule set in its own file, or set --rules`,
  'bad-case-header': ({ token }) => `a case starts with three integers (pieces, row, column), not with ${token}`,
  'bad-piece': ({ near }) => `${quote(near)} is not a piece; write G, R, H or C, a row and a column`,
  'piece-count': ({ found, expected }) => `the case announces ${plural(expected, 'red piece')} but has ${found}`,
  'off-board': ({ found, expected }) => `(${found},${expected}) is off the board, which has rows 1-10 and columns 1-9`,
  'shared-point': ({ found, expected }) => `two pieces stand on (${found},${expected})`,
  'outside-palace': ({ found, expected }) => `the general on (${found},${expected}) is outside its palace`,
  'general-count': ({ found }) => `Red has ${plural(found, 'general')}; a case needs exactly one G`,
  'too-few-fields': ({ found, expected }) => `the row has ${plural(found, 'field')}, but the table has ${expected}`,
  'too-many-fields': ({ found, expected }) =>
    `the row has ${plural(found, 'field')}, but the table has ${expected}; quote a cell that holds the separator`,
  'bad-quote': () => 'text follows the closing quote of a cell; double each quote inside a quoted cell',
  'bad-json': ({ near }) => (near ? `the JSON is broken at ${quote(near)}` : 'the JSON record is cut short'),
  'json-too-deep': () => `the JSON is nested over the limit of ${MAX_JSON_DEPTH} deep`,
  'duplicate-key': () => 'the record has the same key twice',
  'missing-field': () => "the board's field is missing or null",
  'not-a-board': (_, rules) =>
    `the board's field is not a string${rules === 'chesscover' ? ' or an array of rows' : ''}`,
  'unclosed-quote': () => 'a quote opens here and is never closed, so the rows after it cannot be told apart',
  'unbalanced-array': () =>
    'the JSON array is unbalanced from here: it is cut off, lacks a bracket or quote, or has text after it',
  'new-key': ({ near, found }) =>
    `the key ${near.slice(0, found).replace(/\p{Cc}/gu, '?')} is not among the first records' keys; ` +
    'name the columns to write with --columns, or write jsonl',
  'mixed-sizes': ({ found, expected }) =>
    `this board is ${found}x${expected}, but npy needs every board to be the same size as the first; split the input by size`,
  'record-too-large': () => 'the record is over the limit of 16 MiB, or a quote or bracket in it is never closed',
};

export function describeFault(details: FaultDetails, rules: RuleSet): string {
  const token = quote(/^[^\s;]*/.exec(details.near)?.[0] ?? '');
  return DESCRIPTIONS[faultCode(details.fault)]({ ...details, token }, rules);
}
