// Decompresses snappy's raw format from untrusted bytes.

import { byteAt, copyBytes, writeByte } from '../core/bytes';
import { MAX_SHORT_LITERAL } from './snappy-compress';

const LITERAL: u32 = 0;
const COPY_1_BYTE_OFFSET: u32 = 1;
const COPY_4_BYTE_OFFSET: u32 = 3;
/** An element up to this long is moved by two vector stores, which may run into the buffer's padding. */
const FAST_COPY_BYTES: u32 = 32;

/** A decoded tag byte. A copy's offset is `offsetHigh` plus the next four bytes under `offsetMask`. */
@unmanaged
@final
class Tag {
  length: u32;
  /** The same as `length`, but above any offset if the element cannot take the fast path. */
  fastLength: u32;
  offsetMask: u32;
  offsetHigh: u32;
}

const TAGS = memory.data(256 * offsetof<Tag>(), 16);


@inline
function tagFor(byte: u32): Tag {
  return changetype<Tag>(TAGS + byte * offsetof<Tag>());
}

for (let byte: u32 = 0; byte < 256; byte++) {
  const tag = tagFor(byte);
  const kind = byte & 3;
  tag.length = kind == COPY_1_BYTE_OFFSET ? ((byte >> 2) & 7) + 4 : (byte >> 2) + 1;
  tag.fastLength = kind == COPY_4_BYTE_OFFSET || tag.length > FAST_COPY_BYTES ? u32.MAX_VALUE : tag.length;
  tag.offsetMask = kind == COPY_4_BYTE_OFFSET ? u32.MAX_VALUE : (1 << (8 * kind)) - 1;
  // A literal gets a dummy offset, so that it passes the fast path's test for overlap.
  tag.offsetHigh = kind == COPY_1_BYTE_OFFSET ? (byte >> 5) << 8 : kind == LITERAL ? FAST_COPY_BYTES : 0;
}

/**
 * Decodes elements from `at` to `out` until either reaches its stop. The stops lie within `end` and `outEnd`, which
 * padding must follow; copies may reach back to `first`. Returns the final `at` and `out` as the low and high 32 bits,
 * or -1 if an element is out of bounds.
 */
export function snappyUncompress(
  at: usize,
  stopAt: usize,
  end: usize,
  first: usize,
  out: usize,
  stopOut: usize,
  outEnd: usize,
): i64 {
  while (at < stopAt && out < stopOut) {
    const byte = byteAt(at);
    const kind = byte & 3;
    const tag = tagFor(byte);
    const offset = (load<u32>(at, 1) & tag.offsetMask) | tag.offsetHigh;
    // Literals and copies alternate unpredictably, so the common cases of both share one branchless path.
    if (tag.fastLength <= offset && offset <= out - first) {
      const from = select<usize>(out - offset, at + 1, kind);
      const second = v128.load(from, 16);
      v128.store(out, v128.load(from));
      v128.store(out, second, 16);
      at += select<u32>(kind, (byte >> 2) + 1, kind) + 1;
      out += tag.length;
      continue;
    }
    if (kind == LITERAL) {
      const lengthBytes = tag.length > MAX_SHORT_LITERAL ? tag.length - MAX_SHORT_LITERAL : 0;
      const length: u64 = lengthBytes ? (load<u64>(at, 1) & (((<u64>1) << (8 * lengthBytes)) - 1)) + 1 : tag.length;
      at += 1 + lengthBytes;
      if (length + at > end || length + out > outEnd) return -1;
      memory.copy(out, at, <usize>length);
      at += <usize>length;
      out += <usize>length;
    } else {
      if (!offset || offset > out - first) return -1;
      at += kind == COPY_4_BYTE_OFFSET ? 5 : kind + 1;
      const copyEnd = out + tag.length;
      if (offset >= 32) copyBytes(out, out - offset, copyEnd - offset);
      else if (offset >= 8) for (; out < copyEnd; out += 8) store<u64>(out, load<u64>(out - offset));
      else while (out < copyEnd) out = writeByte(out, byteAt(out - offset));
      out = copyEnd;
    }
  }
  return at > end || out > outEnd ? -1 : (<i64>at) | ((<i64>out) << 32);
}
