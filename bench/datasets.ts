// The benchmark's inputs, each made once and cached in a folder.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { TERMINAL } from '../dist/src/cli/terminal.js';
import { digestFiles, finishDigest, startDigest } from '../dist/src/commands/bench/digest.js';
import { STANDARD_WORKLOADS, type StandardWorkload } from '../dist/src/commands/bench/inputs.js';
import { type GenerateOptions, generate, generateBlocks } from '../dist/src/commands/generate.js';
import { run } from '../dist/src/index.js';
import type { GameRules } from '../dist/src/rules/index.js';
import { PUZZLE_HEADER, puzzleMaker } from './puzzles.js';

type Boards = Omit<GenerateOptions, 'count'>;
type LineMaker = (fen: string) => string;
type FourWorkloads = [StandardWorkload, StandardWorkload, StandardWorkload, StandardWorkload];

export const [COVER, UVA, CHESS, XIANGQI] = STANDARD_WORKLOADS as FourWorkloads;
export const BOARDS_PER_FILE = 500;
/** The average for a generated game. */
export const POSITIONS_PER_GAME = 68;
const ROW_GROUP_ROWS = 122_880;

export const hasZstd = (): boolean => spawnSync('zstd', ['--version']).status === 0;

/** A digest that changes when the generator does, so that a cached file is never stale. */
function fingerprint(boards: Boards): string {
  const hash = startDigest();
  for (const block of generateBlocks({ ...boards, count: 20 })) hash.update(block);
  return finishDigest(hash).slice(0, 8);
}

/** Generated chess FENs, a block of lines at a time. */
function* fenBlocks(count: number): Iterable<string[]> {
  for (const block of generateBlocks({ rules: 'chess', count })) {
    if (block.length) yield Buffer.from(block).toString('latin1').trimEnd().split('\n');
  }
}

function puzzleJsonMaker(): LineMaker {
  const puzzle = puzzleMaker();
  return (fen) => JSON.stringify(Object.fromEntries(puzzle(fen).map((value, index) => [PUZZLE_HEADER[index], value])));
}

const numberedName = (index: number, extension: string): string => `${String(index).padStart(6, '0')}.${extension}`;

const sqlText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** Flushing keeps the disk from still writing an input while a sample is timed. */
const flushedFile = (path: string) => createWriteStream(path, { flush: true });

/** Each method resolves to a path. A count is rounded up. */
export class Datasets {
  readonly #folder: string;
  readonly #signal: AbortSignal;

  constructor(folder: string, signal: AbortSignal) {
    mkdirSync(folder, { recursive: true });
    this.#folder = folder;
    this.#signal = signal;
  }

