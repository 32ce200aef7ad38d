// package.json and dist/LICENSES.txt tell the truth about what the product runs on and what it ships.

import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { buildSync } from 'esbuild';
import { subset } from 'semver';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';

const textOf = (path) => readFileSync(path, 'utf8');
const { dependencies, peerDependencies, engines } = JSON.parse(textOf('package.json'));
const DECLARED = Object.keys({ ...dependencies, ...peerDependencies });
const { packages } = JSON.parse(textOf('package-lock.json'));

describe('package.json', () => {
  it('names every package that the source uses', () => {
    const imported = globSync('src/**/*.ts')
      .flatMap((file) => ts.preProcessFile(textOf(file)).importedFiles)
      .filter(({ fileName }) => !/^[.#]/.test(fileName) && !isBuiltin(fileName))
      .map(({ fileName }) => fileName.split('/', fileName.startsWith('@') ? 2 : 1).join('/'));
    expect(imported).toContain('piscina');
    expect(imported.filter((name) => !DECLARED.includes(name))).toEqual([]);
  });

  it('admits no version of Node that a dependency refuses', () => {
    const stricter = Object.entries(packages).filter(
      ([, { dev, engines: theirs }]) => !dev && theirs?.node && !subset(engines.node, theirs.node),
    );
    expect(stricter).toEqual([]);
  });
});

describe('the licence file', () => {
  const licenseOf = (folder) => {
    const heading = `${folder.split('node_modules/').at(-1)} ${packages[folder].version} `;
    return textOf('dist/LICENSES.txt')
      .split(/^==== /m)
      .find((section) => section.startsWith(heading));
  };

  it('has the terms of each package whose code is in a bundle', () => {
    // The command loads these from node_modules. It does so with tinyglobby and yauzl too, but the library holds them.
    const loads = globSync('dist/bin/*.js').map(textOf).join('');
    const external = DECLARED.filter(
      (name) => loads.includes(`("${name}")`) && !['tinyglobby', 'yauzl'].includes(name),
    );
    const { metafile } = buildSync({
      entryPoints: ['src/cli/main.ts', 'src/run/worker.ts', 'src/page/main.ts', 'piscina'],
      outdir: 'unwritten',
      write: false,
      bundle: true,
      metafile: true,
      platform: 'node',
      format: 'esm',
      loader: { '.wasm': 'empty' },
      external: [...external, '*/binary.js', '@napi-rs/nice'],
    });
    const isIn = (folder) => Object.keys(metafile.inputs).some((path) => path.startsWith(`${folder}/`));
    const bundled = Object.keys(packages).filter(isIn);
    expect(bundled).toEqual(expect.arrayContaining(['node_modules/piscina', 'node_modules/fdir']));
    for (const folder of bundled) expect(licenseOf(folder), folder).toMatch(/Permission|Apache License/);
  });

  it.each([
    ['@bokuweb/zstd-wasm', 'For Zstandard software'],
    ['@bokuweb/zstd-wasm', 'Emscripten authors'],
    ['assemblyscript', 'Apache License'],
    ['assemblyscript', 'musl libc'],
  ])('covers the WebAssembly from %s: %s', (name, words) => {
    expect(licenseOf(`node_modules/${name}`)).toContain(words);
  });
});

// esbuild escapes strings but not regular expressions, and for one wider character V8 holds a whole file as UTF-16.
it.each(globSync('dist/bin/*worker.js').concat('dist/bin/attackmap.js'))('%s is ASCII', (path) => {
  expect(textOf(path).match(/.{0,20}\P{ASCII}/gu)).toBeNull();
});
