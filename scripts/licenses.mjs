// The licences of other people's code that the build copies into dist/.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Has a file for each package that ships no licence, or whose WebAssembly holds code that its licence leaves out. */
const SUPPLEMENTS = 'scripts/licenses';

function licenseOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
    .map((file) => join(folder, file));
  const supplement = join(SUPPLEMENTS, `${name.split('/').at(-1)}.txt`);
  if (existsSync(supplement)) files.push(supplement);
  if (!files.length) throw new Error(`${name} ships no licence; put its text in ${supplement}`);
  return [`==== ${name} ${version} (${license}) ====`, ...files.map((file) => readFileSync(file, 'utf8'))].join('\n\n');
}

/** `inputs` are the files that esbuild read. AssemblyScript's runtime is compiled into our own WebAssembly. */
export function licensesOf(inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set([...folders, 'node_modules/assemblyscript'])].sort().map(licenseOf).join('\n\n');
}
