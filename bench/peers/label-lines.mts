// What the peers share: FENs or games in and CSV rows out, both in large blocks.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const FEN_HEADER = 'board,safe,status,white_attacks,black_attacks\n';
export const GAME_HEADER = 'index,ply,board,move,Result,safe,status,white_attacks,black_attacks\n';
const BLOCK_BYTES = 1 << 16;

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

/** Returns a function that takes each block of text in turn, and no block at the end, and emits each record. */
export type StartParser<Item> = (emit: (record: Item) => void) => (block?: string) => void;

export function splitAt(separator: string | RegExp): StartParser<string> {
  let partial = '';
  return (emit) => (block) => {
    const records = (partial + (block ?? '')).split(separator);
    partial = block === undefined ? '' : (records.pop() as string);
    for (const record of records) emit(record);
  };
}

/** Labels the file named on the command line. `label` gives the rows of a record, whose index counts from 1. */
export async function labelFile<Item>(
  header: string,
  startParser: StartParser<Item>,
  label: (record: Item, index: number) => string,
): Promise<void> {
  let rows = header;
  let index = 0;
  const parse = startParser((record) => {
    rows += label(record, ++index);
  });
  async function* toCsv(blocks: AsyncIterable<string>): AsyncIterable<string> {
    for await (const block of blocks) {
      parse(block);
      yield rows;
      rows = '';
    }
    parse();
    yield rows;
  }
  const input = createReadStream(process.argv[2] as string, { encoding: 'utf8', highWaterMark: BLOCK_BYTES });
  await pipeline(input, toCsv, process.stdout);
}

/** `cellsOf` turns a FEN into the cells that follow `board`. */
export function labelLines(cellsOf: (fen: string) => string): Promise<void> {
  return labelFile(FEN_HEADER, splitAt('\n'), (fen) => fen && `${fen},${cellsOf(fen)}\n`);
}
