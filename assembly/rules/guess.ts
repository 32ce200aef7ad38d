import { Fault, Rules } from '../abi';
import { ascii, byteAt, LOWER, SEMICOLON, SLASH, ZERO } from '../core/bytes';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { isBlank, isDigit, isLetter } from '../core/scan';

export const NO_RULES: i32 = -1;

/** The rule set whose boards have the shape of this text, or NO_RULES. */
export function guessRules(start: usize, end: usize): i32 {
  let ranks: u32 = 1;
  let squares: u32 = 0;
  let gaps: u32 = 0;
  let emptyLetters: u32 = 0;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (isBlank(byte) || byte == SEMICOLON) break;
    if (byte == SLASH) ranks++;
    else if (isDigit(byte)) gaps += byte - ZERO;
    else if (!isLetter(byte)) return NO_RULES;
    else if ((byte | LOWER) == ascii('u')) emptyLetters++;
    else squares++;
  }
  if (emptyLetters) return !gaps && ranks > 1 ? Rules.ChessCover : NO_RULES;
  if (gaps && ranks == 8 && squares + gaps == 64) return Rules.Chess;
  return gaps && ranks == 10 && squares + gaps == 90 ? Rules.Xiangqi : NO_RULES;
}

/** Replaces the fault of a board that could not be read, if its text looks like another rule set's. */
export function checkForWrongRules(record: Record, start: usize, end: usize): void {
  const rules = guessRules(start, end);
  if (rules == NO_RULES || rules == plan.rules) return;
  record.fault = Fault.WrongRules;
  record.found = rules;
}
