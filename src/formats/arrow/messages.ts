// The framing of Arrow's IPC messages: https://arrow.apache.org/docs/format/Columnar.html#encapsulated-message-format
//
// A message starts with a marker, and readers take a stream that ends between messages for a whole one. So each message
// is written with the marker of the next, and a stream that is given up at any point ends inside a message.

import { Message } from 'apache-arrow/ipc/metadata/message';
import { ALIGNMENT } from '../../../assembly/output/batch-layout.js';

export const MARKER = Uint8Array.of(0xff, 0xff, 0xff, 0xff);
/** After a marker, a length of 0 ends the stream. */
export const END_OF_STREAM = new Uint8Array(4);
const LENGTH_BYTES = 4;

export const aligned = (length: number): number => Math.ceil(length / ALIGNMENT) * ALIGNMENT;

/** Returns all that stands between a message's marker and its body. With `room`, it is padded to fill just that. */
export function encodeHead(message: Message, room?: Uint8Array): Uint8Array {
  const metadata = Message.encode(message);
  const head = room?.fill(0) ?? new Uint8Array(LENGTH_BYTES + aligned(metadata.length));
  new DataView(head.buffer, head.byteOffset).setInt32(0, head.length - LENGTH_BYTES, true);
  head.set(metadata, LENGTH_BYTES);
  return head;
}

/** The lengths of a message, which the footer of a file lists. The metadata counts from the marker. */
export type MessageLengths = [metadata: number, body: number];
