import type { BenchOptions } from '../commands/bench/bench.js';
import { type Command, numberFlag, textFlag } from './command.js';
import { WORK_FLAGS } from './run-flags.js';
import { TERMINAL } from './terminal.js';

export const benchCommand: Command<Omit<BenchOptions, 'inputs'>> = {
  name: 'bench',
  operands: '[INPUT...]',
  describe: 'Measure throughput, on your inputs or on generated ones',
  flags: {
    ...WORK_FLAGS,
    output: { ...WORK_FLAGS.output, describe: 'A name that tells the format, such as out.csv.zst; no file is kept' },
    labels: { ...WORK_FLAGS.labels, describe: 'With npy: a name that tells the format of the labels' },
    report: { ...WORK_FLAGS.report, describe: 'Also make the HTML report, under this name; it is not kept' },
    'on-error': { ...WORK_FLAGS['on-error'], describe: 'As for run; default: skip' },
    json: textFlag('Write the samples, machine and versions to this file'),
    svg: textFlag('Write a chart to this file'),
    compare: textFlag('Fail if results or speed fall short of this earlier --json file'),
    'max-slowdown': numberFlag('With --compare: the slowdown to allow, in per cent; default: 10'),
    against: textFlag('Check and time your solver; {} is the file, else it is on standard input'),
    timeout: numberFlag('Seconds for one run of your solver; default: 60, and 1 for each kB'),
    count: numberFlag('Boards in each generated input; default: 1.2e6'),
    samples: numberFlag('Samples of each timing; default: 5 to 15, as time allows'),
    threads: textFlag('Thread counts, such as 1,4; default: 1, 2, 4 and so on up to the cores'),
  },
  examples: [
    ['bench --json base.json', 'Measure this machine'],
    ['bench --compare base.json', 'Fail if it is slower'],
    ['bench games.pgn --to parquet --plies 20-', 'Time your own job'],
    ["bench cases.in --against './solver {}'", 'Check and race your solver'],
  ],
  async handle({ operands, ...flags }, signal) {
    const { bench } = await import('../commands/bench/bench.js');
    return bench({ ...flags, inputs: operands }, TERMINAL, signal);
  },
};
