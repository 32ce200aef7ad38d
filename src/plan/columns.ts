// Which columns are written, and under what names.

import type { AddedSource } from '../engine/program.js';
import { UsageError } from '../errors.js';
import type { OutputColumn } from '../formats/container.js';
import { defaultKeysOf, keysOf } from '../input/field-keys.js';
import { type Field, fieldNamed, holdsGames, type Layout } from '../input/layout.js';
import type { FieldTypes } from '../options/syntax.js';
import { isGame, type RuleSet } from '../rules/index.js';
import {
  INPUT_PREFIX,
  needsMoves,
  RESERVED_NAMES,
  RESULT_PREFIX,
  type ResultColumn,
  resultNamed,
  resultsOf,
} from '../schema/columns.js';
import { isOneOf } from '../schema/names.js';
import { listNames, quote } from '../text.js';
import { tableOf } from './outputs.js';
import type { Settings } from './settings.js';

type Warn = (message: string) => void;

interface ColumnContext {
  settings: Settings;
  rules: RuleSet;
  layout: Layout;
  /** The columns of `--add`, by name. */
  added: ReadonlyMap<string, AddedSource>;
  warn: Warn;
}

export function fieldKeysIn(columns: readonly OutputColumn[]): string[] {
  return columns.flatMap((column) => ('key' in column ? [column.key] : []));
}

const hasField = ({ fields }: Layout, name: string): boolean => fields.some((field) => field.name === name);

/**
 * The result column that a name means for an input, unless a field shadows it. In JSON without games, a later record
 * may still bring a field with the name of a game's column.
 */
export function resultIn(layout: Layout, name: string): ResultColumn | undefined {
  const result = resultNamed(name);
  if (!result || isOneOf(RESERVED_NAMES, name)) return result;
  return hasField(layout, name) || (needsMoves(result) && !layout.moves && layout.mayHaveMoreFields)
    ? undefined
    : result;
}

/** The reason why an input lacks a result column, or undefined if it has the column. */
export function absenceReason(name: ResultColumn, rules: RuleSet, layout: Layout): string | undefined {
  if (!resultsOf(rules).includes(name)) return `${rules} has no column ${name}; it has ${resultsOf(rules).join(', ')}`;
  if (name === 'comment' && !layout.moves) return 'only fen input and games have the column comment';
  if (needsMoves(name) && !layout.moves && layout.hasRecords)
    return `only games have the column ${name}; name their field of moves with --play`;
  return undefined;
}

/**
 * How to have an input read as games, or undefined if it already is. `fen` lines count as games if the sample has
 * moves, or `--plies` is given.
 */
export function adviceWithoutGames(rules: RuleSet, layout: Layout): string | undefined {
  const hasGames = holdsGames(layout) || layout.hasMovesAfterFen || layout.plies || !layout.hasRecords;
  if (hasGames && isGame(rules)) return undefined;
  return layout.moves
    ? 'if later FENs go on with moves, give --plies all or --plies last'
    : 'name their field of moves with --play';
}

export function checkResult(name: ResultColumn, rules: RuleSet, layout: Layout): void {
  const absence = absenceReason(name, rules, layout);
  const namesake =
    isOneOf(RESERVED_NAMES, name) && hasField(layout, name) ? `; the input's field is ${INPUT_PREFIX}${name}` : '';
  if (absence) throw new UsageError(`--columns: ${absence}${namesake}`);
}

