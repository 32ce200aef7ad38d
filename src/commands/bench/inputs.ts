// The workloads of `attackmap bench`: the user's inputs, or generated ones.

import { basename, join } from 'node:path';
import { UsageError } from '../../errors.js';
import type { OutputFormatName } from '../../formats/index.js';
import { discoverInputs } from '../../input/discover.js';
import type { InputFile } from '../../input/input-file.js';
import { flagOf } from '../../options/parse.js';
import { INPUT, optionsWith } from '../../options/table.js';
import { chooseFormat } from '../../plan/outputs.js';
import type { GenerateOptions } from '../generate.js';
import { spoolIfPipe } from '../solver/temp-files.js';
import type { Source, Workload, WorkloadFlags } from './workload.js';

export interface StandardWorkload extends Pick<Workload, 'name' | 'flags'> {
  boards: Pick<GenerateOptions, 'rules' | 'to'>;
}

export const STANDARD_WORKLOADS: StandardWorkload[] = [
  { name: 'ChessCover 10×10 to judge', boards: { rules: 'chesscover', to: 'grid' }, flags: { to: 'judge' } },
  { name: 'UVa 1589 to judge', boards: { rules: 'xiangqi', to: 'uva' }, flags: { to: 'judge' } },
  { name: 'Chess FEN to CSV', boards: { rules: 'chess', to: 'fen' }, flags: { to: 'csv' } },
  { name: 'Xiangqi FEN to CSV', boards: { rules: 'xiangqi', to: 'fen' }, flags: { to: 'csv' } },
];

/** The options that describe the inputs, or choose among them. */
const INPUT_OPTIONS: string[] = optionsWith({ group: INPUT.group });

const definedOptions = (flags: WorkloadFlags): string[] =>
  Object.entries(flags).flatMap(([option, value]) => (value === undefined ? [] : [option]));

/** The options that say what to write. */
export function outputOptions(flags: WorkloadFlags): string[] {
  return definedOptions(flags).filter((option) => !INPUT_OPTIONS.includes(option));
}

/** The user's flags as a timed run takes them: with a format, and with only the names of its files. */
export function asWorkloadFlags(flags: WorkloadFlags): WorkloadFlags {
  if (/[/\\]$/.test(flags.output ?? ''))
    throw new UsageError(
      'bench writes to a temporary folder; give -o only a name that tells the format, such as out.csv.zst',
    );
  const given = flags.output === '-' ? undefined : flags.output;
  const [output, labels, report] = [
    given ?? (flags.to === 'npy' ? 'out.npy' : undefined),
    flags.labels,
    flags.report,
  ].map((path) => path && basename(path));
  const to = flags.to ?? (chooseFormat({ kind: 'file', path: output ?? '' }, undefined).name as OutputFormatName);
  return { ...flags, to, output, labels, report };
}

/** `--rules` and `--from` select among the standard workloads, and any output option replaces their formats. */
export function selectStandardWorkloads({ rules, from, ...others }: WorkloadFlags): StandardWorkload[] {
  const misplaced = definedOptions(others).find((option) => INPUT_OPTIONS.includes(option));
  if (misplaced) throw new UsageError(`--${flagOf(misplaced)} needs an INPUT`);
  const chosen = STANDARD_WORKLOADS.filter(
    ({ boards }) => boards.rules === (rules ?? boards.rules) && boards.to === (from ?? boards.to),
  );
  const flags = asWorkloadFlags(others);
  const withUserFlags = ({ name, boards }: StandardWorkload): StandardWorkload => ({
    name: name.replace(/\w+$/, flags.to === 'csv' ? 'CSV' : String(flags.to)),
    boards,
    flags,
  });
  if (chosen.length) return outputOptions(others).length ? chosen.map(withUserFlags) : chosen;
  const choices = STANDARD_WORKLOADS.map(({ boards }) => `--rules ${boards.rules} --from ${boards.to}`);
  throw new UsageError(`no generated input is of that kind; name an INPUT, or give one of ${choices.join(', ')}`);
}

function pathForSolver({ path, entry }: InputFile): string {
  if (entry) throw new UsageError(`${path}: a solver cannot be given an entry of a ZIP file; unpack it first`);
  return path;
}

/** A source for each operand, or with `fileByFile` for each file that the operands name. */
export async function sourcesOfOperands(
  operands: string[],
  given: WorkloadFlags,
  { fileByFile, folder, signal }: { fileByFile: boolean; folder: string; signal: AbortSignal },
): Promise<Source[]> {
  const flags = { ...asWorkloadFlags(given), onError: given.onError ?? 'skip' };
  const names = fileByFile ? (await filesOf(operands, flags)).map(pathForSolver) : operands;
  const sources: Source[] = [];
  for (const name of new Set(names))
    sources.push({ name, input: await spoolIfPipe(name, join(folder, `pipe-${sources.length}`), signal), flags });
  return sources;
}

/** The files that a run with these flags reads. */
export function filesOf(inputs: string[], { exclude = [], from }: WorkloadFlags): Promise<InputFile[]> {
  return discoverInputs(inputs, { exclude: [exclude].flat(), from });
}
