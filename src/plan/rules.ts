// Chooses the rule set of an output, and compiles its expressions for that rule set.

import { UsageError } from '../errors.js';
import { holdsGames, type Layout } from '../input/layout.js';
import { ALL_RULES, type BoardSize, DEFAULT_GAME, GAME_RULES, isGame, type RuleSet } from '../rules/index.js';
import { columnNamed, RESULT_COLUMNS } from '../schema/columns.js';
import { isOneOf } from '../schema/names.js';
import { planeNamed } from '../schema/planes.js';
import { adviceWithoutGames } from './columns.js';
import type { CompiledExpressions } from './expressions/program.js';
import { addedNamesIn } from './planes.js';
import type { Settings } from './settings.js';

/** The rule sets that have every column and plane that the options name. */
function ruleSetsSuiting({ columns, planes, pov, unique }: Settings, layout: Layout): RuleSet[] {
  const results = (columns ?? []).filter((name) => isOneOf(RESULT_COLUMNS, name));
  const rows = [...results.map(columnNamed), ...planes.map(planeNamed)];
  const needsGame = holdsGames(layout) || unique || pov === 'mover';
  const candidates = [...ALL_RULES.filter((rules) => !needsGame && !isGame(rules)), ...GAME_RULES];
  const suited = candidates.filter((name) => rows.every(({ rules }) => rules.includes(name)));
  return suited.length ? suited : [DEFAULT_GAME];
}

export function hasExpressions({ where, add, rejectIf, planes }: Settings): boolean {
  return where.length + add.length + rejectIf.length + addedNamesIn(planes).length > 0;
}

/** An empty input takes the first rule set that suits the options. */
export async function chooseRules(
  layout: Layout,
  settings: Settings,
  fallbackRules?: RuleSet | null,
): Promise<[RuleSet, CompiledExpressions?]> {
  const known = layout.rules ?? fallbackRules;
  const candidates = known ? [known] : ruleSetsSuiting(settings, layout);
  if (!hasExpressions(settings)) return [candidates[0] as RuleSet];
  const { compileExpressions } = await import('./expressions/program.js');
  let failure: unknown;
  for (const rules of candidates) {
    try {
      return [rules, await compileExpressions(settings, rules, layout)];
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** Throws if `--pov`, `--unique` or `--history` does not suit the input. */
export function checkRulesFor({ pov, unique, history }: Settings, rules: RuleSet, layout: Layout): void {
  const flag = pov === 'mover' ? '--pov mover' : unique ? '--unique' : history !== undefined && '--history';
  if (flag && !isGame(rules)) throw new UsageError(`${flag} applies only to ${GAME_RULES.join(' and ')}`);
  const advice = history !== undefined && adviceWithoutGames(rules, layout);
  if (advice) throw new UsageError(`--history applies only to games; ${advice}`);
}

/** `sizes` are those of the first boards. For `npy`, programs rely on the core's `mixed-sizes` instead. */
export function checkOneSize({ planes, outputs }: Settings, sizes: BoardSize[]): void {
  const [first, other] = new Set(sizes.map(({ width, height }) => `${width}x${height}`));
  if (other && planes.length && outputs[0].format.columns !== 'none')
    throw new UsageError(
      `--planes needs boards of one size, but there are ${first} and ${other}; split the input by size`,
    );
}
