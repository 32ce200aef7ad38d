// How an output's columns map to Parquet's, on the way in and on the way out.

import type { PlanCell } from '../engine/plan.js';
import { InputError } from '../errors.js';
import type { Dataset } from '../input/dataset.js';
import { asParquet, BOARD_KEY, type GroupPlan, memberKey } from '../parquet/plan.js';
import { INT32, INT64, STRING, typeName, UINT64, type ValueType } from '../parquet/types.js';
import type { NamedType } from '../parquet/write/footer.js';
import type { Storage } from '../schema/columns.js';
import { storageOf } from '../schema/columns.js';
import type { RuleSet } from '../schema/rule-sets.js';
import { quote } from '../text.js';
import { keysOf, type OutputColumn } from './columns.js';

const RESULT_TYPES: Record<Storage, ValueType> = { u32: INT32, i64: INT64, u64: UINT64, hex: STRING, text: STRING };

/**
 * Where an input has the values of each column, and their types. Fields of text are strings.
 * A field stays required only if the input `isAlone`, since another might have nulls in it.
 */
export function groupColumns(
  columns: OutputColumn[],
  rules: RuleSet,
  dataset: Dataset,
  isAlone = false,
): GroupPlan['columns'] {
  const keys = keysOf(dataset.layout.fields);
  const parquet = asParquet(dataset);
  return columns.map((column) => {
    if ('result' in column) return { type: RESULT_TYPES[storageOf(column.result, rules)] };
    const field = keys.indexOf(column.key);
    const type = parquet?.fieldTypes[field];
    return type ? { type, field, isRequired: isAlone && parquet?.requiredFields[field] } : { type: STRING };
  });
}

export function schemaOf(columns: OutputColumn[], planned: GroupPlan['columns']): NamedType[] {
  const names = columns.map(({ heading }) => Buffer.from(heading.bytes).toString());
  return planned.map(({ type, isRequired }, index) => ({ name: names[index] as string, type, isRequired }));
}

export function checkTypes(columns: OutputColumn[], rules: RuleSet, dataset: Dataset, lead: Dataset): void {
  const namesIn = (input: Dataset): string[] => groupColumns(columns, rules, input).map(({ type }) => typeName(type));
  const [found, wanted] = [namesIn(dataset), namesIn(lead)];
  const ways = columns.flatMap(({ heading }, index) =>
    found[index] === wanted[index] ? [] : [`${quote(heading.name)} is ${found[index]}, not ${wanted[index]}`],
  );
  if (!ways.length) return;
  const advice = 'leave such fields out with --columns, or write an output for each input with -o DIR/';
  throw new InputError(
    'inputs-differ',
    `its types differ from those of ${lead.name}: ${ways.join(' and ')}; ${advice}`,
    {
      file: dataset.name,
    },
  );
}

export class ParquetColumns {
  readonly schema: NamedType[];
  readonly groupFor: (dataset: Dataset) => GroupPlan;

  private constructor(schema: NamedType[], groupFor: (dataset: Dataset) => GroupPlan) {
    this.schema = schema;
    this.groupFor = groupFor;
  }

  static async create(
    { columns, rules }: { columns: OutputColumn[]; rules: RuleSet },
    lead: Dataset,
    { hasOneInput }: { hasOneInput?: boolean },
    keepsAllRows: boolean,
  ): Promise<ParquetColumns> {
    return new ParquetColumns(schemaOf(columns, groupColumns(columns, rules, lead, hasOneInput)), (dataset) => {
      if (dataset.layout.hasRecords) checkTypes(columns, rules, dataset, lead);
      return { columns: groupColumns(columns, rules, dataset, hasOneInput), keepsAllRows };
    });
  }
}

/**
 * Narrows a plan's cells and keys to the fields of Parquet input that the core must see.
 * On their way to Parquet output, fields go round the core.
 */
export function feedFromParquet(
  allCells: PlanCell[],
  boardField: number,
  isToParquet: boolean,
): { cells: PlanCell[]; keys: Uint8Array[]; fields: number[] } {
  const isField = (cell: PlanCell): boolean => typeof cell.source === 'number';
  const kept = allCells.filter((cell) => !isToParquet || !isField(cell));
  const fields = [...new Set(kept.filter(isField).map(({ source }) => source as number))];
  const keys = new Set([...fields.map((field) => memberKey(field, boardField)), BOARD_KEY]);
  return {
    cells: kept.map((cell) => (isField(cell) ? { ...cell, source: fields.indexOf(cell.source as number) } : cell)),
    keys: [...keys].map((key) => Buffer.from(key)),
    fields,
  };
}
