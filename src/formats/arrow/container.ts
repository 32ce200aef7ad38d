import { FileBlock, Footer } from 'apache-arrow/ipc/metadata/file';
import { Message } from 'apache-arrow/ipc/metadata/message';
import type { Schema } from 'apache-arrow/schema';
import type { Container, OutputShape } from '../container.js';
import { ParquetColumns } from '../parquet/schema.js';
import type { BatchPlan } from './encoder.js';
import { aligned, END_OF_STREAM, encodeHead, MARKER, type MessageLengths } from './messages.js';
import { schemaOf } from './schema.js';

const MAGIC = Buffer.from('ARROW1');
const FILE_START = Buffer.concat([MAGIC], aligned(MAGIC.length));

function fileEnd(schema: Schema, blocks: FileBlock[]): Uint8Array[] {
  const footer = Footer.encode(new Footer(schema, undefined, blocks, []));
  const length = Buffer.alloc(4);
  length.writeInt32LE(footer.length);
  return [footer, length, MAGIC];
}

/** The file format is the stream format, between a magic number and a footer that lists the batches. */
export async function createContainer(shape: OutputShape, isFile: boolean, hasPlanes: boolean): Promise<Container> {
  const columns = await ParquetColumns.create(shape);
  await columns.describeInputs();
  const schema = (): Schema => schemaOf(columns, hasPlanes ? shape.planeShape : undefined);
  const blocks: FileBlock[] = [];
  const listBlocks = (messages: unknown, offset: number): void => {
    let start = offset - MARKER.length;
    for (const [metadata, body] of (messages ?? []) as MessageLengths[]) {
      blocks.push(new FileBlock(metadata, body, start));
      start += metadata + body;
    }
  };
  return {
    header: () => Buffer.concat([...(isFile ? [FILE_START] : []), MARKER, encodeHead(Message.from(schema())), MARKER]),
    footer: () => Buffer.concat([END_OF_STREAM, ...(isFile ? fileEnd(schema(), blocks) : [])]),
    prepare: (dataset) => ({
      encoderOptions: {
        columns: columns.groupFor(dataset).columns,
        hasPlanes,
        hasGames: (dataset.layout.expansion ?? 1) > 1,
      } satisfies BatchPlan,
      onBlock: isFile ? listBlocks : undefined,
    }),
  };
}
