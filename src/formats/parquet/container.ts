import { ByteBuilder } from '../../io/byte-builder.js';
import type { RowGroupPlan, WrittenRowGroup } from '../../parquet/plan.js';
import { isOneOf } from '../../schema/names.js';
import { quote } from '../../text.js';
import type { BlockEncoder, Container, OutputShape } from '../container.js';
import { ColumnEncoder } from './column-encoder.js';
import { RowGroupWriter } from './row-group-writer.js';
import { ParquetColumns } from './schema.js';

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

export async function createContainer(shape: OutputShape): Promise<Container> {
  warnOfCaseClashes(shape);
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
    add: (bytes, rows, firstRow) => group.add(bytes, rows, firstRow),
    async finish(hasFailed, pause) {
      output.length = 0;
      const metadata = hasFailed ? undefined : await group.finish(output, pause);
      return { bytes: output.contents, metadata, warnings: group.warnings };
    },
  };
}
