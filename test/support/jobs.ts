// Datasets with bad records, and ways to stop a run part-way, for the tests of long jobs.

import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { runTuned } from '../../dist/src/run/run.js';
import { generated } from './product.js';

/** Whole numbers below a limit, the same for a seed. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Chess positions, of which every `badEvery`th is damaged. */
export function fens(count, { seed = 1, badEvery = Number.POSITIVE_INFINITY } = {}) {
  const good = generated({ rules: 'chess', count, seed }).trimEnd().split('\n');
  return good.map((fen, index) => ((index + 1) % badEvery ? fen : fen.replace('/', '/9')));
}

export const asLines = (lines) => lines.map((line) => `${line}\n`).join('');

/** Each note has a line break, and after it something that looks like a row. */
export const asQuotedCsv = (boards) =>
  asLines(['id,fen,note', ...boards.map((fen, id) => `${id},${fen},"say ""${id}""\n${id},${fen},x"`)]);

export const asJsonArray = (boards) =>
  JSON.stringify(
    boards.map((fen, id) => ({ id, fen, note: '},\n{"]' })),
    null,
    1,
  );

/** A zstd frame of stored blocks, which takes no compressor to make. */
export function asZstd(text) {
  const bytes = Buffer.from(text);
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38])];
  for (let start = 0; start < bytes.length; start += 4096) {
    const block = bytes.subarray(start, start + 4096);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + Number(start + block.length === bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

export const countsOf = ({ rules, boards, written, rejected, status, bytes_in, bytes_out }) => ({
  rules,
  boards,
  written,
  rejected,
  status,
  bytes_in,
  bytes_out,
});

/** Every file and folder under a folder, hidden ones too. */
export const listing = (folder) => readdirSync(folder, { recursive: true }).sort();

export const textOf = (...path) => readFileSync(join(...path), 'utf8');

export async function runInProcess(options, tuning = {}) {
  const warnings = [];
  const result = await runTuned({ threads: 1, onWarning: (message) => warnings.push(message), ...options }, tuning);
  return { ...result, warnings };
}

/** Starts a run, or a queue's `job`, that sends itself `signal` at a chosen step: see stop-at-step.mjs. */
function startStoppedRun(plan) {
  const script = fileURLToPath(new URL(plan.job ? 'stopped-shard.mjs' : 'stopped-run.mjs', import.meta.url));
  const child = spawn(process.execPath, [script, JSON.stringify(plan)], { stdio: ['ignore', 'pipe', 'inherit'] });
  let stdout = '';
  child.stdout.on('data', (block) => {
    stdout += block;
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const done = new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal, stdout })));
  return { child, done, hasStopped: () => stdout.includes('stopping') };
}

export async function killRun(plan) {
  expect((await startStoppedRun({ ...plan, signal: 'SIGKILL' }).done).signal).toBe('SIGKILL');
}

/** Resolves, once the run stands still, to a function that lets it go on to its end. */
export async function pauseRun(plan) {
  const { child, done, hasStopped } = startStoppedRun({ ...plan, signal: 'SIGSTOP' });
  await until(hasStopped);
  return () => {
    // The signal that stops it may not have arrived yet.
    const waking = setInterval(() => child.kill('SIGCONT'), 20);
    return done.finally(() => clearInterval(waking));
  };
}

export async function until(isTrue) {
  for (let tries = 0; !(await isTrue()); tries++) {
    if (tries > 10_000) throw new Error(`it never came true: ${isTrue}`);
    await sleep(10);
  }
}
