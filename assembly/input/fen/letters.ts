import { Rules } from '../../abi';
import { BLACK_PIECE, ELEPHANT, HORSE, kindLetters } from '../../core/board';
import { ascii, isLetter, LOWER } from '../../core/bytes';

/** The kind that each letter from A stands for, or 0. */
export const KINDS = memory.data(32, 16);

export function teachLetters(rules: Rules): void {
  const letters = kindLetters(rules);
  memory.fill(KINDS, 0, 32);
  for (let kind = 1; kind <= letters.length; kind++) store<u8>(KINDS + letters.charCodeAt(kind - 1) - ascii('A'), kind);
  if (rules != Rules.Xiangqi) return;
  store<u8>(KINDS + ascii('H') - ascii('A'), HORSE);
  store<u8>(KINDS + ascii('E') - ascii('A'), ELEPHANT);
}

/** The piece that a byte stands for, or 0. */
export function pieceOfLetter(byte: u32): u32 {
  const kind: u32 = isLetter(byte) ? load<u8>(KINDS + (byte | LOWER) - ascii('a')) : 0;
  return kind && byte & LOWER ? kind | BLACK_PIECE : kind;
}
