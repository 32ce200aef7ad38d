import type { ShowOptions } from '../commands/show/show.js';
import { type Command, numberFlag, textFlag } from './command.js';
import { INPUT_FLAGS } from './run-flags.js';
import { warn } from './terminal.js';

export const showCommand: Command<ShowOptions> = {
  name: 'show',
  operands: 'BOARD|FILE',
  describe: 'Draw one board: its attacked and safe squares, and why it is mate',
  flags: {
    index: numberFlag('Which record of the file, from 1, bad records counted; default: 1'),
    ply: numberFlag('Of a game: the position after this many moves; default: the last'),
    where: textFlag('Show the first position that passes this test, as in run; repeats', { repeats: true }),
    limit: numberFlag('With --where and --html: how many matching records the page lists; default: 100'),
    svg: textFlag('Also draw it in this SVG file; - prints the SVG alone'),
    html: textFlag('Also write a page on which to explore the board, or step through its game; - prints it alone'),
    ...INPUT_FLAGS,
  },
  examples: [
    ['show "6rk/5Npp/8/8/8/8/8/6K1 b"', 'A chess or Xiangqi FEN'],
    ['show UUU/UPU/UUU', 'ChessCover rows'],
    ['show 2 1 4 G 10 5 R 6 4', 'A UVa 1589 case'],
    ['show puzzles.csv --index 12 --svg 12.svg', 'A record of a file'],
    ['show games.pgn --index 3 --ply 20', 'A position of a game'],
    ['show games.pgn --index 3 --html game.html', 'A page with the whole game'],
    ['show games.pgn --where status=checkmate --html mates.html', 'A page of the games that match'],
  ],
  async handle({ operands, ...options }, signal) {
    const { show } = await import('../commands/show/show.js');
    process.stdout.write(await show(operands, { ...options, onWarning: warn }, signal));
    return 0;
  },
};