  async cached(name: string, write: (path: string) => unknown): Promise<string> {
    const path = join(this.#folder, name);
    if (existsSync(path)) return path;
    TERMINAL.onStatus(`Making ${path}`);
    const partial = join(this.#folder, `partial-${process.pid}-${name}`);
    try {
      await write(partial);
      renameSync(partial, path);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
    return path;
  }

  /** A shorter generated file is a prefix of a longer one. */
  generated(boards: Boards, minCount: number): Promise<string> {
    const count = Math.ceil(minCount);
    const name = [boards.rules, boards.size, count, fingerprint(boards)].filter(Boolean).join('-');
    return this.cached(`${name}.${boards.to}`, (path) => generate({ ...boards, count }, path, this.#signal));
  }

  pgn(rules: GameRules, games: number): Promise<string> {
    return this.generated({ rules, to: 'pgn' }, games);
  }

  /** A PGN file, as many times over as it takes to hold that many positions. */
  async repeatedPgn(source: string, positions: number): Promise<string> {
    const { boards } = await run({ inputs: source, output: devNull, columns: 'ply', signal: this.#signal });
    if (!boards) throw new Error(`${source} holds no games`);
    const copies = Math.ceil(positions / boards);
    const name = `${basename(source, '.pgn')}-${await digestFiles([source], this.#signal)}-x${copies}.pgn`;
    return this.cached(name, (path) => {
      const games = Buffer.from(`${readFileSync(source, 'latin1').trimEnd()}\n\n`, 'latin1');
      return pipeline(Array(copies).fill(games), flushedFile(path), { signal: this.#signal });
    });
  }

  /** A folder with a file for each generated game, as collections of Xiangqi are kept. */
  async gameFolder(rules: GameRules, files: number): Promise<string> {
    const source = await this.pgn(rules, files);
    return this.cached(basename(source, '.pgn'), (folder) => {
      mkdirSync(folder);
      const games = readFileSync(source, 'utf8').split(/^(?=\[Event )/m);
      for (const [index, game] of games.entries()) writeFileSync(join(folder, numberedName(index, 'pgn')), game);
    });
  }

  /** ChessCover boards of `side`×`side`, with half as many squares in all as `count` boards of 10×10. */
  largeCover(side: number, count: number): Promise<string> {
    return this.generated({ ...COVER.boards, size: `${side}x${side}` }, count / (side ** 2 / 50));
  }

  #puzzles(extension: string, count: number, lineOf: LineMaker, header = '', footer = ''): Promise<string> {
    function* text(): Iterable<string> {
      yield header;
      for (const fens of fenBlocks(Math.ceil(count))) yield `${fens.map(lineOf).join('\n')}\n`;
      yield footer;
    }
    const name = `puzzles-${Math.ceil(count)}-${fingerprint(CHESS.boards)}.${extension}`;
    return this.cached(name, (path) => pipeline(text, flushedFile(path), { signal: this.#signal }));
  }

  puzzleCsv(count: number): Promise<string> {
    const puzzle = puzzleMaker();
    return this.#puzzles('csv', count, (fen) => puzzle(fen).join(','), `${PUZZLE_HEADER.join(',')}\n`);
  }

  puzzleJsonLines(count: number): Promise<string> {
    return this.#puzzles('jsonl', count, puzzleJsonMaker());
  }

  puzzleJsonArray(count: number): Promise<string> {
    const json = puzzleJsonMaker();
    let left = count;
    return this.#puzzles('json', count, (fen) => json(fen) + (--left > 0 ? ',' : ''), '[\n', ']\n');
  }

  gzipped(source: string): Promise<string> {
    return this.cached(`${basename(source)}.gz`, (path) =>
      pipeline(createReadStream(source), createGzip(), flushedFile(path), { signal: this.#signal }),
    );
  }

  zstdCompressed(source: string): Promise<string> {
    return this.cached(`${basename(source)}.zst`, (path) => execFileSync('zstd', ['-q', '-o', path, '--', source]));
  }

  /** A zstd file of many frames, as Lichess packs its dumps. */
  pzstdCompressed(source: string): Promise<string> {
    return this.cached(`${basename(source)}.frames.zst`, (path) => execFileSync('pzstd', ['-q', '-o', path, source]));
  }

  /** The rows of a CSV, `copies` times over. */
  parquet(csv: string, copies: number): Promise<string> {
    return this.cached(`${basename(csv, '.csv')}-x${copies}.parquet`, async (path) => {
      const { DuckDBInstance } = await import('@duckdb/node-api');
      const database = await DuckDBInstance.create();
      const connection = await database.connect();
      const rows = `FROM read_csv([${Array(copies).fill(sqlText(csv))}], header = true)`;
      await connection.run(`COPY (${rows}) TO ${sqlText(path)} (FORMAT parquet, ROW_GROUP_SIZE ${ROW_GROUP_ROWS})`);
      connection.closeSync();
      database.closeSync();
    });
  }

  /** A folder that holds the boards of `generated`, in the same order. */
  chessFolder(files: number): Promise<string> {
    return this.cached(`chess-${files}x${BOARDS_PER_FILE}-${fingerprint(CHESS.boards)}`, (folder) => {
      mkdirSync(folder);
      const waiting: string[] = [];
      let written = 0;
      for (const fens of fenBlocks(files * BOARDS_PER_FILE)) {
        waiting.push(...fens);
        while (waiting.length >= BOARDS_PER_FILE) {
          const name = numberedName(written++, 'fen');
          writeFileSync(join(folder, name), `${waiting.splice(0, BOARDS_PER_FILE).join('\n')}\n`);
        }
      }
    });
  }
}
