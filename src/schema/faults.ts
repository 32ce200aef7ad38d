// What to tell the user about each bad record.

import { CellType, Fault, isFatalFault, MAX_JSON_DEPTH, MAX_SIDE, MAX_VARIATION_DEPTH } from '../../assembly/abi.js';
import { ALL_RULES, RULE_SETS, type RuleSet, wordsOf } from '../rules/index.js';
import { formatCount, plural, quote } from '../text.js';

export interface FaultDetails {
  fault: Fault;
  /** Two numbers whose meaning depends on the fault. */
  found: number;
  expected: number;
  /** The text where reading stopped, or the test that refused it. */
  near: string;
  /** Set when the row is one of several positions of its record. */
  ply?: number;
}

function showByte(byte: number): string {
  return byte >= 0x20 && byte < 0x7f
    ? `"${String.fromCharCode(byte)}"`
    : `(byte 0x${byte.toString(16).padStart(2, '0')})`;
}

const NAME_THE_FIELDS = 'if rows differ in length, name every field with --names, adding --header if there is one';

const ENCODING_ADVICE = [/^.{0,7}\ufffd/, 'if the text is not UTF-8, give --encoding'] as const;

/** For a fault in a game's moves, `found` is the move's number and `expected` its side. */
function nameMove({ found, expected }: FaultDetails, rules: RuleSet): string {
  return `${expected ? 'Black' : wordsOf(rules).white}'s move ${found}`;
}

function showMove(details: FaultDetails, rules: RuleSet): string {
  return `${nameMove(details, rules)}, ${quote(/^.[^\s,;"'{(\]]*/.exec(details.near)?.[0] ?? '')},`;
}

type Describe = (details: FaultDetails & { token: string }, rules: RuleSet) => string;

