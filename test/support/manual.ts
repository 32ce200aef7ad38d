// Runs the manual's commands and snippets as they are printed.

import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { COMMAND, scratch } from './product.js';
import { python } from './python.js';

export const blocksOf = (markdown: string) =>
  [...markdown.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));

/** A line that starts with `$ `, and those that continue it. */
export const PROMPTED = /^\$ ((?:.*\\\n)*.*\n)/gm;

/** The commands of a `console` block. */
export const commandsOf = (session: string) => [...session.matchAll(PROMPTED)].map(([, command]) => command).join('');

/** The commands of the block of a page that has `text` in it. */
export function commandsWith(page: string, text: string) {
  const { language, code } = blocksOf(readFileSync(page, 'utf8')).find(({ code }) => code.includes(text));
  return language === 'console' ? commandsOf(code) : code;
}

const shellScript = (args: string) => `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' ${args}\n`;

/** A folder with the sample data and `files`, in which attackmap is installed. `./solution` solves both contests. */
export function readersFolder(files = {}) {
  const cwd = scratch({ 'bin/attackmap': shellScript('"$@"'), solution: shellScript('run --to judge -q'), ...files });
  for (const script of ['bin/attackmap', 'solution']) chmodSync(join(cwd, script), 0o755);
  symlinkSync(resolve('data'), join(cwd, 'data'));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/attackmap'));
  return cwd;
}

const shortened = (code: string) =>
  code
    .replace('100000', '100')
    .replace(/ check (?!.*--timeout)/, ' check --timeout 60 ')
    .replace(' bench ', ' bench --samples 1 ');

export function runShell(code: string, cwd: string) {
  const env = { ...process.env, PATH: join(cwd, 'bin') + delimiter + process.env.PATH };
  return spawnSync('sh', ['-ec', shortened(code)], { cwd, env, encoding: 'utf8' });
}

/** Returns what the code prints. */
export function runPython(code: string, cwd: string) {
  return python(
    `import os\nos.environ["PATH"] = os.path.abspath("bin") + os.pathsep + os.environ["PATH"]\n${code}`,
    cwd,
  );
}

/** A statement whose comment is a literal must give that value. */
export function runJavaScript(code: string, cwd: string) {
  const checked = code.replace(/^( *)(.+); +\/\/ ([\d'[{].*|true|false|null)$/gm, '$1deepStrictEqual($2, $3);');
  const input = `import { deepStrictEqual } from 'node:assert';\n${checked}`;
  return spawnSync(process.execPath, ['--input-type=module'], { cwd, input, encoding: 'utf8' });
}
