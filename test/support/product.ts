// Drives the built product: tests import from dist/, because workers can only load JavaScript.

import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { generateBlocks } from '../../dist/src/commands/generate.js';
import { runTuned } from '../../dist/src/run/run.js';

export const COMMAND = fileURLToPath(new URL('../../dist/bin/attackmap.js', import.meta.url));

/** A folder that is removed after the test, holding `files` (relative path to contents). */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'attackmap-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** Runs the command to its end. `options` are those of `spawnSync`, such as `cwd` and `input`. */
export function attackmap(args, options = {}) {
  const result = spawnSync(process.execPath, [COMMAND, ...args], { maxBuffer: 1 << 28, timeout: 100_000, ...options });
  return { status: result.status, stdout: String(result.stdout), stderr: String(result.stderr), bytes: result.stdout };
}

/** Starts the command. `done` resolves to its exit status or signal, and its standard error. */
export function startAttackmap(args, options = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], options);
  let stderr = '';
  child.stderr?.on('data', (block) => {
    stderr += block;
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const done = new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal, stderr })));
  return { child, done };
}

/** Runs the library into memory. `tuning` shrinks chunks and forces workers: see `Tuning`. */
export async function runToMemory(options, tuning = {}) {
  const blocks = [];
  const warnings = [];
  const output = new Writable({
    write(block, _, done) {
      blocks.push(block);
      done();
    },
  });
  const onWarning = (message) => warnings.push(message);
  const { summary } = await runTuned({ threads: 1, output, onWarning, ...options }, tuning);
  const bytes = Buffer.concat(blocks);
  return { bytes, text: bytes.toString(), summary, warnings };
}

/** The text of a generated dataset. */
export function generated(options) {
  return Array.from(generateBlocks(options), (block) => Buffer.from(block).toString()).join('');
}
