// Which columns are written, and under what names.

import { UsageError } from '../errors.js';
import { listNames } from '../input/detect/board-field.js';
import { type Field, fieldNamed, type Layout } from '../input/layout.js';
import { isOneOf, RESULT_COLUMNS, type ResultColumn, type RuleSet } from '../names.js';
import { quote } from '../schema/faults.js';
import type { Recipe } from './settings.js';

/** `key` is what `--columns` calls the field, and how it is found again in another input. */
export type OutputColumn = { heading: Field } & ({ result: ResultColumn } | { key: string });

type Warn = (message: string) => void;

const EVERY_RULE_SET: ResultColumn[] = ['board', 'file', 'index', 'safe', 'safe_map', 'comment', 'error'];
export const RENAMED = 'input_';

export function resultsOf(rules: RuleSet): ResultColumn[] {
  return RESULT_COLUMNS.filter(
    (name) => EVERY_RULE_SET.includes(name) || (name === 'attacks') === (rules === 'chesscover'),
  );
}

/** A name for each field that no result and no other field has. */
export function keysOf(fields: readonly Field[]): string[] {
  const taken = new Set<string>([...RESULT_COLUMNS, ...fields.map(({ name }) => name)]);
  const seen = new Set<string>(RESULT_COLUMNS);
  return fields.map(({ name }) => {
    let key = name;
    if (isOneOf(RESULT_COLUMNS, name)) while (taken.has(key)) key = RENAMED + key;
    else if (seen.has(name)) for (let copy = 2; taken.has(key); copy++) key = `${name}_${copy}`;
    taken.add(key);
    seen.add(name);
    return key;
  });
}

export function checkResult(flag: string, name: ResultColumn, rules: RuleSet, layout: Layout): void {
  if (!resultsOf(rules).includes(name))
    throw new UsageError(`${flag}: ${rules} has no column ${name}; it has ${resultsOf(rules).join(', ')}`);
  if (name === 'comment' && layout.format !== 'fen')
    throw new UsageError(`${flag}: only fen input has the column comment`);
}

const resultColumn = (result: ResultColumn): OutputColumn => ({ result, heading: fieldNamed(result) });

function defaultColumns(recipe: Recipe, rules: RuleSet, layout: Layout): OutputColumn[] {
  const results: ResultColumn[] = layout.fields.length ? ['safe'] : ['board', 'safe'];
  if (rules !== 'chesscover') results.push('status', 'white_attacks', 'black_attacks');
  if (recipe.onError === 'keep') results.push('error');
  const allowsRepeats = recipe.to === 'csv' || recipe.to === 'tsv';
  const written = new Set<string>();
  const fields = keysOf(layout.fields).map((key, index): OutputColumn => {
    const field = layout.fields[index] as Field;
    const clashes = isOneOf(results, field.name) || (written.has(field.name) && !allowsRepeats);
    written.add(field.name);
    return { key, heading: clashes ? fieldNamed(key) : field };
  });
  return [...fields, ...results.map(resultColumn)];
}

function namedColumns(columns: string[], recipe: Recipe, rules: RuleSet, layout: Layout, warn: Warn): OutputColumn[] {
  const keys = keysOf(layout.fields);
  const names = recipe.onError === 'keep' && !columns.includes('error') ? [...columns, 'error'] : columns;
  return names.map((name) => {
    if (isOneOf(RESULT_COLUMNS, name)) {
      checkResult('--columns', name, rules, layout);
      return resultColumn(name);
    }
    if (!keys.includes(name) && (layout.hasRecords || keys.length)) {
      const cause = `--columns: ${quote(name)} is neither a result (${resultsOf(rules).join(', ')}) nor a field (${listNames(keys)})`;
      if (!layout.mayHaveMoreFields) throw new UsageError(cause);
      warn(`${cause} of the first records; it stays empty unless later ones have it`);
    }
    return { key: name, heading: fieldNamed(name) };
  });
}

/** SQL engines ignore case in names: asked for `status`, they would give an input's `Status`. */
function warnOfLookalikes(columns: OutputColumn[], warn: Warn): void {
  const results = columns.flatMap((column) => ('result' in column ? [column.result] : []));
  for (const { name } of columns.map(({ heading }) => heading)) {
    const lower = name.toLowerCase();
    if (name !== lower && isOneOf(results, lower))
      warn(
        `the field ${quote(name)} and the result ${lower} differ only in case, which SQL engines ignore; leave one out with --columns`,
      );
  }
}

export function chooseColumns(recipe: Recipe, rules: RuleSet, layout: Layout, warn: Warn): OutputColumn[] {
  if (recipe.to === 'judge' || recipe.to === 'npy') return [];
  const columns = recipe.columns
    ? namedColumns(recipe.columns, recipe, rules, layout, warn)
    : defaultColumns(recipe, rules, layout);
  if (recipe.to === 'parquet') warnOfLookalikes(columns, warn);
  return columns;
}
