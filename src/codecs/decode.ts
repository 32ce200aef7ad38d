// Undoes compression and UTF-16, each of which is told by its first bytes.

import { decompress } from '#platform';
import { toUtf8 } from '../engine/utf8.js';
import { InputError } from '../errors.js';
import { COMPRESSIONS } from '../schema/formats.js';
import { isIn } from '../schema/names.js';

/** A block may be overwritten once the next is asked for. */
type Blocks = AsyncIterable<Uint8Array>;
type Encoding = 'gzip' | 'zstd' | 'utf-16le' | 'utf-16be';

export const MAGIC_BYTES = 8;
const MAX_LAYERS = 4;

export function hasUtf8Mark([a, b, c]: Uint8Array): boolean {
  return a === 0xef && b === 0xbb && c === 0xbf;
}

export function encodingOf(head: Uint8Array): Encoding | null {
  const [a, b, c, d] = head;
  if (a === 0x1f && b === 0x8b) return 'gzip';
  const isSkippableFrame = a !== undefined && a >> 4 === 5 && b === 0x2a && c === 0x4d && d === 0x18;
  if (isSkippableFrame || (a === 0x28 && b === 0xb5 && c === 0x2f && d === 0xfd)) return 'zstd';
  if (a === 0xff && b === 0xfe) return c === 0 && d === 0 ? null : 'utf-16le';
  if (a === 0xfe && b === 0xff) return 'utf-16be';
  if (a !== 0 && b !== 0) return null;
  // Without a byte order mark, every other byte of ASCII is zero.
  const pattern = Array.from(head.subarray(0, MAGIC_BYTES), (byte) => (byte ? 1 : 0)).join('');
  if (/^(?:10){3,}$/.test(pattern)) return 'utf-16le';
  return /^(?:01){3,}$/.test(pattern) ? 'utf-16be' : null;
}

/** Decoders are cached, since making one takes longer than decoding a game. */
const decoders = new Map<string, TextDecoder>();

/** Unless the bytes are whole, a character that their end cuts short is dropped. */
export function decodeText(bytes: Uint8Array, encoding: string, isWhole = true): string {
  const decoder = decoders.get(encoding) ?? new TextDecoder(encoding);
  decoders.set(encoding, decoder);
  // Without `stream`, some versions of Node read windows-1252 as ISO 8859-1.
  const [text, rest] = [decoder.decode(bytes, { stream: true }), decoder.decode()];
  return isWhole ? text + rest : text;
}

async function* transcode(blocks: Blocks, encoding: string): Blocks {
  const decoder = new TextDecoder(encoding);
  for await (const block of blocks) yield toUtf8(decoder.decode(block, { stream: true }));
  yield toUtf8(decoder.decode());
}

async function peek(blocks: Blocks): Promise<[head: Uint8Array, all: Blocks]> {
  const iterator = blocks[Symbol.asyncIterator]();
  const first: Uint8Array[] = [];
  for (let length = 0; length < MAGIC_BYTES; ) {
    const { done, value } = await iterator.next();
    if (done) break;
    first.push(value.length < MAGIC_BYTES ? Uint8Array.from(value) : value);
    length += value.length;
  }
  async function* all(): Blocks {
    try {
      yield* first.splice(0);
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  const head = first.flatMap((block) => [...block.subarray(0, MAGIC_BYTES)]);
  return [Uint8Array.from(head.slice(0, MAGIC_BYTES)), all()];
}

/** Decodes text from a given encoding, unless that is UTF-8 already. */
export function decodeAs(blocks: Blocks, encoding: string | undefined): Blocks {
  return encoding && encoding !== 'utf-8' ? transcode(blocks, encoding) : blocks;
}

/**
 * Yields the input's text, as UTF-8 if its encoding is given or can be told. A byte order mark overrules the given
 * encoding.
 */
export async function* decode(name: string, blocks: Blocks, givenEncoding?: string, layers = 0): Blocks {
  const [head, all] = await peek(blocks);
  const encoding = encodingOf(head);
  if (layers > MAX_LAYERS) throw new InputError('corrupt-archive', 'archives are nested too deep', { file: name });
  if (isIn(COMPRESSIONS, encoding)) yield* decode(name, decompress(encoding, name, all), givenEncoding, layers + 1);
  else yield* decodeAs(all, encoding ?? (hasUtf8Mark(head) ? undefined : givenEncoding));
}