function defaultColumns({ settings, rules, layout, added }: ColumnContext): OutputColumn[] {
  const keys = new Set(defaultKeysOf(layout.fields));
  const position: ResultColumn[] = holdsGames(layout) ? ['ply', 'board', 'move'] : keys.size ? [] : ['board'];
  const results: ResultColumn[] = ['safe'];
  if (isGame(rules)) results.push('status', 'white_attacks', 'black_attacks');
  if (settings.onError === 'keep') results.push('error');
  const allowsRepeats = tableOf(settings).format.delimiter !== undefined;
  const written = new Set<string>();
  const fields = keysOf(layout.fields).flatMap((key, index): OutputColumn[] => {
    if (!keys.has(key)) return [];
    const field = layout.fields[index] as Field;
    const clashes = isOneOf([...position, ...results], field.name) || (written.has(field.name) && !allowsRepeats);
    written.add(field.name);
    return [{ key, heading: clashes ? fieldNamed(key) : field }];
  });
  const freeName = (name: string): string =>
    resultIn(layout, name) && !added.has(name) ? name : freeName(RESULT_PREFIX + name);
  const columnsFor = (names: ResultColumn[]): OutputColumn[] =>
    names.map((result) => ({ result, heading: fieldNamed(freeName(result)) }));
  const additions = Array.from(added, ([name, source]) => ({ added: source, heading: fieldNamed(name) }));
  if (layout.format === 'pgn')
    return [...columnsFor(['index', ...position]), ...fields, ...columnsFor(results), ...additions];
  return [...fields, ...columnsFor([...position, ...results]), ...additions];
}

function namedColumns(columns: string[], { settings, rules, layout, added, warn }: ColumnContext): OutputColumn[] {
  const keys = keysOf(layout.fields);
  const known = new Set([...keys, ...added.keys()]);
  const unknown =
    layout.hasRecords || keys.length ? columns.filter((name) => !known.has(name) && !resultIn(layout, name)) : [];
  if (unknown.length) {
    const cause = `--columns: ${listNames(unknown)} ${unknown.length > 1 ? 'are' : 'is'} neither a result (${resultsOf(rules).join(', ')}) nor a field (${listNames(keys)})`;
    const meansBoard = holdsGames(layout) && unknown.some((name) => name.toLowerCase() === 'fen');
    const advice = meansBoard ? "; each position's FEN is the column board" : '';
    if (!layout.mayHaveMoreFields) throw new UsageError(cause + advice);
    warn(`${cause} of the first records; it stays empty unless later ones have it${advice}`);
  }
  const names = settings.onError === 'keep' && !columns.includes('error') ? [...columns, 'error'] : columns;
  return names.map((name) => {
    const source = added.get(name);
    if (source) return { added: source, heading: fieldNamed(name) };
    const result = resultIn(layout, name);
    if (result) checkResult(result, rules, layout);
    return { ...(result ? { result } : { key: name }), heading: fieldNamed(name) };
  });
}

function withTypes(columns: OutputColumn[], { isAuto, named }: FieldTypes, layout: Layout): OutputColumn[] {
  const keys = keysOf(layout.fields);
  const known = new Set([...keys, ...fieldKeysIn(columns)]);
  const [unknown] = named.find(([key]) => !known.has(key)) ?? [];
  if (unknown !== undefined && layout.hasRecords)
    throw new UsageError(`--types: ${quote(unknown)} is not one of the fields, which are ${listNames([...known])}`);
  const sampled =
    isAuto || layout.format === 'pgn' ? keys.map((key, index) => [key, layout.fields[index]?.numberType] as const) : [];
  const types = new Map([...sampled, ...named]);
  return columns.map((column) => ('key' in column ? { ...column, numberType: types.get(column.key) } : column));
}

export function warnOfUnwritten(columns: OutputColumn[], { fields }: Layout, outputPath: string, warn: Warn): void {
  const written = new Set(fieldKeysIn(columns));
  const places = outputPath.split(/[/\\]/);
  for (const [index, key] of keysOf(fields).entries()) {
    const loss = fields[index]?.ifUnwritten;
    if (loss && !written.has(key) && !places.includes(loss.text)) warn(loss.warning);
  }
}

export function chooseColumns(context: ColumnContext): OutputColumn[] {
  const { settings, layout } = context;
  if (tableOf(settings).format.columns === 'none') return [];
  const columns = settings.columns ? namedColumns(settings.columns, context) : defaultColumns(context);
  return withTypes(columns, settings.types ?? { isAuto: false, named: [] }, layout);
}
