// Repeatable datasets of random boards and games.

import type { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Input, MAX_SIDE } from '../../assembly/abi.js';
import { compressorFor } from '../codecs/compress.js';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { AbortError, UsageError } from '../errors.js';
import { StreamSink } from '../io/sink.js';
import { openWholeFile } from '../io/staged-file.js';
import { oneOf, wholeNumber } from '../options/types.js';
import type { JobOutput } from '../output/job-output.js';
import { compressionOf, parseDestination } from '../plan/destination.js';
import { ALL_RULES, type BoardSize, RULE_SETS, type RuleSet } from '../rules/index.js';
import { INPUT_FORMATS, type PlainFormat } from '../schema/formats.js';

type Format = PlainFormat | 'pgn';

/** The first is the default. */
const FORMATS: Record<RuleSet, Format[]> = {
  chesscover: ['grid'],
  xiangqi: ['fen', 'uva', 'pgn'],
  chess: ['fen', 'pgn'],
};
const BLOCK_BYTES = 1 << 20;
const GAME_BYTES = 2500;

export interface GenerateOptions {
  rules: RuleSet;
  count: number;
  seed?: number;
  /** ChessCover's width and height, such as `10x10`. */
  size?: string;
  to?: Format;
}

function parseSize({ rules, size }: GenerateOptions): BoardSize {
  if (size !== undefined && rules !== 'chesscover') throw new UsageError('--size applies only to chesscover');
  const [, width = 0, height = width] =
    /^(\d+)(?:[x×](\d+))?$/i.exec(size ?? '10x10')?.map((side) => (side ? Number(side) : undefined)) ?? [];
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE)
    throw new UsageError(`--size takes WIDTHxHEIGHT, each from 1 to ${MAX_SIDE}`);
  return { width, height };
}

/** Checks the options at once. Each block of the dataset is good until the next is taken. */
export function generateBlocks(options: GenerateOptions): Iterable<Uint8Array> {
  const rules = oneOf('--rules', ALL_RULES, options.rules);
  const count = wholeNumber('--count', options.count, 0);
  if (!rules || count === undefined) throw new UsageError('generate needs --rules and --count');
  const format = oneOf(`with --rules ${rules}, --to`, FORMATS[rules], options.to) ?? (FORMATS[rules][0] as Format);
  const seed = wholeNumber('--seed', options.seed, 0) ?? 1;
  const size = parseSize(options);
  const reader = format === 'pgn' ? Input.Pgn : INPUT_FORMATS[format].plain.reader;
  const next = new Core(coreModule()).generator(RULE_SETS[rules].id, reader, size, seed);
  const perBlock = Math.ceil(BLOCK_BYTES / (format === 'pgn' ? GAME_BYTES : (size.width + 1) * size.height + 1));
  function* blocks(left: number): Iterable<Uint8Array> {
    for (; left > 0; left -= perBlock) yield next(Math.min(left, perBlock));
    yield Buffer.from(format === 'uva' ? '0 0 0\n' : '');
  }
  return blocks(count);
}

export async function generate(
  options: GenerateOptions,
  output: string | Writable,
  signal = new AbortController().signal,
): Promise<void> {
  const blocks = generateBlocks(options);
  const destination = parseDestination(output);
  if (destination.kind === 'folder')
    throw new UsageError(`${destination.path}: generate writes one file, not a folder`);
  const compress = await compressorFor(destination.kind === 'file' ? compressionOf(destination.path) : null);
  const file = destination.kind === 'stream' ? undefined : await openWholeFile(destination.path, signal);
  const sink: JobOutput = file ?? new StreamSink((destination as { stream: Writable }).stream, signal);
  try {
    for (const block of blocks) {
      await sink.write(compress(block));
      await setImmediate();
      if (signal.aborted) throw new AbortError(signal.reason);
    }
    await file?.publish();
  } finally {
    sink.release();
  }
}
