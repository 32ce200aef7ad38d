/** Rows in which the corpus breaks the rules it tests, with the right answers. */
export const CORRECTIONS: Record<string, object> = {
  // The chariot checks Red with Black to move; the corpus's 11 moves include taking the general.
  '4k4/9/9/9/4r4/9/9/9/9/4K4 b': { status: 'illegal', moves: null, flaw: 'opposite-check' },
};
