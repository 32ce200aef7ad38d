// ChessCover's letters, sixteen at a time.

import { LOWER } from '../../core/bytes';

/** In the order of the `pieces` planes. */
export const PIECE_LETTERS = 'PKBRQ';

// In upper case, less 0x46 and saturated at zero, each letter has a slot of its own:
//   B 0   K 5   P 10   Q 11   R 12   U 15
const SLOT_BASE: i8 = 0x46;

export function upperCase(letters: v128): v128 {
  return v128.and(letters, i8x16.splat(<i8>~LOWER));
}

/** Looks each letter up in a table that has the slots above. */
export function lookUpLetters(table: v128, letters: v128): v128 {
  return i8x16.swizzle(table, i8x16.sub_sat_u(upperCase(letters), i8x16.splat(SLOT_BASE)));
}

/** Leaves an upper-case letter as it is, and changes every other byte. */
export function nearestCoverLetters(bytes: v128): v128 {
  const letters = i8x16(0x42, 0, 0, 0, 0, 0x4b, 0, 0, 0, 0, 0x50, 0x51, 0x52, 0, 0, 0x55);
  return i8x16.swizzle(letters, i8x16.sub_sat_u(bytes, i8x16.splat(SLOT_BASE)));
}

export function areCoverLetters(bytes: v128): v128 {
  return i8x16.eq(nearestCoverLetters(upperCase(bytes)), upperCase(bytes));
}
