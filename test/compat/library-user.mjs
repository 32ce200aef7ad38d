// A program that uses the library of the build that it is given: reads calls, and prints a line of JSON for each.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

const build = process.argv[2];
const { exports } = JSON.parse(readFileSync(join(build, 'package.json'), 'utf8'));
const library = await import(pathToFileURL(join(build, exports['.'].default)));

/** Tells what JSON would blur, and passes over any `toJSON`. */
function described(value) {
  if (typeof value === 'bigint') return `0x${value.toString(16)}n`;
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return `${value.constructor.name} ${value.join(' ')}`;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, described(member)]));
}

async function run({ signal, ...options }) {
  const output = new PassThrough();
  const rows = text(output);
  let progress;
  const onProgress = ({ boards, bytes, totalBytes }) => {
    progress = { boards, bytes, totalBytes };
  };
  const given = { output, onProgress, onWarning() {}, signal: signal && AbortSignal.abort(), ...options };
  const { rules, boards, written, rejected, status, bytes_in, bytes_out } = await library.run(given);
  output.end();
  return { rows: await rows, summary: { rules, boards, written, rejected, status, bytes_in, bytes_out }, progress };
}

async function rows(options) {
  const all = [];
  for await (const row of library.rows(options)) all.push(row);
  return { ...all, count: all.length };
}

for (const [name, ...args] of JSON.parse(await text(process.stdin))) {
  try {
    console.log(JSON.stringify({ value: described(await ({ run, rows }[name] ?? library[name])(...args)) }));
  } catch (error) {
    const classes = Object.keys(library).filter((name) => name.endsWith('Error') && error instanceof library[name]);
    console.log(JSON.stringify({ error: { classes, code: error.code, file: error.file, line: error.line } }));
  }
}
