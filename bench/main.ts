// `npm run bench`: the harness of `attackmap bench`, with the workloads, rivals and targets of the repository.
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { clearProgress, say, showStatusLine } from '../dist/src/cli/terminal.js';
import { describeEnvironment } from '../dist/src/commands/bench/format.js';
import { measure } from '../dist/src/commands/bench/measure.js';
import { createReporter } from '../dist/src/commands/bench/reporter.js';
import { createResult, timingOf } from '../dist/src/commands/bench/result.js';
import { renderWorkload } from '../dist/src/commands/bench/table.js';
import { AbortError, UsageError } from '../dist/src/errors.js';
import { oneOf, wholeNumber } from '../dist/src/options/types.js';
import { Datasets } from './datasets.mjs';
import { GROUPS } from './groups.mjs';
import { rivalVersions } from './rivals.mjs';
import { renderTargets } from './targets.mjs';

const USAGE = `npm run bench -- [flags]
  --only a,b     groups, of ${Object.keys(GROUPS).join(', ')}; default: all
  --count N      boards in each headline input, which scales the others too; default: 2e7
  --samples N    default: 3
  --data DIR     where the inputs are kept; default: attackmap-data in the temporary folder
  --released F   another build's dist/bin/attackmap.js, for the group jobs
  --json F, --svg F, --compare F, --max-slowdown P    as for attackmap bench`;

const interruption = new AbortController();
const { signal } = interruption;

function print(text) {
  clearProgress();
  console.log(text);
}

const terminal = { print, say, onStatus: showStatusLine };

function readOptions() {
  const names = ['only', 'count', 'samples', 'data', 'released', 'json', 'svg', 'compare', 'max-slowdown'];
  const flags = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({ options: { ...flags, help: { type: 'boolean', short: 'h' } } });
  const groups = Object.keys(GROUPS);
  return {
    ...values,
    groups: [...new Set(values.only?.split(',') ?? groups)].map((name) => oneOf('--only', groups, name)),
    count: wholeNumber('--count', Number(values.count ?? 2e7), 1),
    samples: wholeNumber('--samples', Number(values.samples ?? 3), 1),
    maxSlowdown: values['max-slowdown'] && Number(values['max-slowdown']),
    data: resolve(values.data ?? join(tmpdir(), 'attackmap-data')),
  };
}

/** A group that fails does not cost the others their results. */
async function runGroups({ groups, count, data, released, samples: usualSamples }) {
  const outcome = { workloads: [], targets: [], isWhole: true };
  const measureAndPrint = async (workloads, { leastSamples = 0, samples = usualSamples } = {}) => {
    const results = await measure(workloads, { ...terminal, signal, samples: Math.max(samples, leastSamples) });
    for (const result of results) print(`\n${renderWorkload(result)}`);
    outcome.workloads.push(...results);
    return results;
  };
  const context = {
    count,
    samples: usualSamples,
    program: released && resolve(released),
    onStatus: showStatusLine,
    datasets: new Datasets(data, { ...terminal, signal }),
    measure: measureAndPrint,
    signal,
    say,
  };
  for (const name of groups) {
    try {
      outcome.targets.push(...(await GROUPS[name](context)));
    } catch (error) {
      signal.throwIfAborted();
      say(`The group ${name} failed: ${error.message}`);
      outcome.isWhole = false;
    }
  }
  return outcome;
}

/** Leaves out what is measured only for the sake of a ratio. */
function chartedPart(result) {
  const full = result.workloads.filter((workload) => timingOf(workload, 'core'));
  const workloads = (full.length ? full : result.workloads).map((workload) => ({
    ...workload,
    timings: workload.timings.filter(({ digest, kind }) => digest || kind !== 'rival'),
  }));
  return { ...result, workloads };
}

async function main() {
  const options = readOptions();
  if (options.help) return print(USAGE);
  const conclude = await createReporter(options, terminal, signal);
  print(describeEnvironment(createResult([])));
  const { workloads, targets, isWhole } = await runGroups(options);
  const result = { ...createResult(workloads), targets };
  Object.assign(result.versions, rivalVersions);
  print(`\n${renderTargets(targets)}`);
  if (!(await conclude(result, chartedPart(result))) || !isWhole) process.exitCode = 1;
}

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort(new AbortError(name)));

await main().catch((error) => {
  const isUsage = error instanceof UsageError || error.code?.startsWith('ERR_PARSE_ARGS');
  say(isUsage ? `${error.message}\n\n${USAGE}` : error.message);
  process.exitCode = signal.aborted ? 128 + constants.signals[signal.reason.cause] : isUsage ? 2 : 3;
});
