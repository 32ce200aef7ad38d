// Finds the field that holds the boards, from the first rows of the fields that could.

import { InputError } from '../../errors.js';
import type { Pause } from '../../io/pause.js';
import { bytesAt } from '../../parquet/bytes.js';
import type { FieldSource, NamedFieldTree, ParquetFile, RowGroup } from '../../parquet/plan.js';
import { listNames } from '../../text.js';
import {
  type BoardField,
  type Candidate,
  describeBoardField,
  findBoardField,
  indexOfField,
  unknownField,
  unknownRules,
} from '../detect/board-field.js';
import { suggestSide } from '../detect/side.js';
import type { Hints, Layout } from '../layout.js';
import { loadCodecs } from './codecs.js';
import { NULL } from './encodings.js';
import { openField, reach } from './fields.js';
import type { Footer } from './footer.js';
import { isText } from './json.js';

const MOST_VALUES = 100;
const MOST_BYTES = 2 << 20;
/** How far to look for values in a field that starts with nulls. */
const MOST_ROWS = 200_000;

export type ShapeCandidate = Candidate & NamedFieldTree;

/** Each field, and what structs alone lead to, under its dotted path. */
function reachableShapes(members: NamedFieldTree[], prefix = ''): NamedFieldTree[] {
  const named = members.map(({ name, shape }) => ({ name: prefix + name, shape }));
  const inner = named.flatMap(({ name, shape }) =>
    shape.kind === 'struct' ? reachableShapes(shape.members, `${name}.`) : [],
  );
  return [...named, ...inner];
}

function couldHoldBoards(source: FieldSource): boolean {
  if (source.kind === 'constant') return true;
  const shape = source.kind === 'item' ? source.shape : source;
  const value = shape.kind === 'list' ? shape.item : shape;
  return value.kind === 'leaf' && isText(value.type);
}

export async function sampleValues(
  file: ParquetFile,
  groups: RowGroup[],
  shape: FieldSource,
  pause: Pause,
): Promise<string[]> {
  const values: string[] = [];
  let bytes = 0;
  for (const group of couldHoldBoards(shape) ? groups : []) {
    await loadCodecs(group);
    const reader = openField(file, group, shape);
    for (let row = 0; row < group.rows; row++) {
      if (reader.endRow <= row) await reach(reader, row, Math.min(row + MOST_VALUES, group.rows), pause);
      const { view, starts, ends } = reader.cells;
      const start = starts[row - reader.firstRow] as number;
      const length = Math.min((ends[row - reader.firstRow] as number) - start, MOST_BYTES);
      if (start !== NULL && length) values.push(bytesAt(view, start, start + length).toString());
      bytes += length;
      if (values.length === MOST_VALUES || bytes >= MOST_BYTES || group.rowsBefore + row >= MOST_ROWS) return values;
    }
  }
  return values;
}

/** Null only when the file has no rows. */
export async function findBoard(
  file: ParquetFile,
  footer: Footer,
  hints: Hints,
  pause: Pause,
): Promise<(BoardField<ShapeCandidate> & { advice?: Partial<Layout> }) | null> {
  const { fields, groups } = footer;
  const reachable = reachableShapes(fields);
  const names = reachable.map(({ name }) => name);
  const sample = async (field: NamedFieldTree): Promise<ShapeCandidate> => ({
    ...field,
    values: await sampleValues(file, groups, field.shape, pause),
  });
  if (hints.field !== undefined) {
    const named =
      reachable[names.indexOf(hints.field)] ?? fields[indexOfField(names.slice(0, fields.length), hints.field)];
    if (!named) throw unknownField(file.name, hints.field, names);
    if (!groups.length) return null;
    const found = describeBoardField(await sample(named), hints);
    if (!found.rules) throw unknownRules(file.name, named.name);
    return found;
  }
  const candidates: ShapeCandidate[] = [];
  for (const field of reachable) candidates.push(await sample(field));
  const found = findBoardField(file.name, candidates, { ...hints, seeksMoves: true });
  if (found)
    return { ...found, advice: suggestSide(file.name, found.chosen, candidates.slice(0, fields.length), hints) };
  if (!groups.length) return null;
  const cause = `no boards found in its fields (${listNames(names)}); if one holds them, give --field and --rules`;
  throw new InputError('not-boards', cause, { file: file.name });
}
