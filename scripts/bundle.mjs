// Bundles the command and the worker. Loading yargs and our modules file by file would triple the start-up time.

import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// The worker is CommonJS, and not every Node that we support can require the ES modules that Parquet needs.
const bundled = ['yargs', 'hyparquet', 'hyparquet-writer', 'zstddec'];
const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !bundled.includes(name));
const common = { bundle: true, platform: 'node', target: 'node20', external, outdir: 'dist/bin', logLevel: 'warning' };

rmSync('dist/bin', { recursive: true, force: true });
await build({ ...common, entryPoints: { attackmap: 'dist/src/cli/main.js' }, format: 'esm', splitting: true });
await build({
  ...common,
  entryPoints: ['dist/src/pipeline/worker.js'],
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
});
chmodSync('dist/bin/attackmap.js', 0o755);
