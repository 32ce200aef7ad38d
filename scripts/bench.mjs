// `npm run bench`: builds dist/ if it is stale, compiles bench/ into bench/build/, and runs it.

import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';

execFileSync(process.execPath, ['scripts/build.mjs', '--if-stale'], { stdio: 'inherit' });

// The product and the libraries stay outside the bundles, so that they are timed as they are installed.
const options = { bundle: true, platform: 'node', packages: 'external', external: ['./dist/*'], outdir: 'bench/build' };
const peers = ['chessops', 'chessops-games', 'elephantops', 'elephantops-games'];
buildSync({
  ...options,
  format: 'esm',
  entryPoints: ['bench/main.ts', ...peers.map((name) => `bench/peers/${name}.mts`)],
});
buildSync({ ...options, format: 'cjs', entryPoints: ['bench/thread-times.ts'], outExtension: { '.js': '.cjs' } });

await import('../bench/build/main.js');
