import { CHESSCOVER_PROBLEM } from './chesscover/problem.js';
import type { RuleSet } from './index.js';
import type { Problem } from './problem.js';
import { UVA_PROBLEM } from './xiangqi/uva-problem.js';

/** Each rule set's contest problems, by the name that `check --problem` takes. */
export const PROBLEMS_BY_RULES: Record<RuleSet, Record<string, Problem>> = {
  chesscover: { chesscover: CHESSCOVER_PROBLEM },
  xiangqi: { uva1589: UVA_PROBLEM },
  chess: {},
};
