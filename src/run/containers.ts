// What an output format puts around its rows.

import { compressorFor } from '../codecs/compress.js';
import { npyHeader } from '../formats/npy/index.js';
import type { ParquetColumns } from '../formats/parquet/schema.js';
import type { WrittenGroup } from '../parquet/plan.js';
import type { OutputPlan } from '../plan/job-plan.js';
import { type RowSettings, tableSettings } from '../plan/settings.js';
import { countLayers } from '../schema/planes.js';

export interface Container {
  head(): Uint8Array;
  /** The head once more, for a format whose head holds the number of rows. */
  finalHead?(rows: number): Uint8Array;
  /** Notes a row group that is written at `offset`. */
  addGroup?(group: WrittenGroup, offset: number): void;
  /** What follows the rows. It depends on all of them, so such an output cannot be carried on by another run. */
  tail?(): Uint8Array;
  labels?: Container;
}

async function parquetContainer(columns: ParquetColumns): Promise<Container> {
  const { FooterWriter, MAGIC } = await import('../formats/parquet/footer.js');
  const footer = new FooterWriter(columns.schema);
  return {
    head: () => MAGIC,
    addGroup: (group, offset) => footer.add(group, offset),
    tail: () => footer.finish(columns.keyValues(footer.rows, footer.hasNulls)),
  };
}

export async function createContainer(settings: RowSettings, plan: OutputPlan): Promise<Container> {
  if (settings.to === 'npy') {
    const finalHead = (rows: number): Uint8Array =>
      npyHeader(rows, countLayers(settings.planes, plan.rules), plan.size);
    const labels = settings.labels && (await createContainer(tableSettings(settings), plan));
    return { head: () => finalHead(0), finalHead, labels };
  }
  if (plan.parquet) return parquetContainer(plan.parquet);
  const compress = await compressorFor(settings.compression);
  return { head: () => compress(plan.header()) };
}
