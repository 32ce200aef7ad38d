import type { CheckOptions } from '../commands/check/check.js';
import { type Command, numberFlag, textFlag } from './command.js';
import { TERMINAL } from './terminal.js';

export const checkCommand: Command<CheckOptions> = {
  name: 'check',
  operands: 'COMMAND [INPUT]',
  describe: 'Find a small case on which your contest solution fails',
  flags: {
    problem: textFlag('chesscover or uva1589', { demandOption: true }),
    count: numberFlag('How many cases to generate, without an INPUT; default: 20000'),
    seed: numberFlag('The same seed gives the same cases; default: 1'),
    timeout: numberFlag('Seconds for one run of the solver; default: 2'),
    save: textFlag("Write the failing input to this file, in the contest's format"),
  },
  examples: [
    ['check ./solver --problem uva1589 --save failing.in', 'It reads standard input'],
    ["check 'python3 cover.py {}' --problem chesscover", 'It takes a file'],
    ['check ./solver cases.in --problem uva1589', 'On your own cases'],
  ],
  async handle({ operands, ...options }, signal) {
    const { check } = await import('../commands/check/check.js');
    return check(operands, options, TERMINAL, signal);
  },
};
