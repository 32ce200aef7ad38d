// Lists a file's fields: its columns, and then the virtual fields that are written only on request.

import { unescape as unescapeUrl } from 'node:querystring';
import type { FieldSource, FieldTree, NamedFieldTree, TypedDataset, TypedField } from '../../parquet/plan.js';
import { INT64, STRING, type ValueType } from '../../parquet/types.js';
import { quote } from '../../text.js';
import { type Field, fieldNamed, fieldOnRequest, type Hints } from '../layout.js';
import type { Footer } from './footer.js';
import { readPandas } from './pandas.js';
import { leavesOf } from './schema.js';

export interface ListedField extends TypedField {
  heading: Field;
  source: FieldSource;
}

export interface FieldList extends Pick<TypedDataset, 'arrowSchema' | 'rangeIndex'> {
  fields: ListedField[];
}

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Returns a field for each Hive partition folder (`key=value`) above a file, innermost first. */
function partitionsOf(path: string): ListedField[] {
  const folders = path.split(process.platform === 'win32' ? /[/\\]/ : '/').slice(0, -1);
  return folders.reverse().flatMap((folder): ListedField[] => {
    const [key, value] = /^([^=]+)=(.*)$/s.exec(folder)?.slice(1) ?? [];
    if (key === undefined || value === undefined) return [];
    const name = unescapeUrl(key);
    const warning = `the field ${quote(name)}, from the folders named ${quote(`${key}=…`)}, is not written; name it in --columns to keep it`;
    return [
      {
        heading: { ...fieldOnRequest(name), ifUnwritten: { warning, text: folder } },
        source: { kind: 'constant', text: value === NULL_PARTITION ? null : unescapeUrl(value) },
        type: STRING,
      },
    ];
  });
}

interface PathTarget {
  tree: FieldTree;
  positions: number[];
}

function resolveMember(members: NamedFieldTree[], path: string, positions: number[]): PathTarget | undefined {
  for (const { name, tree } of members) {
    // A name may itself have dots.
    const found = `${path}.`.startsWith(`${name}.`) ? resolvePath(tree, path.slice(name.length), positions) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** `path` is empty, or starts with a dot. */
function resolvePath(tree: FieldTree, path: string, positions: number[]): PathTarget | undefined {
  if (!path) return { tree, positions };
  if (tree.kind === 'struct') return resolveMember(tree.members, path.slice(1), positions);
  const step = /^\.\d+(?=\.|$)/.exec(path)?.[0];
  if (tree.kind !== 'list' || !step) return undefined;
  return resolvePath(tree.item, path.slice(step.length), [...positions, Number(step.slice(1))]);
}

function typeOf(tree: FieldTree, { allNull }: Footer): TypedField {
  return tree.kind === 'leaf' ? { type: tree.type, isAllNull: allNull[tree.index] } : { type: STRING };
}

function pathField(footer: Footer, path: string): ListedField[] {
  const item = resolveMember(footer.fields, path, []);
  if (!item) return [];
  const source: FieldSource = item.positions.length ? { kind: 'item', ...item } : item.tree;
  return [{ heading: fieldOnRequest(path), source, ...typeOf(item.tree, footer) }];
}

async function markWideIntegers({ fields }: Footer, arrowSchema: string): Promise<void> {
  const types = fields.flatMap(({ tree }) => leavesOf(tree).map(({ type }) => type));
  const couldBeWide = ({ width, logical }: ValueType): boolean => width === 16 && !logical;
  if (!types.some(couldBeWide)) return;
  const wide = (await import('./wide-integers.js')).wideIntegersIn(arrowSchema);
  if (wide.length !== types.length) return;
  for (const [index, type] of types.entries()) if (couldBeWide(type)) type.wideInteger = wide[index];
}

export async function listFields(path: string, footer: Footer, hints: Hints): Promise<FieldList> {
  const { keyValues, rows } = footer;
  const arrowSchema = keyValues.get('ARROW:schema');
  if (arrowSchema) await markWideIntegers(footer, arrowSchema);
  const { columns, range } = readPandas(keyValues.get('pandas'), rows);
  const fields = footer.fields.map(({ name, tree }, index): ListedField => {
    const described = tree.kind === 'leaf' && { column: { index, name }, pandas: columns.get(name) };
    const heading = fieldNamed(name);
    return { heading, source: tree, isRequired: !tree.definition, ...typeOf(tree, footer), ...described };
  });
  const names = new Set(footer.fields.map(({ name }) => name));
  const addIfNew = (field: ListedField): number | undefined => {
    if (names.has(field.heading.name)) return undefined;
    names.add(field.heading.name);
    return fields.push(field) - 1;
  };
  let indexField: number | undefined;
  if (typeof range?.name === 'string') {
    const source: FieldSource = { kind: 'sequence', start: range.start, step: range.step };
    const pandas = { pandas_type: 'int64', numpy_type: 'int64', metadata: null, index: { level: 0, name: range.name } };
    indexField = addIfNew({ heading: fieldOnRequest(range.name), source, type: INT64, pandas });
  }
  for (const wanted of hints.askedFields ?? []) if (!names.has(wanted)) pathField(footer, wanted).forEach(addIfNew);
  partitionsOf(path).forEach(addIfNew);
  return { fields, arrowSchema, rangeIndex: range && { range, field: indexField } };
}
