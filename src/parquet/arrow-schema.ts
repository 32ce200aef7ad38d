// The encoding of the footer's `ARROW:schema` entry, which holds the types that Parquet lacks. apache-arrow is slow to
// load, so import this file only on demand. Decoding must stay beside encoding: only importing `Message` defines
// `Schema.decode`, and bundlers drop an import that is not used.

import { Message as StoredMessage } from 'apache-arrow/fb/message';
import { Schema as StoredSchema } from 'apache-arrow/fb/schema';
import { Message } from 'apache-arrow/ipc/metadata/message';
import { type Field, Schema } from 'apache-arrow/schema';
import { ByteBuffer, type Encoding } from 'flatbuffers';
import { isOutOfMemory } from '../errors.js';

/** An IPC message starts with this marker and its length, or in old files with its length alone. */
const CONTINUATION = 0xffffffff;
const MAX_WORK_PER_BYTE = 16;

/** Limits the work of decoding: FlatBuffers offsets can be shared or cyclic, so a few bytes can hold endless fields. */
class MeteredBuffer extends ByteBuffer {
  #budget = this.capacity() * MAX_WORK_PER_BYTE;

  #spend(work: number): void {
    this.#budget -= work;
    if (this.#budget < 0) throw new Error('the schema is larger than its bytes');
  }

  override __indirect(offset: number): number {
    this.#spend(2 * MAX_WORK_PER_BYTE);
    return super.__indirect(offset);
  }

  override __string(offset: number, encoding?: Encoding): string | Uint8Array {
    const text = super.__string(offset, encoding);
    this.#spend(text.length);
    return text;
  }
}

/** Returns no fields for a malformed schema, since the rows can be read without it. */
export function readArrowFields(base64: string): Field[] {
  try {
    const bytes = Buffer.from(base64, 'base64');
    const buffer = new MeteredBuffer(bytes.subarray(bytes.readUInt32LE() === CONTINUATION ? 8 : 4));
    return Schema.decode(StoredMessage.getRootAsMessage(buffer).header(new StoredSchema())).fields;
  } catch (error) {
    if (isOutOfMemory(error)) throw error;
    return [];
  }
}

/** Returns an IPC message in base64. */
export function encodeSchema(schema: Schema): string {
  const message = Message.encode(Message.from(schema));
  const bytes = Buffer.alloc(8 + Math.ceil(message.length / 8) * 8);
  bytes.writeUInt32LE(CONTINUATION);
  bytes.writeUInt32LE(bytes.length - 8, 4);
  bytes.set(message, 8);
  return bytes.toString('base64');
}
