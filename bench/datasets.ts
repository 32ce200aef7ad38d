// The benchmark's inputs, each made once and kept in a folder.
import { execFileSync, spawnSync } from 'node:child_process';
import { createReadStream, createWriteStream, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { finishDigest, startDigest } from '../dist/src/commands/bench/digest.js';
import { generate, generateBlocks } from '../dist/src/commands/generate.js';
import { PUZZLE_HEADER, puzzleMaker } from './puzzles.mjs';

const ROW_GROUP_ROWS = 122_880;

export const hasZstd = () => spawnSync('zstd', ['--version']).status === 0;

/** Changes when the generator does, so that a kept file is never stale. */
function fingerprint(boards) {
  const hash = startDigest();
  for (const block of generateBlocks({ ...boards, count: 20 })) hash.update(block);
  return finishDigest(hash).slice(0, 8);
}

/** The generated positions, a block of lines at a time. */
function* fenBlocks(rules, count) {
  for (const block of generateBlocks({ rules, count })) {
    if (block.length) yield Buffer.from(block).toString('latin1').trimEnd().split('\n');
  }
}

function puzzleJsonMaker() {
  const puzzle = puzzleMaker();
  return (fen) => JSON.stringify(Object.fromEntries(puzzle(fen).map((value, index) => [PUZZLE_HEADER[index], value])));
}

const sqlText = (text) => `'${text.replaceAll("'", "''")}'`;

/** Each method resolves to a path. */
export class Datasets {
  #folder;
  #signal;
  #onStatus;

  constructor(folder, { signal, onStatus }) {
    mkdirSync(folder, { recursive: true });
    this.#folder = folder;
    this.#signal = signal;
    this.#onStatus = onStatus;
  }

  /** `make` is given the path to write. */
  async kept(name, make) {
    const path = join(this.#folder, name);
    if (existsSync(path)) return path;
    this.#onStatus(`Making ${path}`);
    const partial = join(this.#folder, `partial-${process.pid}-${name}`);
    try {
      await make(partial);
      renameSync(partial, path);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
    return path;
  }

  /** Flushed, so that the disk is not still writing it while a sample is timed. */
  #write(path, ...stages) {
    return pipeline(...stages, createWriteStream(path, { flush: true }), { signal: this.#signal });
  }

  /** `boards` holds the options of `generate`. */
  generated(boards, count) {
    const name = [boards.rules, boards.size, count, fingerprint(boards)].filter(Boolean).join('-');
    return this.kept(`${name}.${boards.to}`, (path) => generate({ ...boards, count }, path, this.#signal));
  }

  #chessText(extension, count, header, lineOf, footer = '') {
    function* text() {
      yield header;
      for (const fens of fenBlocks('chess', count)) yield `${fens.map(lineOf).join('\n')}\n`;
      yield footer;
    }
    const name = `puzzles-${count}-${fingerprint({ rules: 'chess' })}.${extension}`;
    return this.kept(name, (path) => this.#write(path, text));
  }

  puzzleCsv(count) {
    const puzzle = puzzleMaker();
    return this.#chessText('csv', count, `${PUZZLE_HEADER.join(',')}\n`, (fen) => puzzle(fen).join(','));
  }

  puzzleJsonLines(count) {
    return this.#chessText('jsonl', count, '', puzzleJsonMaker());
  }

  puzzleJsonArray(count) {
    const json = puzzleJsonMaker();
    let left = count;
    return this.#chessText('json', count, '[\n', (fen) => json(fen) + (--left ? ',' : ''), ']\n');
  }

  gzipped(source) {
    return this.kept(`${basename(source)}.gz`, (path) => this.#write(path, createReadStream(source), createGzip()));
  }

  zstdCompressed(source) {
    return this.kept(`${basename(source)}.zst`, (path) => execFileSync('zstd', ['-q', '-o', path, '--', source]));
  }

  /** In many frames, as Lichess packs its dumps. */
  pzstdCompressed(source) {
    return this.kept(`${basename(source)}.frames.zst`, (path) => execFileSync('pzstd', ['-q', '-o', path, source]));
  }

  /** The rows of a CSV, `copies` times over. */
  parquet(csv, copies) {
    return this.kept(`${basename(csv, '.csv')}-x${copies}.parquet`, async (path) => {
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
  chessFolder(files, boardsEach) {
    return this.kept(`chess-${files}x${boardsEach}-${fingerprint({ rules: 'chess' })}`, (folder) => {
      mkdirSync(folder);
      const waiting = [];
      let written = 0;
      for (const fens of fenBlocks('chess', files * boardsEach)) {
        waiting.push(...fens);
        while (waiting.length >= boardsEach) {
          const name = `${String(written++).padStart(6, '0')}.fen`;
          writeFileSync(join(folder, name), `${waiting.splice(0, boardsEach).join('\n')}\n`);
        }
      }
    });
  }
}
