// Makes the bundles from what tsc and build-core.mjs wrote to dist/, and lists the licences of what they hold.

import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { licensesOf } from './licenses.mjs';

/** The folder of wrappers around packages that call `require` or read their own files, which fails in an app's bundle. */
const VENDOR = 'src/vendor';
/** Dependencies that load too slowly file by file. The command takes the others from node_modules, when it needs them. */
const INLINED = ['apache-arrow', 'flatbuffers', 'hyparquet', 'hyparquet-writer', 'yargs-parser'];

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const inputs = [];

async function bundle(options) {
  const { metafile } = await build({ bundle: true, metafile: true, logLevel: 'warning', ...options });
  inputs.push(...Object.keys(metafile.inputs));
  return Object.keys(metafile.outputs);
}

// Node scans all of a file that it loads, so these bundles are minified. Names are kept, for profiles and stack traces.
const FOR_NODE = { platform: 'node', target: 'node20', minifyWhitespace: true, minifySyntax: true };

const arrowModules = new Set();
/** Takes Arrow's modules from arrow.js, which a run then scans only if it needs them. */
const arrowApart = {
  name: 'arrow apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^(?:apache-arrow\/|flatbuffers$)/ }, ({ path }) => ({ path, namespace: 'arrow' }));
    bundler.onResolve({ filter: /./, namespace: 'arrow' }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'arrow' }, ({ path }) => {
      arrowModules.add(path);
      return { contents: `module.exports = require('./arrow.js')['${path}'];` };
    });
  },
};

// The command and the workers are one CommonJS file each: Node's loader of ES modules would add a quarter to the start-up
// time. A module of ours behind `import()` is in the same file, and is initialised on first use.
await bundle({
  ...FOR_NODE,
  entryPoints: {
    attackmap: 'dist/src/cli/main.js',
    worker: 'dist/src/run/worker.js',
    'zstd-worker': 'dist/src/codecs/zstd-worker.js',
  },
  outdir: 'dist/bin',
  format: 'cjs',
  external: [
    ...Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INLINED.includes(name)),
    `./dist/${VENDOR}/zstd-encoder.js`,
  ],
  banner: { js: "'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
  define: { 'import.meta.url': 'moduleUrl' },
  plugins: [arrowApart],
});
await bundle({
  ...FOR_NODE,
  stdin: {
    contents: [...arrowModules]
      .sort()
      .map((path) => `export * as '${path}' from '${path}';`)
      .join(''),
    resolveDir: '.',
  },
  outfile: 'dist/bin/arrow.js',
  format: 'cjs',
});
// Loaded file by file, piscina would take 15 ms longer to start a worker.
await bundle({
  ...FOR_NODE,
  entryPoints: ['main', 'worker'].map((name) => `node_modules/piscina/dist/${name}.js`),
  outdir: 'dist/bin/piscina',
  external: ['@napi-rs/nice'],
});
writeFileSync('dist/bin/package.json', '{ "type": "commonjs" }\n');
chmodSync('dist/bin/attackmap.js', 0o755);

// For the library, each wrapper becomes an ES module that holds its package. This replaces tsc's output, and so comes
// after the command, which takes yauzl and tinyglobby from node_modules.
await bundle({
  ...FOR_NODE,
  entryPoints: [`${VENDOR}/*.ts`],
  outdir: `dist/${VENDOR}`,
  format: 'esm',
  external: ['picomatch'],
  loader: { '.wasm': 'base64' },
  banner: { js: 'const require = (name) => process.getBuiltinModule(name);' },
  // fdir passes this to `createRequire`, and an app's CommonJS bundle has no `import.meta`.
  define: { 'import.meta.url': 'process.execPath' },
});

/** Resolves the page's imports from the rest of src/ in dist/, since only that has the compiled core. */
const importsFromDist = {
  name: 'imports from dist',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir, kind }) =>
      resolveDir === resolve('src/page')
        ? bundler.resolve(path.slice(1), { kind, resolveDir: resolve('dist/src') })
        : undefined,
    ),
};

// The script and the style that `show --html` puts inside its file.
const pageFiles = await bundle({
  entryPoints: { script: 'src/page/main.ts', style: 'src/page/style.css' },
  outdir: 'dist/page',
  platform: 'browser',
  // Safari 16.4 is the first with WebAssembly SIMD on an iPhone.
  target: ['es2022', 'safari16.4'],
  minify: true,
  plugins: [importsFromDist],
});
for (const path of pageFiles) {
  if (/<!--|<\/(?:script|style)/i.test(readFileSync(path, 'utf8')))
    throw new Error(`${path} holds text that would break out of its element`);
}

writeFileSync('dist/LICENSES.txt', licensesOf(inputs));
