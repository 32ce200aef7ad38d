import { Rules } from '../abi';
import { BLACK_PIECE } from '../core/board';
import { ascii, LOWER } from '../core/bytes';
import { isLetter } from '../core/scan';

/** How the rule set in use spells FEN and PGN. The parsers and writers of both are shared, and go by this. */
@unmanaged
class Dialect {
  rules: Rules;
  files: u32;
  ranks: u32;
  /** The digit of the first rank. */
  firstRank: u32;
  /** The upper-case letter of each kind, from kind 1. */
  letters: string;
  /** A letter that means White to move, besides `w`. */
  whiteLetter: u32;
  /** Whether a FEN can have castling rights and an en passant square. */
  hasRights: bool;
  startFen: string;
  /** Values of the `Variant` tag, in lower-case letters and digits, each followed by a space. */
  variants: string;
  chess960Variants: string;
  /** Those that differ only in their first position, which the game must then give. */
  setUpVariants: string;
  /** The `Variant` tag of a generated game, if it needs one. */
  variantTag: string;
  // Tables are filled when they are first needed, to keep start-up short.
  hasParserTables: bool;
  hasWriterTables: bool;
}

export const dialect = changetype<Dialect>(memory.data(offsetof<Dialect>(), 4));
/** The kind that each letter from A stands for, or 0. */
export const KINDS = memory.data(32, 16);

export function addLetter(letter: u32, kind: u32): void {
  store<u8>(KINDS + letter - ascii('A'), kind);
}

/** Returns false if these rules are in use already. Otherwise the caller fills in the rest of `dialect`. */
export function beginDialect(rules: Rules, files: u32, ranks: u32, letters: string): bool {
  if (dialect.files && dialect.rules == rules) return false;
  dialect.rules = rules;
  dialect.files = files;
  dialect.ranks = ranks;
  dialect.letters = letters;
  dialect.hasParserTables = dialect.hasWriterTables = false;
  memory.fill(KINDS, 0, 32);
  for (let kind = 1; kind <= letters.length; kind++) addLetter(letters.charCodeAt(kind - 1), kind);
  return true;
}

/** The piece that a byte stands for, or 0. */
export function pieceOfLetter(byte: u32): u32 {
  const kind: u32 = isLetter(byte) ? load<u8>(KINDS + (byte | LOWER) - ascii('a')) : 0;
  return kind && byte & LOWER ? kind | BLACK_PIECE : kind;
}
