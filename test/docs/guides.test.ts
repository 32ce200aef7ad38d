// Runs the README and each guide from top to bottom, as a reader would. The commands of npm are the steps of .ci/run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import {
  blocksOf,
  commandsOf,
  PROMPTED,
  readersFolder,
  runJavaScript,
  runPython,
  runShell,
} from '../support/manual.js';
import { describePython } from '../support/python.js';

/** `text` is what the page's Python prints. The `crontab` is run by test/run/folders.test.ts. */
const LANGUAGES = ['console', 'sh', 'js', 'python', 'text', 'crontab'];
const OUTPUT = / (?:-o|--labels|--log|--report|--svg|--html) ([\w.-]+)/g;

function follow(page: string) {
  const blocks = blocksOf(readFileSync(page, 'utf8'));
  const codeIn = (wanted: string) => blocks.map(({ language, code }) => (language === wanted ? code : '')).join('');
  const cwd = readersFolder();
  for (const { language, code } of blocks) {
    expect(LANGUAGES).toContain(language);
    if (language === 'js') expect(runJavaScript(code, cwd)).toMatchObject({ status: 0, stderr: '' });
    if (language === 'console') {
      const { stdout, stderr, status } = runShell(commandsOf(code), cwd);
      expect([stdout, status], stderr).toEqual([code.replace(PROMPTED, ''), 0]);
    }
    if (language === 'sh' && !code.startsWith('npm ')) {
      const { status, stderr } = runShell(code, cwd);
      const missing = [...code.matchAll(OUTPUT)].filter(([, name]) => !existsSync(join(cwd, name)));
      expect([status, missing], stderr).toEqual([0, []]);
    }
  }
  if (codeIn('python')) expect(runPython(codeIn('python'), cwd)).toBe(codeIn('text').trim());
}

for (const page of ['README.md', ...globSync('docs/guides/*.md')]) {
  const modules = [...readFileSync(page, 'utf8').matchAll(/^import (\w+)(?: as \w+)?$/gm)].map(([, name]) => name);
  const body = () => it('prints what it shows', () => follow(page));
  if (modules.length) describePython(page, modules, body);
  else describe(page, body);
}

it('the README installs the tarball that npm packs', () => {
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(readFileSync('README.md', 'utf8')).toContain(`npm install --global ./${name}-${version}.tgz`);
});
