// How an output's columns map to Parquet's, on the way in and on the way out.

import { Needs } from '../../../assembly/abi.js';
import type { PlanCell } from '../../engine/plan.js';
import { InputError } from '../../errors.js';
import type { Dataset } from '../../input/dataset.js';
import { fieldNamed } from '../../input/layout.js';
import type { RangeIndex } from '../../parquet/pandas.js';
import {
  asParquet,
  BOARD_KEY,
  type GroupPlan,
  memberKey,
  type PlannedColumn,
  type TypedField,
} from '../../parquet/plan.js';
import { DOUBLE, INT32, INT64, STRING, typeName, UINT64, type ValueType } from '../../parquet/types.js';
import { keysOf, type OutputColumn } from '../../plan/columns.js';
import type { RowSettings } from '../../plan/settings.js';
import type { RuleSet } from '../../rules/index.js';
import { columnNamed, type Storage, storageOf } from '../../schema/columns.js';
import type { NumberType } from '../../schema/number-types.js';
import { listSome, quote } from '../../text.js';
import type { DescribedColumn, Descriptions } from './descriptions.js';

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

interface Shape {
  columns: OutputColumn[];
  rules: RuleSet;
}

interface Context {
  settings: RowSettings;
  hasOneInput?: boolean;
  inputs?(): AsyncIterable<Dataset>;
  warn(message: string): void;
}

/** A column as one input has it. `field` is set when its values go round the core. */
interface Source extends TypedField {
  field?: number;
}

