import { UsageError } from '../errors.js';
import { OUTPUT_FORMATS } from '../formats/index.js';
import { run } from '../run/run.js';
import { isIn } from '../schema/names.js';
import type { Command } from './command.js';
import { RUN_FLAGS, type RunFlags } from './run-flags.js';
import { clearStatusLine, progressPrinter, say, summaryLine, warn } from './terminal.js';

function isTerminal(path: string | undefined): boolean {
  if (path === '-' || path === '/dev/stdout') return process.stdout.isTTY;
  return path === '/dev/tty' || (path === '/dev/stderr' && process.stderr.isTTY);
}

export const runCommand: Command<RunFlags> = {
  name: 'run',
  operands: '[INPUT...]',
  describe: 'Label or search the boards and games in files, folders or a pipe',
  flags: RUN_FLAGS,
  examples: [
    ['run puzzles.csv.zst -o out.csv', 'Label each position'],
    ['run a.pgn --where checkers -o b.pgn', 'Find the games that have a check'],
    ['run boards.txt --to judge', 'Answer as the contest does'],
    ['run in/ -o out/ --resume', 'Do what is new in a folder'],
  ],
  async handle({ operands, output = '-', ...flags }, signal) {
    const refusal = isIn(OUTPUT_FORMATS, flags.to) && OUTPUT_FORMATS[flags.to].refusals?.ifTerminal;
    if (refusal && isTerminal(output)) throw new UsageError(refusal);
    if (!operands.length && !flags.quiet && process.stdin.isTTY)
      say('Reading boards from the keyboard; end with Ctrl-D, or see attackmap run --help.');
    // Data on the terminal would run into the progress line.
    const showsProgress =
      !flags.quiet && process.stderr.isTTY && ![output, flags.rejects, flags.summary, flags.report].some(isTerminal);
    const summary = await run({
      ...flags,
      inputs: operands.length ? operands : undefined,
      output,
      signal,
      onWarning: warn,
      onProgress: showsProgress ? progressPrinter() : undefined,
    });
    clearStatusLine();
    if (!flags.quiet) say(summaryLine(summary));
    return 0;
  },
};
