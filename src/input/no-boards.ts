// Tells a file without boards from one that the options do not fit.

import { InputError } from '../errors.js';
import type { Hints } from './layout.js';

export function holdsNoBoards(error: unknown): error is InputError {
  return error instanceof InputError && error.code === 'not-boards';
}

/** A file that lacks the fields or the games that these hints name is a usage error, whether or not it has boards. */
export function withoutFieldHints({ field, play, side, plies, ...others }: Hints): Hints {
  return others;
}
