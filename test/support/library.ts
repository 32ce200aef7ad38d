// Loops over the library's rows.

import { expect } from 'vitest';
import { rows } from '../../dist/src/index.js';
import { ALL_RULES } from '../../dist/src/rules/index.js';
import { resultsOf } from '../../dist/src/schema/columns.js';
import { generated, runToMemory } from './product.js';
import { linesOf, parseJsonLines } from './rows.js';

export const FENS = linesOf(generated({ rules: 'chess', count: 500 }));
export const GAMES = 'data/chess-games.pgn';

export async function collect(options, found = []) {
  for await (const row of rows(options)) found.push(row);
  return found;
}

/** The rows that came before a failure, and the failure. */
export async function failureOf(options) {
  const found = [];
  const error = await collect(options, found).then(
    () => undefined,
    (thrown) => thrown,
  );
  return {
    found,
    name: error?.name,
    code: error?.code,
    line: error?.line,
    message: error?.message,
    cause: error?.cause,
  };
}

export function* cycle(count, state = { taken: 0, isClosed: false }) {
  try {
    for (; state.taken < count; state.taken++) yield FENS[state.taken % FENS.length];
  } finally {
    state.isClosed = true;
  }
}

export async function* slowly(items) {
  for (const item of items) yield item;
}

const RESULTS = new Set(ALL_RULES.flatMap(resultsOf));
const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A row as the text of its line of `jsonl` output would parse. */
function asWritten(row) {
  const entries = Object.entries(JSON.parse(JSON.stringify(row))).map(([name, value]) => [
    RESULTS.has(snakeCase(name)) ? snakeCase(name) : name,
    name === 'legalMoves' ? value?.join(' ') || null : value,
  ]);
  return Object.fromEntries(entries);
}

export async function expectRowsOfRun(options) {
  const { text, warnings } = await runToMemory({ ...options, to: 'jsonl' });
  const heard = [];
  const found = await collect({ ...options, onWarning: (warning) => heard.push(warning) });
  expect(found.length).toBeGreaterThan(0);
  expect(found.map((row) => JSON.stringify(asWritten(row)))).toEqual(
    parseJsonLines(text).map((row) => JSON.stringify(row)),
  );
  expect(heard).toEqual(warnings);
}
