// What the peers share: a FEN a line in, a CSV row a line out, both in large blocks.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const HEADER = 'board,safe,status,white_attacks,black_attacks\n';
export const BLOCK_BYTES = 1 << 16;

const BYTE_HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const byteHex = (byte: number): string => BYTE_HEX[byte] as string;

/** Formats one 32-bit word of a mask from a table, so that the library is not charged for a slow `toString(16)`. */
export function hex(word: number): string {
  return byteHex(word >>> 24) + byteHex((word >>> 16) & 255) + byteHex((word >>> 8) & 255) + byteHex(word & 255);
}

/** The methods that the positions of both libraries have. */
interface Position {
  ctx(): { checkers: { nonEmpty(): boolean } };
  hasDests(context?: object): boolean;
}

/** The status of a position that passed its library's validation. */
export function statusOf(position: Position): string {
  const context = position.ctx();
  const inCheck = context.checkers.nonEmpty();
  if (position.hasDests(context)) return inCheck ? 'check' : 'none';
  return inCheck ? 'checkmate' : 'stalemate';
}

function labelBlock(lines: string[], label: (fen: string) => string): string {
  let rows = '';
  for (const line of lines) {
    const fen = line.trim();
    if (fen !== '') rows += `${fen},${label(fen)}\n`;
  }
  return rows;
}

/** Labels the file named on the command line. `label` turns a FEN into the cells that follow `board`. */
export async function labelLines(label: (fen: string) => string): Promise<void> {
  const file = process.argv[2];
  if (!file) {
    console.error('usage: node PEER FILE');
    process.exit(2);
  }

  async function* toCsv(blocks: AsyncIterable<string>): AsyncIterable<string> {
    yield HEADER;
    let partial = '';
    for await (const block of blocks) {
      const lines = (partial + block).split('\n');
      partial = lines.pop() as string;
      yield labelBlock(lines, label);
    }
    yield labelBlock([partial], label);
  }
  await pipeline(createReadStream(file, { encoding: 'utf8', highWaterMark: BLOCK_BYTES }), toCsv, process.stdout);
}
