// The pandas and Arrow metadata of an output's columns, merged from all of its inputs.

import type { Field } from 'apache-arrow/schema';
import { isRangeOf, type PandasColumn, type RangeIndex } from '../../parquet/pandas.js';
import type { TypedField } from '../../parquet/plan.js';
import { quote } from '../../text.js';
import type { NamedType } from './footer.js';
import { mergeColumns, writePandas } from './pandas.js';

type Arrow = typeof import('./arrow-schema.js');

export interface DescribedColumn extends NamedType {
  /** Whether any output of the job could have nulls in the column: pandas types a folder by its first file. */
  mayHaveNulls: boolean;
}

interface ColumnMetadata {
  pandas?: PandasColumn;
  arrow?: Field;
}

const CONFLICTING: ColumnMetadata = {};

export class DataFrameMetadata {
  readonly columns: DescribedColumn[];
  readonly #arrow: Arrow | undefined;
  readonly #warn: (message: string) => void;
  readonly #merged: (ColumnMetadata | undefined)[] = [];

  private constructor(columns: DescribedColumn[], arrow: Arrow | undefined, warn: (message: string) => void) {
    this.columns = columns;
    this.#arrow = arrow;
    this.#warn = warn;
  }

  static async create(
    columns: DescribedColumn[],
    hasArrowSchema: boolean,
    warn: (message: string) => void,
  ): Promise<DataFrameMetadata> {
    return new DataFrameMetadata(columns, hasArrowSchema ? await import('./arrow-schema.js') : undefined, warn);
  }

  /** Merges in one input's field for each column; undefined leaves a column as it is. Returns which are categorical. */
  add(fields: (TypedField | undefined)[], arrowSchema: string | undefined): boolean[] {
    const arrow = this.#arrow;
    const arrowFields = (arrowSchema && arrow?.readArrowFields(arrowSchema)) || [];
    return fields.map((field, index) => {
      if (!field) return false;
      const declared = arrowFields[field.column?.index ?? -1];
      const own =
        declared && declared.name === field.column?.name && arrow?.isFlat(declared)
          ? declared
          : arrow?.defaultField(field.type);
      this.#merged[index] = this.#merge(index, { pandas: field.pandas, arrow: own });
      return Boolean(own && arrow?.isCategory(own));
    });
  }

  #merge(index: number, next: ColumnMetadata): ColumnMetadata {
    const earlier = this.#merged[index];
    if (!earlier || earlier === CONFLICTING) return earlier ?? next;
    const arrow = earlier.arrow && next.arrow && this.#arrow?.mergeFields(earlier.arrow, next.arrow);
    if (arrow || !this.#arrow) return { pandas: mergeColumns(earlier.pandas, next.pandas), arrow };
    const name = quote(this.columns[index]?.name ?? '');
    this.#warn(
      `the inputs give ${name} different units, time zones or categories, so only its stored values are kept; -o DIR/ keeps each input's`,
    );
    return CONFLICTING;
  }

  /** What the inputs' Arrow schemas agree on for a column. */
  arrowField(index: number): Field | undefined {
    return this.#merged[index]?.arrow;
  }

  /** Returns the `pandas` entry, if one is needed. `hasNulls` has an entry for each column that is known to have any. */
  pandas(hasNulls: boolean[], range: RangeIndex | undefined): Map<string, string> {
    const pandas = writePandas(
      this.columns.map((column, index) => ({
        ...column,
        hasNulls: column.mayHaveNulls || Boolean(hasNulls[index]),
        pandas: this.#merged[index]?.pandas,
      })),
      range,
    );
    return new Map(pandas ? [['pandas', pandas]] : []);
  }

  /** Returns the footer's key-value metadata. */
  keyValues(rows: number, hasNulls: boolean[], range: RangeIndex | undefined): Map<string, string> {
    const arrow = this.#arrow;
    const entries = this.pandas(hasNulls, isRangeOf(rows, range) ? range : undefined);
    if (!arrow) return entries;
    const columns = this.columns.map((column, index) => ({
      ...column,
      arrow: this.arrowField(index) ?? arrow.defaultField(column.type),
    }));
    return entries.set('ARROW:schema', arrow.writeArrowSchema(columns, entries));
  }
}
