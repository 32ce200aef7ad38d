// Decodes PGN from an encoding that detection guessed. The guess rests on the first games, and later ones may differ.

import { decodeAs } from '../codecs/decode.js';
import { fromLatin1, toLatin1 } from '../engine/utf8.js';
import { readBody } from '../io/body.js';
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
async function* keepClosingBraces(blocks: AsyncIterable<Uint8Array>, encoding: string): AsyncIterable<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  const keepBrace = (comment: string): string =>
    decoder.decode(toLatin1(comment)).endsWith('}') ? comment : `${comment.slice(0, -1)} }`;
  let held = '';
  for await (const block of blocks) {
    const text = held + fromLatin1(block);
    const last = text.lastIndexOf('{');
    const end = last < 0 || text.length - last > MAX_HELD_BYTES ? text.length : last;
    held = text.slice(end);
    yield toLatin1(text.slice(0, end).replace(DOUBTFUL_COMMENT, keepBrace));
  }
  yield toLatin1(held.replace(DOUBTFUL_COMMENT, keepBrace));
}

/** Reads `source` from its start, as UTF-8. Closing the result closes `source`, and calls `onClose`. */
export function decodeGuessed(source: Source, encoding: string, onClose: () => void): Source {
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
  const stop = (): void => {
    source.close();
    onClose();
  };
  return new StreamSource({
    blocks: decodeAs(keepClosingBraces(blocks(), encoding), encoding),
    storedBytes: () => source.storedBytesAt(read),
    stop,
  });
}