const FAULTS = {
  [Fault.UnknownLetter]: [
    'unknown-letter',
    ({ found }, rules) => `unknown letter ${showByte(found)}; a ${rules} board has ${wordsOf(rules).letters}`,
  ],
  [Fault.RowLength]: [
    'row-length',
    ({ found, expected }) =>
      `a row has ${plural(found, 'square')}, but the board's first row has ${expected}; a blank line separates boards`,
  ],
  [Fault.EmptyBoard]: ['empty-board', () => 'the board is empty'],
  [Fault.BoardTooLarge]: [
    'board-too-large',
    () => `the board is over the limit of ${formatCount(MAX_SIDE)} squares a side`,
  ],
  [Fault.BadRowList]: ['bad-row-list', () => 'the list of rows is malformed; write it as ["UU","UQ"] or {"UU","UQ"}'],
  [Fault.RankLength]: [
    'rank-length',
    ({ found, expected }, rules) =>
      `rank ${expected} from the top has ${plural(found, 'square')}; a ${rules} rank has ${RULE_SETS[rules].size?.width}`,
  ],
  [Fault.RankCount]: [
    'rank-count',
    ({ found, expected }, rules) => `the board has ${plural(found, 'rank')}; a ${rules} board has ${expected}`,
  ],
  [Fault.BadSide]: [
    'bad-side',
    ({ token, found: isInField }, rules) =>
      isInField
        ? 'the field that --side names does not say who moves; write w, b, r, white, black or red in it'
        : `the side to move is ${token}; write ${wordsOf(rules).sides}`,
  ],
  [Fault.BadCastling]: [
    'bad-castling',
    ({ token }, rules) => `the castling rights are ${token}; write ${wordsOf(rules).castling}`,
  ],
  [Fault.BadEnPassant]: [
    'bad-en-passant',
    ({ token }, rules) => `the en passant square is ${token}; write ${wordsOf(rules).enPassant}`,
  ],
  [Fault.BadTag]: [
    'bad-tag',
    ({ found: isVariant, near }) => {
      const name = isVariant ? 'Variant' : (/^\[\s*(\w+)/.exec(near)?.[1] ?? 'FEN');
      return `the ${name} tag is malformed; write it as [${name} "…"]`;
    },
  ],
  [Fault.WrongRules]: [
    'wrong-rules',
    ({ found }, rules) =>
      `this is a ${ALL_RULES.find((name) => RULE_SETS[name].id === found)} board, but the rules are ${rules}; keep each rule set in its own file, or set --rules`,
  ],
  [Fault.BadHeader]: [
    'bad-case-header',
    ({ token }) => `a case starts with three integers (pieces, row, column), not with ${token}`,
  ],
  [Fault.BadPiece]: [
    'bad-piece',
    ({ near }) => `${quote(near)} is not a piece; write G, R, H or C, a row and a column`,
  ],
  [Fault.PieceCount]: [
    'piece-count',
    ({ found, expected }) => `the case announces ${plural(expected, 'red piece')} but has ${found}`,
  ],
  [Fault.OffBoard]: [
    'off-board',
    ({ found, expected }) => `(${found},${expected}) is off the board, which has rows 1-10 and columns 1-9`,
  ],
  [Fault.SharedPoint]: ['shared-point', ({ found, expected }) => `two pieces stand on (${found},${expected})`],
  [Fault.OutsidePalace]: [
    'outside-palace',
    ({ found, expected }) => `the general on (${found},${expected}) is outside its palace`,
  ],
  [Fault.GeneralCount]: [
    'general-count',
    ({ found }) => `Red has ${plural(found, 'general')}; a case needs exactly one G`,
  ],
  [Fault.TooFewFields]: [
    'too-few-fields',
    ({ found, expected }) => `the row has ${plural(found, 'field')}, but the table has ${expected}; ${NAME_THE_FIELDS}`,
  ],
  [Fault.TooManyFields]: [
    'too-many-fields',
    ({ found, expected }) =>
      `the row has ${plural(found, 'field')}, but the table has ${expected}; quote a cell that holds the separator, or ${NAME_THE_FIELDS}`,
  ],
  [Fault.BadQuote]: [
    'bad-quote',
    () => 'text follows the closing quote of a cell; double each quote inside a quoted cell',
  ],
  [Fault.BadJson]: [
    'bad-json',
    ({ near }) => (near ? `the JSON is broken at ${quote(near)}` : 'the JSON record is cut short'),
  ],
  [Fault.JsonTooDeep]: ['json-too-deep', () => `the JSON is nested over the limit of ${MAX_JSON_DEPTH} deep`],
  [Fault.DuplicateKey]: ['duplicate-key', () => 'the record has the same key twice'],
  [Fault.MissingField]: ['missing-field', () => "the board's field is missing or null"],
  [Fault.NotABoard]: ['not-a-board', (_, rules) => `the board's field is not ${wordsOf(rules).boardField}`],
  [Fault.BadNumber]: [
    'bad-number',
    ({ near, found: length, expected: type }) =>
      `${length && near ? quote(near.slice(0, length)) : 'a value'} is not ${type === CellType.Integer ? 'an int' : 'a float'}; ` +
      'give --types only the fields that hold numbers, as NAME:int or NAME:float',
  ],
  [Fault.BadMove]: [
    'bad-move',
    (details, rules) => {
      const { moves, moveAdvice } = wordsOf(rules);
      const [, advice] = [ENCODING_ADVICE, moveAdvice].find((known) => known?.[0].test(details.near)) ?? [];
      return `${showMove(details, rules)} cannot be read as ${moves}${advice ? `; ${advice}` : ''}`;
    },
  ],
  [Fault.IllegalMove]: ['illegal-move', (details, rules) => `${showMove(details, rules)} is illegal`],
  [Fault.AmbiguousMove]: ['ambiguous-move', (details, rules) => `${showMove(details, rules)} fits more than one piece`],
  [Fault.UnclosedComment]: [
    'unclosed-comment',
    (details, rules) => `the comment ${quote(details.near)} before ${nameMove(details, rules)} is never closed with }`,
  ],
  [Fault.UnclosedVariation]: [
    'unclosed-variation',
    (details, rules) =>
      `the variation ${quote(details.near)} before ${nameMove(details, rules)} is never closed with )`,
  ],
  [Fault.VariationTooDeep]: [
    'variation-too-deep',
    (details, rules) =>
      `the variations before ${nameMove(details, rules)} are nested over the limit of ${MAX_VARIATION_DEPTH} deep`,
  ],
  [Fault.IllegalStart]: [
    'illegal-start',
    () => 'no move can be played from the first position, which is illegal; attackmap show FEN says why',
  ],
  [Fault.UnsupportedVariant]: [
    'unsupported-variant',
    ({ near }, rules) => `the variant is ${quote(near)}, but the rules are ${wordsOf(rules).variants}`,
  ],
  [Fault.Refused]: [
    'refused',
    ({ near, ply }) => `${ply === undefined ? 'the board' : `ply ${ply}`} is refused by --reject-if ${quote(near)}`,
  ],
  [Fault.UnclosedQuote]: [
    'unclosed-quote',
    () => 'a quote opens here and is never closed, so the rows after it cannot be told apart',
  ],
  [Fault.UnbalancedArray]: [
    'unbalanced-array',
    ({ found: isSecondArray }) =>
      isSecondArray
        ? "a second array of records starts here; take out the one to read, as with jq -c '.KEY[]'"
        : 'the JSON array is unbalanced from here: it is cut off, lacks a bracket or quote, or has text after it',
  ],
  [Fault.NewKey]: [
    'new-key',
    ({ near, found }) =>
      `the key ${near.slice(0, found).replace(/\p{Cc}/gu, '?')} is not among the first records' keys; ` +
      'name the columns to write with --columns, or write jsonl',
  ],
  [Fault.MixedSizes]: [
    'mixed-sizes',
    ({ found, expected }) =>
      `this board is ${found}x${expected}, but planes need every board to be the same size as the first; split the input by size`,
  ],
  [Fault.RecordTooLarge]: [
    'record-too-large',
    () => 'the record is over the limit of 16 MiB, or a quote or bracket in it is never closed',
  ],
} as const satisfies Record<Exclude<Fault, Fault.None>, readonly [code: string, describe: Describe]>;

type RealFault = keyof typeof FAULTS;
export type FaultCode = (typeof FAULTS)[RealFault][0];

/** In the order of `Fault`. */
export const FAULT_CODES: FaultCode[] = Object.values(FAULTS).map(([code]) => code);

export function faultCode(fault: Fault): FaultCode {
  return FAULTS[fault as RealFault][0];
}

/** Whether `--on-error` applies to an error with this code. */
export function isBadRecordCode(code: string): boolean {
  const fault: Fault = FAULT_CODES.indexOf(code as FaultCode) + 1;
  return fault !== Fault.None && !isFatalFault(fault);
}

export function describeFault(details: FaultDetails, rules: RuleSet): string {
  const token = quote(/^[^\s;]*/.exec(details.near)?.[0] ?? '');
  const describe: Describe = FAULTS[details.fault as RealFault][1];
  return describe({ ...details, token }, rules);
}
