// The footer's `ARROW:schema` entry, which holds the types that Parquet has no word for. It is slow to load.

import { Message as StoredMessage } from 'apache-arrow/fb/message';
import { Schema as StoredSchema } from 'apache-arrow/fb/schema';
import { type Field, Schema } from 'apache-arrow/schema';
import { ByteBuffer, type Encoding } from 'flatbuffers';
import { isOutOfMemory } from '../errors.js';

/** A message starts with this and its length, or in old files with its length alone. */
export const CONTINUATION = 0xffffffff;
const MAX_WORK_PER_BYTE = 16;

/** Offsets can be shared, or lead in circles, so that a few bytes would stand for no end of fields. */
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

/** None if it makes no sense: the rows can be read without it. */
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
