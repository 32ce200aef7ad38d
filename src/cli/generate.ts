import type { GenerateOptions } from '../commands/generate.js';
import { ALL_RULES } from '../rules/index.js';
import { type Command, numberFlag, textFlag } from './command.js';

export const generateCommand: Command<GenerateOptions & { output?: string }> = {
  name: 'generate',
  describe: 'Write a repeatable dataset of random boards or games',
  flags: {
    rules: textFlag(ALL_RULES.join(', '), { demandOption: true }),
    count: numberFlag('How many boards, or games', { demandOption: true }),
    seed: numberFlag('The same seed gives the same boards; default: 1'),
    size: textFlag('For chesscover: WIDTHxHEIGHT; default: 10x10'),
    to: textFlag('grid for chesscover; fen or pgn for chess; fen, uva or pgn for xiangqi'),
    output: textFlag('A file, compressed if it ends in .gz or .zst; default: standard output', { alias: 'o' }),
  },
  examples: [
    ['generate --rules chesscover --count 1000 --size 8x8', 'ChessCover boards'],
    ['generate --rules xiangqi --to uva --count 1000', 'UVa 1589 cases'],
    ['generate --rules chess --count 1e6 -o games.fen', 'Positions from random play'],
    ['generate --rules chess --to pgn --count 1000', 'Whole games, with tags and clocks'],
  ],
  async handle(options, signal) {
    const { generate } = await import('../commands/generate.js');
    await generate(options, options.output ?? '-', signal);
    return 0;
  },
};