function sourcesIn({ columns, rules }: Shape, dataset: Dataset): Source[] {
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
interface Model extends Source {
  file: string;
  hasArrowSchema: boolean;
}

/** A column takes its type from the first input in which it is not all null. */
async function findModels(shape: Shape, lead: Dataset, { hasOneInput, inputs }: Context): Promise<Model[]> {
  const modelsIn = (dataset: Dataset): Model[] => {
    const hasArrowSchema = Boolean(asParquet(dataset)?.arrowSchema);
    return sourcesIn(shape, dataset).map((source) => ({ ...source, file: dataset.name, hasArrowSchema }));
  };
  const models = modelsIn(lead);
  const isSettled = (): boolean => !models.some(({ isAllNull }) => isAllNull);
  if (hasOneInput || isSettled()) return models;
  for await (const dataset of inputs?.() ?? []) {
    for (const [index, model] of dataset.layout.hasRecords ? modelsIn(dataset).entries() : [])
      if (models[index]?.isAllNull && !model.isAllNull) models[index] = model;
    if (isSettled()) break;
  }
  return models;
}

/** The key of the lead's named range, if every input has such a field. */
async function sharedIndexKey(lead: Dataset, { hasOneInput, inputs }: Context): Promise<string | undefined> {
  const key = keysOf(lead.layout.fields)[asParquet(lead)?.rangeIndex?.field ?? -1];
  if (key === undefined || hasOneInput) return key;
  for await (const { layout } of inputs?.() ?? [])
    if (layout.hasRecords && !keysOf(layout.fields).includes(key)) return undefined;
  return key;
}

function mayHaveNulls(column: OutputColumn, { onError }: RowSettings): boolean {
  if ('key' in column) return column.numberType !== undefined;
  const { needs, isOptional } = 'result' in column ? columnNamed(column.result) : column.added;
  return isOptional || needs === Needs.LegalBoard || (needs !== Needs.Nothing && onError === 'keep');
}

/** The columns of one Parquet output. */
export class ParquetColumns {
  readonly schema: DescribedColumn[];
  readonly #shape: Shape;
  readonly #models: Model[];
  readonly #descriptions: Descriptions;
  readonly #keepsAllRows: boolean;
  /** Set when the output has just the rows that it counts. */
  #range: RangeIndex | undefined;

  private constructor(shape: Shape, models: Model[], descriptions: Descriptions, keepsAllRows: boolean) {
    this.schema = descriptions.columns;
    this.#shape = shape;
    this.#models = models;
    this.#descriptions = descriptions;
    this.#keepsAllRows = keepsAllRows;
  }

  /** Where a pandas index cannot stay a range, but has a name, it is added to `shape.columns`. */
  static async create(shape: Shape, lead: Dataset, context: Context, keepsAllRows: boolean): Promise<ParquetColumns> {
    const { settings, hasOneInput } = context;
    const keepsRange = keepsAllRows && hasOneInput && !settings.shard;
    const key = keepsRange || settings.columns ? undefined : await sharedIndexKey(lead, context);
    if (key !== undefined) shape.columns.push({ key, heading: fieldNamed(key) });
    const models = await findModels(shape, lead, context);
    const schema = shape.columns.map((column, index): DescribedColumn => {
      const { type, isRequired } = models[index] as Model;
      const name = Buffer.from(column.heading.bytes).toString();
      // Another input might have nulls in a column that this one requires.
      return { name, type, isRequired: hasOneInput && isRequired, mayHaveNulls: mayHaveNulls(column, settings) };
    });
    const { Descriptions } = await import('./descriptions.js');
    const needsArrow = models.some(({ field, hasArrowSchema }) => field !== undefined && hasArrowSchema);
    const descriptions = await Descriptions.create(schema, needsArrow, context.warn);
    const columns = new ParquetColumns(shape, models, descriptions, keepsAllRows);
    if (keepsRange) columns.#range = asParquet(lead)?.rangeIndex?.range;
    return columns;
  }

  #check(sources: Source[], isOfOtherType: boolean[], file: string): void {
    const clashes = sources.flatMap(({ type, isAllNull }, index) =>
      isOfOtherType[index] && !isAllNull ? [{ type, model: this.#models[index] as Model, index }] : [],
    );
    const other = clashes[0]?.model.file;
    if (other === undefined) return;
    const ways = clashes
      .filter(({ model }) => model.file === other)
      .map(
        ({ type, model, index }) =>
          `${quote(this.schema[index]?.name ?? '')} is ${typeName(type)}, not ${typeName(model.type)}`,
      );
    const advice =
      'leave such fields out with --columns, or write an output for each input with attackmap run -o DIR/ --to parquet';
    throw new InputError('inputs-differ', `its types differ from those of ${other}: ${listSome(ways)}; ${advice}`, {
      file,
    });
  }

  /** Call it for each input: what that says of the columns goes into the footer. */
  groupFor(dataset: Dataset): GroupPlan {
    const models = this.#models;
    const sources = sourcesIn(this.#shape, dataset);
    const isOfOtherType = sources.map(({ type }, index) => typeName(type) !== typeName((models[index] as Model).type));
    if (dataset.layout.hasRecords) this.#check(sources, isOfOtherType, dataset.name);
    const hasSay = ({ isAllNull }: Source, index: number): boolean =>
      models[index]?.file === dataset.name || (dataset.layout.hasRecords && !isAllNull);
    const isCategory = this.#descriptions.add(
      sources.map((source, index) => (hasSay(source, index) ? source : undefined)),
      asParquet(dataset)?.arrowSchema,
    );
    const columns = this.schema.map(
      ({ type, isRequired }, index): PlannedColumn => ({
        type,
        isRequired,
        field: sources[index]?.field,
        mustBeNull: isOfOtherType[index],
        keepsDictionary: isCategory[index] && !type.width,
      }),
    );
    return { columns, keepsAllRows: this.#keepsAllRows };
  }

  /** The footer's entries, once `rows` have been written. */
  keyValues(rows: number, hasNulls: boolean[]): Map<string, string> {
    return this.#descriptions.keyValues(rows, hasNulls, this.#range);
  }
}

/**
 * Narrows a plan's cells and keys to the fields of Parquet input that the core must see: those of its cells, and the
 * `needed` ones. On their way to Parquet output, fields go round the core, unless it is to make numbers of them.
 */
export function feedFromParquet(
  allCells: PlanCell[],
  boardField: number,
  isToParquet: boolean,
  needed: number[] = [],
): { cells: PlanCell[]; keys: Uint8Array[]; fields: number[] } {
  const isField = (cell: PlanCell): boolean => typeof cell.source === 'number';
  const kept = allCells.filter((cell) => !isToParquet || !isField(cell) || cell.numberType);
  const fields = [...new Set([...kept.filter(isField).map(({ source }) => source as number), ...needed])];
  const places = new Map(fields.map((field, place) => [field, place]));
  const keys = new Set([...fields.map((field) => memberKey(field, boardField)), BOARD_KEY]);
  return {
    cells: kept.map((cell) =>
      isField(cell) ? { ...cell, source: places.get(cell.source as number) as number } : cell,
    ),
    keys: [...keys].map((key) => Buffer.from(key)),
    fields,
  };
}
