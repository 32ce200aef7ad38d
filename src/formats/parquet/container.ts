import { batchesIn } from '../../engine/batches.js';
import { ByteBuilder } from '../../io/byte-builder.js';
import type { RowGroupPlan, WrittenRowGroup } from '../../parquet/plan.js';
import type { BlockEncoder, Container, OutputShape } from '../container.js';
import { ColumnEncoder } from './column-encoder.js';
import { RowGroupWriter } from './row-group-writer.js';
import { ParquetColumns } from './schema.js';

export async function createContainer(shape: OutputShape): Promise<Container> {
  const columns = await ParquetColumns.create(shape);
  const { FooterWriter, MAGIC } = await import('./footer.js');
  const footer = new FooterWriter(columns.schema);
  return {
    header: () => MAGIC,
    footer: () => footer.finish(columns.keyValues(footer.rows, footer.hasNulls)),
    prepare: (dataset) => ({
      encoderOptions: columns.groupFor(dataset),
      onBlock: (group, offset) => group && footer.add(group as WrittenRowGroup, offset),
    }),
  };
}

export function createEncoder(): BlockEncoder {
  const columns = new ColumnEncoder();
  const output = new ByteBuilder();
  let group: RowGroupWriter;
  return {
    get length() {
      return group.length;
    },
    get needsAllRows() {
      return group.needsAllRows;
    },
    begin(plan, source) {
      group = new RowGroupWriter(plan as RowGroupPlan, columns, source);
      return group.fields;
    },
    add(bytes, firstRow) {
      for (const batch of batchesIn(bytes)) group.add(batch, firstRow);
    },
    async finish(hasFailed, pause) {
      output.length = 0;
      const metadata = hasFailed ? undefined : await group.finish(output, pause);
      return { bytes: output.contents, metadata, warnings: group.warnings };
    },
  };
}
