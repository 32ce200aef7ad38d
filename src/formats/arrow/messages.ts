// The framing of Arrow's IPC messages: https://arrow.apache.org/docs/format/Columnar.html#encapsulated-message-format
//
// A message starts with a marker, and readers take a stream that ends between messages for a whole one. So each message
// is written with the marker of the next, and a stream that is given up at any point ends inside a message.

import { Message as StoredMessage } from 'apache-arrow/fb/message';
import { RecordBatch as StoredBatch } from 'apache-arrow/fb/record-batch';
import { BufferRegion, FieldNode, Message, RecordBatch } from 'apache-arrow/ipc/metadata/message';
import { ByteBuffer } from 'flatbuffers';
import { ALIGNMENT } from '../../../assembly/output/batch-layout.js';
import { viewOf } from '../../io/byte-builder.js';

export const MARKER = Uint8Array.of(0xff, 0xff, 0xff, 0xff);
/** After a marker, a length of 0 ends the stream. */
export const END_OF_STREAM = new Uint8Array(4);
const LENGTH_BYTES = 4;

export const aligned = (length: number): number => Math.ceil(length / ALIGNMENT) * ALIGNMENT;

/** Returns all that stands between a message's marker and its body. */
export function encodeHead(message: Message): Uint8Array {
  const metadata = Message.encode(message);
  const head = Buffer.alloc(LENGTH_BYTES + aligned(metadata.length));
  head.writeInt32LE(head.length - LENGTH_BYTES);
  head.set(metadata, LENGTH_BYTES);
  return head;
}

/** Where FlatBuffers' tables of a Message and a RecordBatch keep the offsets of their lengths. */
const [BODY_LENGTH_SLOT, ROWS_SLOT] = [10, 4];

/** The batches of one schema differ only in numbers, so their head is encoded once, and then filled in. */
export class BatchHead {
  readonly #template: Uint8Array;
  /** The offset of each number in the template. */
  readonly #places: number[];

  constructor(nodeCount: number, bufferCount: number) {
    // FlatBuffers would leave out a length of 0.
    const nodes = Array(nodeCount).fill(new FieldNode(0, 0));
    const buffers = Array(bufferCount).fill(new BufferRegion(0, 0));
    this.#template = encodeHead(Message.from(new RecordBatch(1, nodes, buffers, null), 1));
    const bytes = new ByteBuffer(this.#template);
    const message = StoredMessage.getSizePrefixedRootAsMessage(bytes);
    const batch: StoredBatch = message.header(new StoredBatch());
    const pairs = (first = 0, count = 0): number[] => Array.from({ length: 2 * count }, (_, at) => first + 8 * at);
    this.#places = [
      batch.bb_pos + bytes.__offset(batch.bb_pos, ROWS_SLOT),
      message.bb_pos + bytes.__offset(message.bb_pos, BODY_LENGTH_SLOT),
      ...pairs(batch.nodes(0)?.bb_pos, nodeCount),
      ...pairs(batch.buffers(0)?.bb_pos, bufferCount),
    ];
  }

  /**
   * `numbers` are the rows and the body's length, each node's length and nulls, and each buffer's offset and length.
   * With `room`, the head is padded to fill just that.
   */
  write(numbers: number[], room: Uint8Array = new Uint8Array(this.#template.length)): Uint8Array {
    const view = viewOf(room);
    room.fill(0).set(this.#template);
    view.setInt32(0, room.length - LENGTH_BYTES, true);
    for (let at = 0; at < numbers.length; at++) view.setUint32(this.#places[at] as number, numbers[at] as number, true);
    return room;
  }
}

/** The lengths of a message, which the footer of a file lists. The metadata counts from the marker. */
export type MessageLengths = [metadata: number, body: number];
