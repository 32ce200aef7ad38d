// `npm run bench`: the harness of `attackmap bench`, with the workloads, rivals and targets of the repository.
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { TERMINAL } from '../dist/src/cli/terminal.js';
import { describeEnvironment } from '../dist/src/commands/bench/format.js';
import { createReporter } from '../dist/src/commands/bench/reporter.js';
import { type BenchResult, createResult, timingOf } from '../dist/src/commands/bench/result.js';
import { AbortError, messageOf, UsageError } from '../dist/src/errors.js';
import { oneOf, wholeNumber } from '../dist/src/options/types.js';
import { isIn, namesIn } from '../dist/src/schema/names.js';
import { Datasets } from './datasets.js';
import { GROUPS } from './groups.js';
import { COMPARISONS } from './released.js';
import { rivalVersions } from './rivals.js';
import { Session } from './session.js';
import { renderTargets, type Target } from './targets.js';

const GROUP_NAMES = namesIn({ ...GROUPS, ...COMPARISONS });
const USAGE = `npm run bench -- [flags]
  --only a,b       groups, of ${GROUP_NAMES.join(', ')}; default: all
  --count N        boards in each headline input, which scales the others too; default: 2e7
  --samples N      default: 3
  --data DIR       where the inputs are kept; default: attackmap-data in the temporary folder
  --pgn F          a file of chess games, to repeat beside the generated ones in the groups search and speed-ups
  --released F     another build's dist/bin/attackmap.js, to compare with in ${namesIn(COMPARISONS).join(', ')}
  --only-released  measure nothing but that comparison
  --json F, --svg F, --compare F, --max-slowdown P    as for attackmap bench`;

const TEXT = { type: 'string' } as const;
const FLAGS = {
  ...{ only: TEXT, count: TEXT, samples: TEXT, data: TEXT, pgn: TEXT, released: TEXT },
  ...{ json: TEXT, svg: TEXT, compare: TEXT, 'max-slowdown': TEXT },
  'only-released': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

const interruption = new AbortController();
const { signal } = interruption;
const { print, say } = TERMINAL;

function readOptions() {
  const { values } = parseArgs({ options: FLAGS });
  if (values['only-released'] && !values.released) throw new UsageError('--only-released needs --released');
  const names = new Set(values.only?.split(',') ?? GROUP_NAMES);
  if (values.only && names.has('speed-ups') && !values.released) throw new UsageError('speed-ups needs --released');
  return {
    ...values,
    groups: [...names].flatMap((name) => oneOf('--only', GROUP_NAMES, name) ?? []),
    count: wholeNumber('--count', Number(values.count ?? 2e7), 1) as number,
    samples: wholeNumber('--samples', Number(values.samples ?? 3), 1) as number,
    maxSlowdown: values['max-slowdown'] ? Number(values['max-slowdown']) : undefined,
    data: resolve(values.data ?? join(tmpdir(), 'attackmap-data')),
  };
}

/** Leaves out what is measured only for the sake of a ratio. */
function chartedPart(result: BenchResult): BenchResult {
  const full = result.workloads.filter((workload) => timingOf(workload, 'core'));
  const workloads = (full.length ? full : result.workloads).map((workload) => ({
    ...workload,
    timings: workload.timings.filter(({ digest, kind }) => digest || kind !== 'rival'),
  }));
  return { ...result, workloads };
}

async function main(): Promise<void> {
  const options = readOptions();
  if (options.help) return print(USAGE);
  const report = await createReporter(options, TERMINAL, signal);
  print(describeEnvironment(createResult([])));
  const session = new Session(options.count, options.samples, new Datasets(options.data, signal), signal, options.pgn);
  const targets: Target[] = [];
  for (const group of options.groups) {
    try {
      if (!options['only-released'] && isIn(GROUPS, group)) targets.push(...(await GROUPS[group](session)));
      if (options.released && isIn(COMPARISONS, group))
        targets.push(...(await COMPARISONS[group](session, resolve(options.released))));
    } catch (error) {
      // A group that fails does not cost the others their results.
      signal.throwIfAborted();
      say(`The group ${group} failed: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
  const result = { ...createResult(session.results), targets };
  Object.assign(result.versions, rivalVersions);
  print(`\n${renderTargets(targets)}`);
  if (!(await report(result, chartedPart(result)))) process.exitCode = 1;
}

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort(new AbortError(name)));

await main().catch((error) => {
  const isUsage = error instanceof UsageError || error.code?.startsWith('ERR_PARSE_ARGS');
  say(isUsage ? `${error.message}\n\n${USAGE}` : error.message);
  if (signal.aborted) process.exitCode = 128 + constants.signals[signal.reason.cause as NodeJS.Signals];
  else process.exitCode = isUsage ? 2 : 3;
});
