// Python's data libraries, as independent readers and writers.

import { spawnSync } from 'node:child_process';
import { describe } from 'vitest';

const PYTHON = process.env.ATTACKMAP_PYTHON ?? 'python3';

/** A `describe` that is skipped, and says why, when Python lacks a module; with ATTACKMAP_REQUIRE_ALL its tests fail. */
export function describePython(name, modules, body) {
  const check = `import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ${JSON.stringify(modules)})))`;
  if (process.env.ATTACKMAP_REQUIRE_ALL || spawnSync(PYTHON, ['-c', check]).status === 0) describe(name, body);
  else describe.skip(`${name} (skipped: ${PYTHON} lacks one of ${modules.join(', ')})`, body);
}

/** Runs a script in a folder, and returns what it prints. A failed `assert` fails the test. */
export function python(script, cwd) {
  const { status, stdout, stderr, error } = spawnSync(PYTHON, ['-c', script], { cwd, encoding: 'utf8' });
  if (status !== 0) throw error ?? new Error(stderr);
  return stdout.trim();
}
