// Checks that an input fits the columns and rules that the first input gave the output.

import { InputError } from '../errors.js';
import type { OutputColumn } from '../formats/container.js';
import type { Dataset } from '../input/dataset.js';
import { defaultKeysOf, keysOf } from '../input/field-keys.js';
import type { Layout } from '../input/layout.js';
import type { RuleSet } from '../rules/index.js';
import { listNames } from '../text.js';
import { passesAllMembers } from './cells.js';
import { fieldKeysIn } from './columns.js';
import { tableOf } from './outputs.js';
import type { Settings } from './settings.js';

interface SettledShape {
  /** The input that settled the shape. */
  lead: Dataset;
  settings: Settings;
  rules: RuleSet;
  columns: OutputColumn[];
  /** The keys of the fields that expressions read. */
  fieldsRead: string[];
}

/**
 * The fields that the output needs and an input lacks. An opcode or a tag may always be absent. So may a member of JSON
 * records, unless it is the board that the lead input's rows have.
 */
function missingIn(layout: Layout, { lead, settings, columns, fieldsRead }: SettledShape): string[] {
  const keys = new Set(keysOf(layout.fields));
  const absent = [...new Set([...fieldKeysIn(columns), ...fieldsRead])].filter((key) => !keys.has(key));
  const { fields, boardField, format } = lead.layout;
  if (layout.format === format && (format === 'pgn' || format === 'fen')) return [];
  if (layout.format !== 'json') return absent;
  const boardKey = keysOf(fields)[boardField];
  return passesAllMembers(layout, settings) && keys.size ? [] : absent.filter((key) => key === boardKey);
}

export function checkCompatible({ name, layout }: Dataset, shape: SettledShape): void {
  const { lead, settings, rules } = shape;
  const differ = (how: string, advice: string): InputError => {
    const message = `${how}; ${advice}, or write an output for each input with attackmap run -o DIR/`;
    return new InputError('inputs-differ', message, { file: name });
  };
  if (layout.rules !== rules)
    throw differ(`it holds ${layout.rules} boards, but ${lead.name} holds ${rules} boards`, 'run them apart');
  const wanted = new Set(fieldKeysIn(shape.columns));
  const needsSameFields =
    !settings.columns && tableOf(settings).format.columns !== 'none' && !passesAllMembers(layout, settings);
  const missing = missingIn(layout, shape);
  const extra = needsSameFields ? defaultKeysOf(layout.fields).filter((key) => !wanted.has(key)) : [];
  const ways = [missing.length && `lacks ${listNames(missing)}`, extra.length && `adds ${listNames(extra)}`];
  const how = ways.filter(Boolean).join(' and ');
  if (how) throw differ(`its fields differ from those of ${lead.name}: it ${how}`, 'pick shared ones with --columns');
}
