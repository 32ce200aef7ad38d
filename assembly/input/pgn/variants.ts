// What a `Variant` tag, or a field named `variant`, says of a game's rules.

import { Fault } from '../../abi';
import { byteAt, LOWER } from '../../core/bytes';
import { Field, Record } from '../../core/record';
import { isWordByte } from '../../core/scan';
import { dialect } from '../../notation/dialect';

// These lists have the form of `dialect.variants`.
/** The values that suit any rules. The first is empty. */
const STANDARD = ' standard normal fromposition ';
/** Lichess's keys and FICS's names. */
const KNOWN =
  'antichess atomic bughouse chess960 crazyhouse giveaway horde kingofthehill losers racingkings suicide threecheck wild0 wild1 wild2 wild3 wild4 wild5 wild6 wild7 wild8 wild8a wildfr ';

/** Whether the text's letters and digits spell one of `words`, each of which ends with a space. */
function isAmong(start: usize, end: usize, words: string): bool {
  for (let index = 0; index < words.length; index++) {
    let at = start;
    for (; at < end; at++) {
      const byte = byteAt(at);
      if (!isWordByte(byte) && byte < 0x80) continue;
      if ((byte | LOWER) != words.charCodeAt(index)) break;
      index++;
    }
    if (at == end && words.charCodeAt(index) == 0x20) return true;
    while (words.charCodeAt(index) != 0x20) index++;
  }
  return false;
}

/** Whether the rules in use play that variant, from the board that the record has so far. */
export function acceptVariant(record: Record, start: usize, end: usize): bool {
  if (isAmong(start, end, STANDARD) || isAmong(start, end, dialect.variants)) return true;
  if (isAmong(start, end, dialect.chess960Variants)) return (record.isChess960 = true);
  return record.boardStart < record.boardEnd && isAmong(start, end, dialect.setUpVariants);
}

export function refuseVariant(record: Record, start: usize, end: usize): void {
  record.fail(Fault.UnsupportedVariant, start, <i32>(end - start));
}

/** Unlike the tag, the field may hold anything else, such as the name of an opening. */
export function readVariantField(record: Record, field: Field): void {
  const start = field.trimmedStart;
  const end = field.trimmedEnd;
  if (!acceptVariant(record, start, end) && isAmong(start, end, KNOWN)) refuseVariant(record, start, end);
}
