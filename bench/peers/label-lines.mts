// What the peers share: a FEN a line in, a CSV row a line out, both in large blocks.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const HEADER = 'board,safe,status,white_attacks,black_attacks\n';
const BLOCK_BYTES = 1 << 16;

const BYTE_HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** One 32-bit word of a mask. From a table, so that the library is not charged for a slow `toString(16)`. */
export function hex(word) {
  return BYTE_HEX[word >>> 24] + BYTE_HEX[(word >>> 16) & 255] + BYTE_HEX[(word >>> 8) & 255] + BYTE_HEX[word & 255];
}

/** The status of a position that passed its library's validation. Both libraries name these methods alike. */
export function statusOf(position) {
  const context = position.ctx();
  const inCheck = context.checkers.nonEmpty();
  if (position.hasDests(context)) return inCheck ? 'check' : 'none';
  return inCheck ? 'checkmate' : 'stalemate';
}

function labelBlock(lines, label) {
  let rows = '';
  for (const line of lines) {
    const fen = line.trim();
    if (fen !== '') rows += `${fen},${label(fen)}\n`;
  }
  return rows;
}

/** Labels the file named on the command line. `label` turns a FEN into the cells that follow `board`. */
export async function labelLines(label) {
  const file = process.argv[2];
  if (!file) {
    console.error('usage: node PEER FILE');
    process.exit(2);
  }

  async function* toCsv(blocks) {
    yield HEADER;
    let partial = '';
    for await (const block of blocks) {
      const lines = (partial + block).split('\n');
      partial = lines.pop();
      yield labelBlock(lines, label);
    }
    yield labelBlock([partial], label);
  }
  await pipeline(createReadStream(file, { encoding: 'utf8', highWaterMark: BLOCK_BYTES }), toCsv, process.stdout);
}
