// Runs the README's commands and snippets. Those that call npm are the steps of .ci/run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { blocksOf, readersFolder, runJavaScript, runShell } from '../support/manual.js';
import { linesOf } from '../support/rows.js';

const BLOCKS = blocksOf(readFileSync('README.md', 'utf8'));
const codeIn = (language: string) => BLOCKS.filter((block) => block.language === language).map(({ code }) => code);
const COMMANDS = codeIn('sh').flatMap(linesOf);
const PROMPTED = /^\$ ((?:.*\\\n)*.*\n)/gm;

describe('the README', () => {
  it('has blocks only of the kinds that are run here', () => {
    expect(new Set(BLOCKS.map(({ language }) => language))).toEqual(new Set(['console', 'sh', 'js']));
  });

  it.each(codeIn('console'))('shows what its session prints', (session) => {
    const commands = [...session.matchAll(PROMPTED)].map(([, command]) => command).join('');
    expect(runShell(commands, readersFolder())).toMatchObject({ status: 0, stdout: session.replace(PROMPTED, '') });
  });

  it.each(COMMANDS.filter((line) => !line.startsWith('npm ')))('runs %s', (command) => {
    const cwd = readersFolder();
    const { status, stdout, stderr } = runShell(command, cwd);
    expect(status, stderr).toBe(0);
    const outputs = [...command.matchAll(/ (?:-o|--labels|--report|--svg|--html) (\S+)/g)].map(([, name]) => name);
    expect(outputs.filter((name) => !existsSync(join(cwd, name)))).toEqual([]);
    if (!outputs.length) expect(stdout).toMatch(/\S/);
  });

  it('installs the tarball that npm packs', () => {
    const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(COMMANDS.join()).toContain(`npm install --global ./${name}-${version}.tgz`);
  });

  it.each(codeIn('js'))('gives the values that its snippet shows', (code) => {
    expect(runJavaScript(code, readersFolder())).toMatchObject({ status: 0, stderr: '' });
  });
});
