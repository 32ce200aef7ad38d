// What an output format puts around its rows.

import { countPlanes, npyHeader } from '../output/npy.js';
import type { Recipe } from './settings.js';
import type { Table } from './table.js';
import { compress } from './task.js';

export interface Container {
  head(): Uint8Array;
  /** The head once more, for a format whose head holds the number of rows. */
  finalHead?(rows: number): Uint8Array;
}

export async function createContainer(recipe: Recipe, table: Table): Promise<Container> {
  if (recipe.to !== 'npy') return { head: () => (recipe.gzip ? compress(table.header()) : table.header()) };
  const finalHead = (rows: number): Uint8Array => npyHeader(rows, countPlanes(recipe.planes, table.rules), table.size);
  return { head: () => finalHead(0), finalHead };
}
