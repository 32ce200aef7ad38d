import { decodeText } from '../codecs/decode.js';
import { toUtf8 } from '../engine/utf8.js';
import { sliceParts } from '../io/body.js';
import type { Source } from './sources.js';

/** A small input, decoded at once. Like any other decoded input, it goes whole to one shard. */
export function decodedSource(bytes: Uint8Array, encoding: string, storedBytes: number): Source {
  const text = toUtf8(decodeText(bytes, encoding));
  const { length } = text;
  return {
    isSeekable: false,
    length,
    reach: (end) => Math.min(end, length),
    body: (start, end) => sliceParts([text], start, end),
    drop() {},
    storedBytesAt: (offset) => Math.round(storedBytes * (length ? offset / length : 1)),
    close() {},
  };
}
