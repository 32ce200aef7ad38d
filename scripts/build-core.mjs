// Compiles the core and the other modules into what each binary.d.ts describes. Arguments go to asc, such as --debug.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

/** The classes that the host reads or writes in the core's memory. */
const SHARED_CLASSES = [
  'core/row/DetailedRow',
  'core/plan/Plan',
  'core/cell/Cell',
  'core/step/Step',
  'core/tally/Tally',
  'pipeline/rejects/Reject',
];
const structs = {};

/** A compiler transform that records the size of each shared class, and the offsets of its fields. */
class StructReader {
  afterCompile() {
    for (const path of SHARED_CLASSES) {
      const { name, members, nextMemoryOffset } = this.program.instancesByName.get(`assembly/${path}`);
      const fields = [...members].filter(([, { instance }]) => instance?.isField);
      const offsets = Object.fromEntries(fields.map(([field, { instance }]) => [field, instance.memoryOffset]));
      structs[name] = { size: nextMemoryOffset, offsets };
    }
  }
}

/** Returns the binary in base64. */
async function compile(entry, transforms = []) {
  let binary;
  const { error } = await asc.main([entry, '--outFile', 'module.wasm', ...process.argv.slice(2)], {
    stderr: process.stderr,
    transforms,
    writeFile(name, contents) {
      if (name.endsWith('.wasm')) binary = contents;
    },
  });
  if (error) process.exit(1);
  return Buffer.from(binary).toString('base64');
}

function writeModule(folder, constants) {
  const lines = Object.entries(constants).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/binary.js`, lines.join(''));
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const core = await compile('assembly/index.ts', [StructReader]);
writeModule('dist/src/engine', { VERSION: version, STRUCTS: structs, BINARY: core });
writeModule('dist/src/parquet', { BINARY: await compile('assembly/parquet/index.ts') });
writeModule('dist/src/codecs', { BINARY: await compile('assembly/zstd/index.ts') });
