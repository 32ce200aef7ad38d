// What the peers for games share: PGN in and CSV out, both in large blocks.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

export const HEADER = 'index,ply,board,move,Result,safe,status,white_attacks,black_attacks\n';
const BLOCK_BYTES = 1 << 16;

/**
 * Labels the file named on the command line. `startParser(emit)` returns a function that takes each block of text, and
 * then nothing; it calls `emit` with each game. `label(game, index)` gives that game's rows.
 */
export async function labelGames(header, startParser, label) {
  let rows = header;
  let index = 0;
  const parse = startParser((game) => {
    rows += label(game, ++index);
  });
  async function* toCsv(blocks) {
    for await (const block of blocks) {
      parse(block);
      yield rows;
      rows = '';
    }
    parse();
    yield rows;
  }
  const input = createReadStream(process.argv[2], { encoding: 'utf8', highWaterMark: BLOCK_BYTES });
  await pipeline(input, toCsv, process.stdout);
}
