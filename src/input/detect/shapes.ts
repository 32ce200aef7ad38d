// Tells what a text looks like. This only steers detection, since the core decides what is a board.

import { START_POSITION } from '../../rules/chess/index.js';
import { isCoverBoard } from '../../rules/chesscover/index.js';
import { GAME_RULES, GRID_RULES, RULE_SETS, type RuleSet } from '../../rules/index.js';

const FEN =
  /^([1-9pnbrqkaceh]{1,9}(?:\/[1-9pnbrqkaceh]{1,9}){7}(?:(?:\/[1-9pnbrqkaceh]{1,9}){2})?)(?: +[wbr](?: +[-a-hkq]{1,4} +(?:-|[a-h][1-8]))?(?: +\d+){0,2}(?![^\s\0;,|]))?/i;
/**
 * Tabs separate a FEN's fields only when those cannot be a table's cells, which is when castling rights follow the
 * side.
 */
const TABBED_STATE = /^\t[wbr]\t[-a-hkq]{1,4}\t(?:-|[a-h][1-8])(?!\S)/i;
const KEYWORDS = /^(?:position:?[ \t]+(?:fen:?[ \t]+)?|(?:fen|epd):?[ \t]+)/i;
/** Before anything but moves, `startpos` is more likely a column's name. */
const STARTPOS = /^startpos(?=$|[ \t]+moves\b)/i;
const UNDERSCORED = /^[1-9a-z/]{15,99}_[wbr](?:_[^\s;]*)?(?![^\s;])/i;
/** This much of a text is enough to judge it by. */
const HEAD_LENGTH = 2048;

export interface Shape {
  rules: RuleSet;
  /** What follows a FEN. */
  rest: string;
}

export function trimBlanks(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 0x20) start++;
  while (end > start && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}

/** `split` would cost a folder of small files 4% of its time. */
function countRanks(placement: string): number {
  let ranks = 1;
  for (let at = placement.indexOf('/'); at >= 0; at = placement.indexOf('/', at + 1)) ranks++;
  return ranks;
}

/** The shape of a trimmed text that is a whole board on one line. */
export function boardShape(text: string): Shape | null {
  const fen = FEN.exec(text);
  if (fen && (fen[0] !== fen[1] || /\d/.test(fen[0]))) {
    const rest = text.slice(fen[0].length);
    const isAnotherCell = !/^[ ;]/.test(rest) || /^ *[,\t|]/.test(rest);
    if (rest && isAnotherCell && !TABBED_STATE.test(rest)) return null;
    const height = countRanks(fen[1] as string);
    return { rules: GAME_RULES.find((rules) => RULE_SETS[rules].size.height === height) as RuleSet, rest };
  }
  return isCoverBoard(text) ? { rules: GRID_RULES, rest: '' } : null;
}

export function startsWithKeyword(text: string): boolean {
  return text.search(KEYWORDS) === 0 && boardShape(plainFen(text)) !== null;
}

export function isStartpos(text: string): boolean {
  return STARTPOS.test(text.replace(KEYWORDS, ''));
}

/** Removes a leading keyword, and puts spaces for a FEN's underscores. `startpos` is taken for chess. */
export function plainFen(text: string): string {
  return text
    .replace(KEYWORDS, '')
    .replace(STARTPOS, START_POSITION)
    .replace(UNDERSCORED, (fen) => fen.replaceAll('_', ' '));
}

function share(text: string, pattern: RegExp): number {
  return (text.match(pattern)?.length ?? 0) / text.length;
}

function rankWidth(rank: string): number {
  return [...rank].reduce((width, letter) => width + (Number(letter) || 1), 0);
}

/** Whether a text is a FEN's first rank or two, or ends as a FEN does: too little to tell the rules by. */
export function isFenFragment(text: string): boolean {
  const [, firstRank = ''] = /^([1-9pnbrqkaceh]{1,9})(?:\/|$)/i.exec(text) ?? [];
  const isRank = /\D/.test(firstRank) || text.includes('/');
  return (
    (isRank && GAME_RULES.some((rules) => RULE_SETS[rules].size.width === rankWidth(firstRank))) ||
    / [wb] [-KQkq]{1,4} (?:-|[a-h][36])/.test(text)
  );
}

/** The rules of a board, or of what looks like a damaged one. */
export function likelyRules(text: string): RuleSet | null {
  const shape = boardShape(plainFen(text));
  if (shape) return shape.rules;
  const head = text.slice(0, HEAD_LENGTH);
  const placement = /^\S*/.exec(head)?.[0] ?? '';
  const ranks = placement.split('/');
  if (ranks.length >= 3 && /\d/.test(placement) && !/u/i.test(placement.replace(/u/i, ''))) {
    const widths = ranks.map(rankWidth);
    const votes = GAME_RULES.flatMap((rules) =>
      widths.filter((width) => width === RULE_SETS[rules].size.width).map(() => rules),
    );
    if (share(placement, /[1-9pnbrqkaceh/]/gi) >= 0.8 && votes.length >= 2) return mostCommon(votes);
  }
  const letters = head.replace(/[[\]{}"',/]/g, '');
  const oneCase = Math.max(share(letters, /[UQRBKP]/g), share(letters, /[uqrbkp]/g));
  return oneCase >= 0.5 && (/U|uu/.test(letters) || oneCase === 1) ? GRID_RULES : null;
}

/** Whether a field's value is a board, whole or damaged. */
export function looksLikeBoard(value: string): boolean {
  return /[/[{]/.test(value) && likelyRules(value) !== null;
}

/** Of values that come up equally often, the one that reached that count first wins. */
export function mostCommon<Value>(values: Iterable<Value | null | undefined>): Value | null {
  const counts = new Map<Value, number>();
  let best: Value | null = null;
  let bestCount = 0;
  for (const value of values) {
    if (value === null || value === undefined) continue;
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > bestCount) [best, bestCount] = [value, count];
  }
  return best;
}
