// Finds the field that holds the boards, by sampling the first rows of each text field.

import { InputError } from '../../errors.js';
import type { Pause } from '../../io/pause.js';
import { cellBytes } from '../../parquet/cells.js';
import type { FieldSource, NamedFieldTree, ParquetFile, RowGroup } from '../../parquet/plan.js';
import { listNames } from '../../text.js';
import { findBoardField, useNamedField } from '../detect/board-field.js';
import { type BoardField, type Candidate, indexOfField, START_FIELDS, unknownField } from '../detect/candidate.js';
import { suggestSide } from '../detect/side.js';
import type { Hints, Layout } from '../layout.js';
import { loadCodecs } from './codecs.js';
import { advanceTo, openField } from './field-reader.js';
import type { Footer } from './footer.js';
import { isText } from './json.js';

const MAX_SAMPLE_VALUES = 100;
const MAX_SAMPLE_BYTES = 2 << 20;
/** How far to look for values in a field that starts with nulls. */
const MAX_SAMPLE_ROWS = 200_000;

type TreeCandidate = Candidate & NamedFieldTree;

/** Returns each field, and each struct member that is outside any list, under its dotted path. */
function flattenStructs(members: NamedFieldTree[], prefix = ''): NamedFieldTree[] {
  const named = members.map(({ name, tree }) => ({ name: prefix + name, tree }));
  const inner = named.flatMap(({ name, tree }) =>
    tree.kind === 'struct' ? flattenStructs(tree.members, `${name}.`) : [],
  );
  return [...named, ...inner];
}

function couldHoldBoards(source: FieldSource): boolean {
  if (source.kind === 'constant') return true;
  const tree = source.kind === 'item' ? source.tree : source;
  const value = tree.kind === 'list' ? tree.item : tree;
  return value.kind === 'leaf' && isText(value.type);
}

export async function sampleValues(
  file: ParquetFile,
  rowGroups: RowGroup[],
  source: FieldSource,
  pause: Pause,
): Promise<Pick<Candidate, 'values' | 'records'>> {
  const values: string[] = [];
  const records: number[] = [];
  let bytes = 0;
  for (const rowGroup of couldHoldBoards(source) ? rowGroups : []) {
    await loadCodecs(rowGroup);
    const reader = openField(file, rowGroup, source);
    for (let row = 0; row < rowGroup.rows; row++) {
      if (reader.endRow <= row) await advanceTo(reader, row, Math.min(row + MAX_SAMPLE_VALUES, rowGroup.rows), pause);
      const value = cellBytes(reader.cells, row - reader.firstRow).subarray(0, MAX_SAMPLE_BYTES);
      if (value.length) {
        values.push(value.toString());
        records.push(rowGroup.firstRow + row);
      }
      bytes += value.length;
      const hasEnough = values.length === MAX_SAMPLE_VALUES || bytes >= MAX_SAMPLE_BYTES;
      if (hasEnough || rowGroup.firstRow + row >= MAX_SAMPLE_ROWS) return { values, records };
    }
  }
  return { values, records };
}

/** Returns null only if the file has no rows. */
export async function findBoard(
  file: ParquetFile,
  footer: Footer,
  hints: Hints,
  pause: Pause,
): Promise<(BoardField<TreeCandidate> & { advice?: Partial<Layout> }) | null> {
  const { fields, rowGroups } = footer;
  const flattened = flattenStructs(fields);
  const names = flattened.map(({ name }) => name);
  const sample = async (field: NamedFieldTree): Promise<TreeCandidate> => ({
    ...field,
    ...(await sampleValues(file, rowGroups, field.tree, pause)),
    isStart: START_FIELDS.includes(field.name),
  });
  if (hints.field !== undefined) {
    const named =
      flattened[names.indexOf(hints.field)] ?? fields[indexOfField(names.slice(0, fields.length), hints.field)];
    if (!named) throw unknownField(file.name, hints.field, names);
    if (!rowGroups.length) return null;
    const played = hints.play === undefined ? undefined : flattened[indexOfField(names, hints.play)];
    const others = played ? [await sample(played)] : [];
    return useNamedField(file.name, await sample(named), others, { ...hints, play: played?.name });
  }
  const candidates: TreeCandidate[] = [];
  for (const field of flattened) candidates.push(await sample(field));
  const found = findBoardField(file.name, candidates, { ...hints, seeksMoves: true });
  if (found)
    return { ...found, advice: suggestSide(file.name, found.chosen, candidates.slice(0, fields.length), hints) };
  if (!rowGroups.length) return null;
  const cause = `no boards found in its fields (${listNames(names)}); if one holds them, give --field and --rules`;
  throw new InputError('not-boards', cause, { file: file.name });
}
