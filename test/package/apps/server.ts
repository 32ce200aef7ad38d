// A program that uses every part of the library that needs another package or a file, in a project without the DOM's types.

import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { analyze, type RowsOptions, rows, run, type Summary } from 'attackmap';

async function safeOf(options: RowsOptions): Promise<number> {
  let sum = 0;
  for await (const row of rows(options)) sum += row.safe;
  return sum;
}

async function main(): Promise<void> {
  const written = ['out.csv.zst', 'out.csv.gz', 'out.parquet'];
  const summaries: Summary[] = [];
  for (const output of written) summaries.push(await run({ inputs: 'in.fen', output, threads: 2, report: 'out.html' }));
  const sums: number[] = [];
  for (const inputs of [...written, 'in.zip', 'i*.fen']) sums.push(await safeOf({ inputs, where: 'safe >= 0' }));
  sums.push(await safeOf({ data: createReadStream('out.csv.zst') }));
  sums.push(await safeOf({ data: Readable.toWeb(createReadStream('in.fen')) }));
  const { version, threads } = summaries[0] as Summary;
  const { status } = analyze('startpos', { moves: ['f3', 'e5', 'g4', 'Qh4'] });
  await run({ boards: [], columns: 'safe', output: process.stderr });
  console.log(JSON.stringify({ version, threads, status, sums }));
}

void main();
