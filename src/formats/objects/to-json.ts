// JSON has no `bigint`, so the library's objects spell masks and keys as `jsonl` output does, and a long number as text.

import { type RuleSet, sizeOfBoard } from '../../rules/index.js';

interface Spelling {
  rules: RuleSet;
  /** The names of the members that are masks, and of those that are keys. */
  masks: string[];
  keys: string[];
  /** Whether `board` is the result, which tells the size of a ChessCover mask. */
  hasBoard: boolean;
}

const KEY_DIGITS = 16;

/** Rows of two calls are strictly equal only if they have the same prototype. */
const prototypes = new Map<string, object>();

function createPrototype({ rules, masks, keys, hasBoard }: Spelling): object {
  function toJSON(this: Record<string, unknown>): object {
    // The program has chosen its own spelling for a `bigint`.
    if ('toJSON' in BigInt.prototype) return this;
    const { width, height } = sizeOfBoard(rules, hasBoard ? String(this.board) : 'U');
    const spell = (name: string, value: bigint): string => {
      const digits = keys.includes(name) ? KEY_DIGITS : masks.includes(name) && Math.ceil((width * height) / 4);
      return digits ? `0x${value.toString(16).padStart(digits, '0')}` : String(value);
    };
    const entries = Object.entries(this);
    return Object.fromEntries(
      entries.map(([name, value]) => [name, typeof value === 'bigint' ? spell(name, value) : value]),
    );
  }
  return Object.defineProperty({}, 'toJSON', { value: toJSON, writable: true, configurable: true });
}

/** An object that has nothing but a hidden `toJSON`. */
export function prototypeFor(spelling: Spelling): object {
  const key = JSON.stringify(spelling);
  if (!prototypes.has(key)) prototypes.set(key, createPrototype(spelling));
  return prototypes.get(key) as object;
}
