// What the peers for games share: PGN in and CSV out, both in large blocks.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { BLOCK_BYTES } from './label-lines.mjs';

export const HEADER = 'index,ply,board,move,Result,safe,status,white_attacks,black_attacks\n';

/** Takes each block of text in turn, and is called without one at the end. */
export type Parser = (block?: string) => void;

/** Labels the file named on the command line. The parser calls `emit` with each game, and `label` gives its rows. */
export async function labelGames<Game>(
  header: string,
  startParser: (emit: (game: Game) => void) => Parser,
  label: (game: Game, index: number) => string,
): Promise<void> {
  let rows = header;
  let index = 0;
  const parse = startParser((game) => {
    rows += label(game, ++index);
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
