// Times whole runs whose output is discarded, or that run side by side, which the command's own harness does not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BenchFailure } from '../dist/src/commands/bench/result.js';
import { estimate } from '../dist/src/commands/bench/statistics.js';
import { commandFlags } from '../dist/src/commands/bench/workload.js';
import { FD3_FILE, timeProcess } from '../dist/src/commands/solver/child.js';
import { withScratch } from '../dist/src/commands/solver/scratch.js';
import { COMMAND_URL } from '../dist/src/paths.js';

/**
 * One run, with its output discarded unless `output` names a file. `program` is another build's command.
 * Resolves to its seconds, and to what it wrote on descriptor 3.
 */
export function timeRun({ input, flags, program = fileURLToPath(COMMAND_URL), nodeFlags = [] }, signal) {
  return withScratch(async (folder) => {
    const { output, labels, ...rest } = flags;
    const toFile = output === 'stdout' ? [] : [`--output=${output ? join(folder, output) : '/dev/null'}`];
    const command = [
      process.execPath,
      ...nodeFlags,
      program,
      'run',
      '--quiet',
      ...toFile,
      ...commandFlags({ ...rest, labels: labels && join(folder, labels) }),
      '--',
      input,
    ];
    const { seconds, failure, complaint } = await timeProcess({ command }, folder, signal);
    if (failure) throw new BenchFailure(`a run on ${input} ${failure}: ${complaint}`);
    return { seconds, side: readFileSync(join(folder, FD3_FILE), 'utf8') };
  });
}

/** Samples each function in turn, after a warm-up, and resolves to an estimate for each. */
export async function inTurn(name, takers, { samples, onStatus }) {
  const series = takers.map((take) => ({ take, values: [] }));
  for (let round = 0; round <= samples; round++) {
    onStatus(`Sample ${round} of ${name}`);
    for (const { take, values } of round % 2 ? series.toReversed() : series) values.push(await take());
  }
  return series.map(({ values }) => estimate(values.slice(1)));
}
