// The types of the library's results, which follow from the table of columns.

import type { CellType, Needs } from '../../assembly/abi.js';
import type { RuleSet } from '../rules/index.js';
import type { COLUMNS } from '../schema/columns.js';

type Columns = typeof COLUMNS;

export type CamelCase<Name> = Name extends `${infer First}_${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

type ValueOf<Column> =
  | (Column extends { list: { words: readonly (infer Word)[] } }
      ? Word
      : Column extends { type: CellType.Mask | CellType.Key }
        ? bigint
        : Column extends { type: CellType.Count | CellType.Index | CellType.Int32 | CellType.Decimal }
          ? number
          : Column extends { isList: true }
            ? string[]
            : string)
  | (Column extends { needs: Needs.LegalBoard } | { isOptional: true } ? null : never);

/** The columns of a rule set, in camelCase. In a mask, a square's bit is `rank * width + file`, from the last row written. */
export type Results<Rules extends RuleSet> = {
  -readonly [Name in keyof Columns as Columns[Name] extends { isRunOnly: true }
    ? never
    : Rules extends Columns[Name]['rules'][number]
      ? CamelCase<Name>
      : never]: ValueOf<Columns[Name]>;
};

/** Every column, of any rule set. */
export type AllResults = { -readonly [Name in keyof Columns as CamelCase<Name>]: ValueOf<Columns[Name]> };
