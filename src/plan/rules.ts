// The rule set of an output, and its expressions, which must suit that.

import { holdsGames, type Layout } from '../input/layout.js';
import { GAME_RULES, type RuleSet } from '../rules/index.js';
import { columnNamed, RESULT_COLUMNS } from '../schema/columns.js';
import { isOneOf } from '../schema/names.js';
import { planeNamed } from '../schema/planes.js';
import type { Questions } from './expressions/program.js';
import type { RowSettings } from './settings.js';

/** The rule sets that have all that the settings name, outside expressions. */
function rulesAskedFor({ columns, planes, pov, unique }: RowSettings, layout: Layout): RuleSet[] {
  const results = (columns ?? []).filter((name) => isOneOf(RESULT_COLUMNS, name));
  const rows = [...results.map(columnNamed), ...planes.map(planeNamed)];
  const candidates: readonly RuleSet[] =
    holdsGames(layout) || unique || pov === 'mover' ? GAME_RULES : ['chesscover', ...GAME_RULES];
  const suited = candidates.filter((name) => rows.every(({ rules }) => rules.includes(name)));
  return suited.length ? suited : ['chess'];
}

/** An empty input suits whatever was asked of it. */
export async function settleRules(
  layout: Layout,
  settings: RowSettings,
  fallbackRules?: RuleSet | null,
): Promise<[RuleSet, Questions?]> {
  const known = layout.rules ?? fallbackRules;
  const candidates = known ? [known] : rulesAskedFor(settings, layout);
  if (!settings.where.length && !settings.add.length && !settings.rejectIf.length) return [candidates[0] as RuleSet];
  const { compileQuestions } = await import('./expressions/program.js');
  let failure: unknown;
  for (const rules of candidates) {
    try {
      return [rules, await compileQuestions(settings, rules, layout)];
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
