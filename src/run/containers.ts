// What an output format puts around its rows.

import { countPlanes, npyHeader } from '../output/npy.js';
import type { WrittenGroup } from '../parquet/plan.js';
import type { Table } from '../plan/output-plan.js';
import { schemaOf } from '../plan/parquet-columns.js';
import type { Recipe } from '../plan/settings.js';
import { compress } from './task.js';

export interface Container {
  head(): Uint8Array;
  /** The head once more, for a format whose head holds the number of rows. */
  finalHead?(rows: number): Uint8Array;
  /** Notes a row group that is written at `offset`. */
  addGroup?(group: WrittenGroup, offset: number): void;
  /** What follows the rows. It depends on all of them, so such an output cannot be carried on by another run. */
  tail?(): Uint8Array;
}

async function parquetContainer(table: Table): Promise<Container> {
  const { FooterWriter, MAGIC } = await import('../parquet/write/footer.js');
  const footer = new FooterWriter(schemaOf(table.columns, table.groupColumns()));
  return { head: () => MAGIC, addGroup: (group, offset) => footer.add(group, offset), tail: () => footer.finish() };
}

export async function createContainer(recipe: Recipe, table: Table): Promise<Container> {
  if (recipe.to === 'parquet') return parquetContainer(table);
  if (recipe.to !== 'npy') return { head: () => (recipe.gzip ? compress(table.header()) : table.header()) };
  const finalHead = (rows: number): Uint8Array => npyHeader(rows, countPlanes(recipe.planes, table.rules), table.size);
  return { head: () => finalHead(0), finalHead };
}
