// The workloads of `attackmap bench`: the user's inputs, or generated ones.

import { createReadStream, createWriteStream } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UsageError } from '../errors.js';
import { type GenerateOptions, generate } from '../generate.js';
import { discoverInputs, STANDARD_INPUT } from '../input/discover.js';
import { ioFailure } from '../io/failure.js';
import { IS_WINDOWS } from './child.js';
import type { InputFlags, Rival, Workload } from './workload.js';

export type Source = Pick<Workload, 'name' | 'input' | 'flags'>;

export interface StandardWorkload extends Pick<Workload, 'name' | 'flags'> {
  boards: Pick<GenerateOptions, 'rules' | 'to'>;
}

export const STANDARD_WORKLOADS: StandardWorkload[] = [
  { name: 'ChessCover 10×10 to judge', boards: { rules: 'chesscover', to: 'grid' }, flags: { to: 'judge' } },
  { name: 'UVa 1589 to judge', boards: { rules: 'xiangqi', to: 'uva' }, flags: { to: 'judge' } },
  { name: 'Chess FEN to CSV', boards: { rules: 'chess', to: 'fen' }, flags: { to: 'csv' } },
  { name: 'Xiangqi FEN to CSV', boards: { rules: 'xiangqi', to: 'fen' }, flags: { to: 'csv' } },
];

/** `--rules` and `--from` choose among them. */
export function chooseStandard({ rules, from, ...others }: InputFlags): StandardWorkload[] {
  const [stray] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (stray) throw new UsageError(`--${stray} needs an INPUT`);
  const chosen = STANDARD_WORKLOADS.filter(
    ({ boards }) => boards.rules === (rules ?? boards.rules) && boards.to === (from ?? boards.to),
  );
  if (chosen.length) return chosen;
  const choices = STANDARD_WORKLOADS.map(({ boards }) => `--rules ${boards.rules} --from ${boards.to}`);
  throw new UsageError(`no generated input is of that kind; name an INPUT, or give one of ${choices.join(', ')}`);
}

export async function generatedSource(
  { name, boards, flags }: StandardWorkload,
  count: number,
  folder: string,
  signal: AbortSignal,
): Promise<Source> {
  const input = join(folder, `${boards.rules}.${boards.to}`);
  await generate({ ...boards, count }, input, signal);
  return { name, input, flags };
}

/** A pipe can be read only once, so it is copied to `copy`. */
async function copyPipe(path: string, copy: string, signal: AbortSignal): Promise<void> {
  const pipe = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  await pipeline(pipe, createWriteStream(copy), { signal }).catch((error) => {
    throw signal.aborted ? signal.reason : ioFailure(error, path, 'read');
  });
}

/** A source for each operand, or with `fileByFile` for each file that the operands name. */
export async function givenSources(
  operands: string[],
  flags: InputFlags,
  { fileByFile, folder, signal }: { fileByFile: boolean; folder: string; signal: AbortSignal },
): Promise<Source[]> {
  const names = fileByFile ? (await discoverInputs(operands)).map(({ path }) => path) : operands;
  const sources: Source[] = [];
  for (const name of new Set(names)) {
    const isPipe = (await discoverInputs([name]))[0]?.size === null;
    const input = isPipe ? join(folder, `pipe-${sources.length}`) : name;
    if (isPipe) await copyPipe(name, input, signal);
    sources.push({ name, input, flags: { ...flags, to: 'csv', onError: 'skip' } });
  }
  return sources;
}

/** The path reaches the shell in a variable, so nothing in a file's name can run as a command. */
export function solverOn(input: string, command: string): Rival {
  const name = 'your solver';
  if (!command.includes('{}')) return { name, command, stdin: input };
  const variable = IS_WINDOWS ? '"%ATTACKMAP_INPUT%"' : '"$ATTACKMAP_INPUT"';
  return { name, command: command.replace(/(['"]?)\{\}\1/g, () => variable), env: { ATTACKMAP_INPUT: resolve(input) } };
}
