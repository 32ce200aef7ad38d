import { execFileSync } from 'node:child_process';

/** The tests import from dist/, so however vitest is started, that must be of today's sources. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs', '--if-stale'], { stdio: 'inherit' });
}
