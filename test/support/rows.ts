// Runs the library on a text, and reads back what it wrote.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runToMemory, scratch } from './product.js';

export type Row = Record<string, unknown>;
export type Contents = string | Uint8Array;

/** A file with no extension, so that only its contents can say what it is. */
export function inputFile(contents: Contents): string {
  return join(scratch({ input: contents }), 'input');
}

export function runOn(contents: Contents, options: object = {}, tuning: object = {}) {
  return runToMemory({ inputs: [inputFile(contents)], ...options }, tuning);
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function parseJsonLines(text: string): Row[] {
  return linesOf(text).map((line) => JSON.parse(line));
}

export async function rowsOf(contents: Contents, options: object = {}, tuning: object = {}): Promise<Row[]> {
  return parseJsonLines((await runOn(contents, { to: 'jsonl', ...options }, tuning)).text);
}

/** The header's text and the array's bytes. */
export async function npyOf(contents: Contents, options: object = {}) {
  const path = join(scratch(), 'planes.npy');
  await runOn(contents, { output: path, ...options });
  const bytes = readFileSync(path);
  const start = 10 + bytes.readUInt16LE(8);
  return { path, header: bytes.toString('latin1', 10, start), data: bytes.subarray(start) };
}

export function maskText(mask: bigint | null, squares: number): string | null {
  return mask === null ? null : `0x${mask.toString(16).padStart(Math.ceil(squares / 4), '0')}`;
}
