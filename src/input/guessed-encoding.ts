// Decodes PGN from an encoding that detection guessed. The guess rests on the first games, and later ones may differ.

import { decodeAs, decodeText } from '../codecs/decode.js';
import { fromLatin1, toLatin1 } from '../engine/utf8.js';
import { readBody } from '../io/body.js';
import { decodedSource } from './decoded-source.js';
import { FIRST_SAMPLE_BYTES } from './detect/sample.js';
import type { Source } from './sources.js';
import { StreamSource } from './stream-source.js';
import { STREAM_BLOCK_BYTES } from './streams.js';

/** A comment is looked at together with the text up to the next, unless that is longer than this. */
const MAX_HELD_BYTES = 1 << 20;

/** A comment whose brace follows a byte above ASCII, and is the last before the next comment. */
const DOUBTFUL_COMMENT = /\{[^{}]*[\x80-\xff]\}(?![^{}]*\})/g;

/**
 * In GBK and Big5, a brace can be a character's second byte. Where the comment would then never close, and would take
 * the moves after it, this puts a space before the brace.
 */
function keepClosingBraces(text: string, encoding: string): Uint8Array {
  const keepBrace = (comment: string): string =>
    decodeText(toLatin1(comment), encoding).endsWith('}') ? comment : `${comment.slice(0, -1)} }`;
  return toLatin1(text.replace(DOUBTFUL_COMMENT, keepBrace));
}

async function* withClosingBraces(blocks: AsyncIterable<Uint8Array>, encoding: string): AsyncIterable<Uint8Array> {
  let held = '';
  for await (const block of blocks) {
    const text = held + fromLatin1(block);
    const last = text.lastIndexOf('{');
    const end = last < 0 || text.length - last > MAX_HELD_BYTES ? text.length : last;
    held = text.slice(end);
    yield keepClosingBraces(text.slice(0, end), encoding);
  }
  yield keepClosingBraces(held, encoding);
}

/** Reads `source` from its start, as UTF-8. Closing the result closes `source`, and calls `onClose`. */
export async function decodeGuessed(source: Source, encoding: string, onClose: () => void): Promise<Source> {
  const stop = (): void => {
    source.close();
    onClose();
  };
  const length = await source.reach(FIRST_SAMPLE_BYTES + 1);
  if (length <= FIRST_SAMPLE_BYTES) {
    const bytes = keepClosingBraces(fromLatin1(readBody(source.body(0, length))), encoding);
    return { ...decodedSource(bytes, encoding, source.storedBytesAt(length)), close: stop };
  }
  let read = 0;
  async function* blocks(): AsyncIterable<Uint8Array> {
    for (;;) {
      const block = readBody(source.body(read, await source.reach(read + STREAM_BLOCK_BYTES)));
      if (!block.length) return;
      read += block.length;
      source.drop(read);
      yield block;
    }
  }
  return new StreamSource({
    blocks: decodeAs(withClosingBraces(blocks(), encoding), encoding),
    storedBytes: () => source.storedBytesAt(read),
    stop,
  });
}
