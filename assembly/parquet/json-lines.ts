// Joins cells of Parquet input into JSON Lines, which the core then reads.

import { NULL_LENGTH } from '../abi';
import { BACKSLASH, bitsOf, CLOSE_BRACE, copyBytes, LF, matches, writeByte, QUOTE, SPACE } from '../core/bytes';
import { Cell, CELL_BYTES } from './values';

/** One field of each line. src/input/parquet/json-lines.ts writes this layout. */
@unmanaged
@final
class Member {
  /** A `Cell` for each row, whose start is relative to `base`. */
  cells: usize;
  base: usize;
  /** 1 for text that needs quotes and no escapes, and 0 for JSON. */
  quotes: usize;
  /** The text before the value, such as `,"3":`. */
  prefix: usize;
  prefixEnd: usize;
}

const NULL_WORD: u32 = 0x6c6c_756e;

/** Whether any cell has a quote, a backslash or a control byte. */
export function needsEscapes(cells: usize, count: u32, base: usize): bool {
  for (const cellsEnd = cells + count * CELL_BYTES; cells < cellsEnd; cells += CELL_BYTES) {
    const start = base + changetype<Cell>(cells).start;
    for (let done = 0, length = changetype<Cell>(cells).length; done < length; done += 64) {
      const at = start + done;
      const found =
        escapeMask(at) | (escapeMask(at + 16) << 16) | (escapeMask(at + 32) << 32) | (escapeMask(at + 48) << 48);
      if (<i32>ctz(found) < min(length - done, 64)) return true;
    }
  }
  return false;
}


@inline
function escapeMask(at: usize): u64 {
  const bytes = v128.load(at);
  const isControl = i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE));
  return bitsOf(v128.or(isControl, v128.or(matches(bytes, QUOTE), matches(bytes, BACKSLASH))));
}

/** Returns the end of the lines. */
export function writeLines(out: usize, members: usize, memberCount: u32, count: u32): usize {
  const membersEnd = members + memberCount * offsetof<Member>();
  for (let row: usize = 0; row < count * CELL_BYTES; row += CELL_BYTES) {
    for (let at = members; at < membersEnd; at += offsetof<Member>()) {
      const member = changetype<Member>(at);
      const cell = changetype<Cell>(member.cells + row);
      out = copyBytes(out, member.prefix, member.prefixEnd);
      if (cell.length == NULL_LENGTH) {
        store<u32>(out, NULL_WORD);
        out += 4;
        continue;
      }
      const start = member.base + cell.start;
      writeByte(out, QUOTE);
      out = copyBytes(out + member.quotes, start, start + cell.length);
      writeByte(out, QUOTE);
      out += member.quotes;
    }
    out = writeByte(writeByte(out, CLOSE_BRACE), LF);
  }
  return out;
}
