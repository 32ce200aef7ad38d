// Builds dist/ afresh. With --if-stale, it does nothing when dist/ was built from the sources as they are.

import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

const SOURCES = ['assembly', 'src', 'scripts', '{as,ts}config.json', 'package*.json'];
/** Holds the hash of the sources that dist/ was built from. */
const STAMP = 'dist/.sources';
/** The scripts of a stage run side by side. */
const STAGES = [['scripts/build-core.mjs', 'node_modules/typescript/bin/tsc'], ['scripts/bundle.mjs']];

async function runNode(script) {
  const [status] = await once(spawn(process.execPath, [script], { stdio: 'inherit' }), 'exit');
  return status === 0;
}

const hash = createHash('sha256');
for (const path of globSync(SOURCES).sort()) hash.update(path).update(readFileSync(path));
const digest = hash.digest('hex');

if (!process.argv.includes('--if-stale') || !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== digest) {
  rmSync('dist', { recursive: true, force: true });
  for (const scripts of STAGES) if ((await Promise.all(scripts.map(runNode))).includes(false)) process.exit(1);
  writeFileSync(STAMP, digest);
}
