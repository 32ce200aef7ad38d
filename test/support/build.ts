import { execFileSync } from 'node:child_process';

/** Rebuilds dist/, from which the tests import, if a source has changed. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs', '--if-stale'], { stdio: 'inherit' });
}
