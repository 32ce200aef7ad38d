// Repeatable datasets of random boards and games.

import type { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Input, MAX_SIDE } from '../../assembly/abi.js';
import { compressorFor } from '../codecs/compress.js';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { AbortError, UsageError } from '../errors.js';
import { StreamSink } from '../io/sink.js';
import { openAtomicFile } from '../io/staged-file.js';
import { oneOf, wholeNumber } from '../options/types.js';
import { parseDestination } from '../output/destination.js';
import { compressionOf } from '../plan/outputs.js';
import { ALL_RULES, type BoardSize, RULE_SETS, type RuleSet } from '../rules/index.js';
import type { GeneratedFormat } from '../rules/presentation.js';
import { notationOf, PRESENTATIONS } from '../rules/presentations.js';
import { INPUT_FORMATS } from '../schema/formats.js';

const BLOCK_BYTES = 1 << 20;
/** Estimates, by which a block is sized. Each block is a gzip member, so a change here changes compressed output. */
const RECORD_BYTES = { game: 2500, position: 111 };

/** Names that generated text could not pass for. Released programs may use any other, so the list cannot grow. */
const OTHER_FORMAT = /\.(?:parquet|npy|json|jsonl|ndjson)(?:\.gz)?$/i;

export interface GenerateOptions {
  rules: RuleSet;
  count: number;
  seed?: number;
  /** The width and height, such as `10x10`, where the rules fix none. */
  size?: string;
  to?: GeneratedFormat;
}

function parseSize({ rules, size }: GenerateOptions): BoardSize {
  const fixed = RULE_SETS[rules].size;
  if (fixed && size === undefined) return fixed;
  if (fixed) throw new UsageError(`--size applies only to ${ALL_RULES.filter((name) => !RULE_SETS[name].size)}`);
  const [, width = 0, height = width] =
    /^(\d+)(?:[x\u00d7](\d+))?$/i
      .exec(size ?? PRESENTATIONS[rules].generate.size ?? '')
      ?.map((side) => (side ? Number(side) : undefined)) ?? [];
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE)
    throw new UsageError(`--size takes WIDTHxHEIGHT, each from 1 to ${MAX_SIDE}`);
  return { width, height };
}

/** Checks the options at once. Each block of the dataset is valid only until the next is taken. */
export function generateBlocks(options: GenerateOptions): Iterable<Uint8Array> {
  const rules = oneOf('--rules', ALL_RULES, options.rules);
  const count = wholeNumber('--count', options.count, 0);
  if (!rules || count === undefined) throw new UsageError('generate needs --rules and --count');
  const { formats } = PRESENTATIONS[rules].generate;
  const format = oneOf(`with --rules ${rules}, --to`, formats, options.to) ?? formats[0];
  const seed = wholeNumber('--seed', options.seed, 0) ?? 1;
  const size = parseSize(options);
  const reader = format === 'pgn' ? Input.Pgn : INPUT_FORMATS[format].plain.reader;
  const next = new Core(coreModule()).generator(RULE_SETS[rules].id, reader, size, seed);
  const boardBytes = RULE_SETS[rules].size ? RECORD_BYTES.position : (size.width + 1) * size.height + 1;
  const perBlock = Math.ceil(BLOCK_BYTES / (format === 'pgn' ? RECORD_BYTES.game : boardBytes));
  const { trailer = '' } = notationOf(rules, format);
  function* blocks(left: number): Iterable<Uint8Array> {
    for (; left > 0; left -= perBlock) yield next(Math.min(left, perBlock));
    yield Buffer.from(trailer);
  }
  return blocks(count);
}

export async function generate(
  options: GenerateOptions,
  output: string,
  signal = new AbortController().signal,
): Promise<void> {
  if (OTHER_FORMAT.test(output))
    throw new UsageError(`${output}: generate writes plain text; for other formats, pipe it to attackmap run`);
  const blocks = generateBlocks(options);
  const destination = parseDestination(output);
  if (destination.kind === 'folder')
    throw new UsageError(`${destination.path}: generate writes one file, not a folder`);
  const compress = await compressorFor(destination.kind === 'file' ? compressionOf(destination.path) : null);
  const file = destination.kind === 'stream' ? undefined : await openAtomicFile(destination.path, signal);
  const sink = file ?? new StreamSink((destination as { stream: Writable }).stream, signal);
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
