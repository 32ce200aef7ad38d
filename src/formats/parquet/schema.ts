// How an output's columns map to Parquet's, and so to Arrow's.

import { Needs } from '../../../assembly/abi.js';
import { InputError } from '../../errors.js';
import type { Dataset } from '../../input/dataset.js';
import { keysOf } from '../../input/field-keys.js';
import { fieldNamed, holdsGames } from '../../input/layout.js';
import type { RangeIndex } from '../../parquet/pandas.js';
import { asParquet, type PlannedColumn, type RowGroupPlan, type TypedField } from '../../parquet/plan.js';
import { DOUBLE, INT32, INT64, STRING, typeName, UINT64, type ValueType } from '../../parquet/types.js';
import { columnNamed, type Storage, storageOf } from '../../schema/columns.js';
import { isOneOf } from '../../schema/names.js';
import type { NumberType } from '../../schema/number-types.js';
import { listSome, quote } from '../../text.js';
import type { OutputColumn, OutputShape } from '../container.js';
import type { DataFrameMetadata, DescribedColumn } from './dataframe-metadata.js';

const RESULT_TYPES: Record<Storage, ValueType> = {
  u32: INT32,
  i32: INT32,
  f64: DOUBLE,
  i64: INT64,
  u64: UINT64,
  bool: { physical: 'BOOLEAN', width: 1 },
  hex: STRING,
  text: STRING,
};
const NUMBER_TYPES: Record<NumberType, ValueType> = { int: INT64, float: DOUBLE };

/** A column as one input has it. `field` is set when its values bypass the core. */
interface Source extends TypedField {
  field?: number;
}

function sourcesIn({ columns, rules }: OutputShape, dataset: Dataset): Source[] {
  const fields = new Map(keysOf(dataset.layout.fields).map((key, field) => [key, field]));
  const typedFields = asParquet(dataset)?.typedFields;
  return columns.map((column) => {
    if ('result' in column) return { type: RESULT_TYPES[storageOf(column.result, rules)] };
    if ('added' in column) return { type: RESULT_TYPES[storageOf(column.added, rules)] };
    if (column.numberType) return { type: NUMBER_TYPES[column.numberType] };
    const field = fields.get(column.key);
    const typed = typedFields?.[field ?? -1];
    return typed ? { ...typed, field } : { type: STRING };
  });
}

/** A column's type, and the input that settled it. */
interface TypeOrigin extends Source {
  file: string;
  hasArrowSchema: boolean;
}

/** A column takes its type from the first input in which it is not all null. */
async function findTypeOrigins(shape: OutputShape): Promise<TypeOrigin[]> {
  const originsIn = (dataset: Dataset): TypeOrigin[] => {
    const hasArrowSchema = Boolean(asParquet(dataset)?.arrowSchema);
    return sourcesIn(shape, dataset).map((source) => ({ ...source, file: dataset.name, hasArrowSchema }));
  };
  const origins = originsIn(shape.lead);
  const isSettled = (): boolean => !origins.some(({ isAllNull }) => isAllNull);
  if (shape.hasOneInput || isSettled()) return origins;
  for await (const dataset of shape.inputs()) {
    for (const [index, origin] of dataset.layout.hasRecords ? originsIn(dataset).entries() : [])
      if (origins[index]?.isAllNull && !origin.isAllNull) origins[index] = origin;
    if (isSettled()) break;
  }
  return origins;
}

/** The key of the lead input's named range index, if every input has such a field. */
async function sharedIndexKey({ lead, hasOneInput, inputs }: OutputShape): Promise<string | undefined> {
  const key = keysOf(lead.layout.fields)[asParquet(lead)?.rangeIndex?.field ?? -1];
  if (key === undefined || hasOneInput) return key;
  for await (const { layout } of inputs())
    if (layout.hasRecords && !keysOf(layout.fields).includes(key)) return undefined;
  return key;
}

function mayHaveNulls(column: OutputColumn, { keepsBadRecords }: OutputShape): boolean {
  if ('key' in column) return column.numberType !== undefined;
  const { needs, isOptional } = 'result' in column ? columnNamed(column.result) : column.added;
  return isOptional || needs === Needs.LegalBoard || (needs !== Needs.Nothing && keepsBadRecords);
}

/** SQL engines ignore case in names: asked for `status`, they would give an input's `Status`. */
function warnOfCaseClashes({ columns, warn }: OutputShape): void {
  const results = columns.flatMap((column) => ('result' in column ? [column.result] : []));
  for (const { name } of columns.map(({ heading }) => heading)) {
    const lower = name.toLowerCase();
    if (name !== lower && isOneOf(results, lower))
      warn(
        `the field ${quote(name)} and the result ${lower} differ only in case, which SQL engines ignore; leave one out with --columns`,
      );
  }
}

