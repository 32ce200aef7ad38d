import type { BenchOptions } from '../bench/bench.js';
import { type Command, numberFlag, textFlag } from './command.js';
import { INPUT_FLAGS } from './run-flags.js';
import { clearProgress, say, showStatusLine } from './terminal.js';

function print(text: string): void {
  clearProgress();
  process.stdout.write(`${text}\n`);
}

export const benchCommand: Command<Omit<BenchOptions, 'inputs'>> = {
  name: 'bench',
  operands: '[INPUT...]',
  describe: 'Measure throughput, on your inputs or on generated ones',
  flags: {
    ...INPUT_FLAGS,
    json: textFlag('Write the samples, machine and versions to this file'),
    svg: textFlag('Write a chart to this file'),
    compare: textFlag('Fail if results or speed fall short of this earlier --json file'),
    'max-slowdown': numberFlag('With --compare: the slowdown to allow, in per cent; default: 10'),
    against: textFlag('Time and check your solver; {} is the file, else it is on standard input'),
    count: numberFlag('Boards in each generated input; default: 1.2e6'),
    samples: numberFlag('Samples of each timing; default: 5 to 15, as time allows'),
    threads: textFlag('Thread counts, such as 1,4; default: 1, 2, 4 and so on up to the cores'),
  },
  examples: [
    ['bench --json base.json', 'Measure this machine'],
    ['bench --compare base.json --max-slowdown 5', 'Fail if it has become slower'],
    ["bench cases.in --against './solver {}'", 'Race and check your own solver'],
  ],
  async handle({ operands, ...flags }, signal) {
    const { bench } = await import('../bench/bench.js');
    return bench({ ...flags, inputs: operands }, { print, say, onStatus: showStatusLine }, signal);
  },
};