/** The columns of one Parquet or Arrow output. */
export class ParquetColumns {
  readonly schema: DescribedColumn[];
  readonly descriptions: DataFrameMetadata;
  readonly #shape: OutputShape;
  readonly #origins: TypeOrigin[];
  /** The pandas range index, if the output has just the rows that it counts. */
  #range: RangeIndex | undefined;

  private constructor(shape: OutputShape, origins: TypeOrigin[], descriptions: DataFrameMetadata) {
    this.schema = descriptions.columns;
    this.#shape = shape;
    this.#origins = origins;
    this.descriptions = descriptions;
  }

  /** Where a pandas index cannot stay a range, but has a name, it is added to `shape.columns`. */
  static async create(shape: OutputShape): Promise<ParquetColumns> {
    const { lead, hasOneInput } = shape;
    warnOfCaseClashes(shape);
    const keepsRange = shape.keepsAllRows && hasOneInput && !shape.isShard;
    const key = keepsRange || shape.hasNamedColumns ? undefined : await sharedIndexKey(shape);
    if (key !== undefined) shape.columns.push({ key, heading: fieldNamed(key) });
    const origins = await findTypeOrigins(shape);
    const schema = shape.columns.map((column, index): DescribedColumn => {
      const { type, isRequired } = origins[index] as TypeOrigin;
      const name = Buffer.from(column.heading.bytes).toString();
      // Another input might have nulls in a column that this one requires.
      return { name, type, isRequired: hasOneInput && isRequired, mayHaveNulls: mayHaveNulls(column, shape) };
    });
    const { DataFrameMetadata } = await import('./dataframe-metadata.js');
    const needsArrow = origins.some(({ field, hasArrowSchema }) => field !== undefined && hasArrowSchema);
    const descriptions = await DataFrameMetadata.create(schema, needsArrow, shape.warn);
    const columns = new ParquetColumns(shape, origins, descriptions);
    if (keepsRange) columns.#range = asParquet(lead)?.rangeIndex?.range;
    return columns;
  }

  #check(sources: Source[], isOfOtherType: boolean[], file: string): void {
    const clashes = sources.flatMap(({ type, isAllNull }, index) =>
      isOfOtherType[index] && !isAllNull ? [{ type, origin: this.#origins[index] as TypeOrigin, index }] : [],
    );
    const other = clashes[0]?.origin.file;
    if (other === undefined) return;
    const ways = clashes
      .filter(({ origin }) => origin.file === other)
      .map(
        ({ type, origin, index }) =>
          `${quote(this.schema[index]?.name ?? '')} is ${typeName(type)}, not ${typeName(origin.type)}`,
      );
    const advice =
      'leave such fields out with --columns, or write an output for each input with attackmap run -o DIR/ --to parquet';
    throw new InputError('inputs-differ', `its types differ from those of ${other}: ${listSome(ways)}; ${advice}`, {
      file,
    });
  }

  /** Takes in what an input says of the columns. Returns which are categorical. */
  #describe(dataset: Dataset, sources = sourcesIn(this.#shape, dataset)): boolean[] {
    const contributes = ({ isAllNull }: Source, index: number): boolean =>
      this.#origins[index]?.file === dataset.name || (dataset.layout.hasRecords && !isAllNull);
    return this.descriptions.add(
      sources.map((source, index) => (contributes(source, index) ? source : undefined)),
      asParquet(dataset)?.arrowSchema,
    );
  }

  /** For a schema that comes before the rows: looks at every input in advance, if any field passes through. */
  async describeInputs(): Promise<void> {
    const { lead, hasOneInput, inputs } = this.#shape;
    this.#describe(lead);
    if (hasOneInput || this.#origins.every(({ field }) => field === undefined)) return;
    for await (const dataset of inputs()) this.#describe(dataset);
  }

  /** The `pandas` entry of a schema that comes before the rows. Call `describeInputs` first. */
  pandasInAdvance(): Map<string, string> {
    return this.descriptions.pandas([], this.#range);
  }

  /** Call this for each input, since what the input says of the columns goes into the footer. */
  groupFor(dataset: Dataset): RowGroupPlan {
    const origins = this.#origins;
    const sources = sourcesIn(this.#shape, dataset);
    const isOfOtherType = sources.map(
      ({ type }, index) => typeName(type) !== typeName((origins[index] as TypeOrigin).type),
    );
    if (dataset.layout.hasRecords) this.#check(sources, isOfOtherType, dataset.name);
    const isCategory = this.#describe(dataset, sources);
    const columns = this.schema.map(
      ({ type, isRequired }, index): PlannedColumn => ({
        type,
        isRequired,
        field: sources[index]?.field,
        mustBeNull: isOfOtherType[index],
        keepsDictionary: isCategory[index] && !type.width,
      }),
    );
    return { columns, keepsAllRows: this.#shape.keepsAllRows && !holdsGames(dataset.layout) };
  }

  /** The footer's entries, once `rows` have been written. */
  keyValues(rows: number, hasNulls: boolean[]): Map<string, string> {
    return this.descriptions.keyValues(rows, hasNulls, this.#range);
  }
}
