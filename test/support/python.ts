// Python's data libraries, as independent readers and writers.

import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { afterAll, describe } from 'vitest';

const PYTHON = process.env.ATTACKMAP_PYTHON ?? 'python3';

/** A `describe` that is skipped, and says why, when Python lacks a module; with ATTACKMAP_REQUIRE_ALL its tests fail. */
export function describePython(name, modules, body) {
  const check = `import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ${JSON.stringify(modules)})))`;
  if (process.env.ATTACKMAP_REQUIRE_ALL || spawnSync(PYTHON, ['-c', check]).status === 0) describe(name, body);
  else describe.skip(`${name} (skipped: ${PYTHON} lacks one of ${modules.join(', ')})`, body);
}

/**
 * Runs the script on each line of standard input, and answers with a line of what it printed and its traceback. It ends
 * with `os._exit`, since pyarrow's threads can abort the interpreter's shutdown. A crash in a script leaves no answer.
 */
const DRIVER = `import contextlib, io, json, os, sys, traceback
for line in sys.stdin.buffer:
  script, cwd = json.loads(line)
  printed, failure = io.StringIO(), None
  try:
    os.chdir(cwd)
    with contextlib.redirect_stdout(printed): exec(script, {"__name__": "__main__"})
  except BaseException: failure = traceback.format_exc()
  print(json.dumps([printed.getvalue(), failure]), flush=True)
os._exit(0)`;

const request = (script, cwd) => `${JSON.stringify([script, cwd])}\n`;

function printedIn(answer, stderr) {
  if (!answer) throw new Error(`Python ended without an answer: ${stderr}`);
  const [printed, failure] = JSON.parse(answer);
  if (failure) throw new Error(failure);
  return printed.trim();
}

/** Runs a script in a folder, and returns what it prints. A failed `assert` fails the test. */
export function python(script, cwd) {
  const { stdout, stderr, error } = spawnSync(PYTHON, ['-c', DRIVER], {
    input: request(script, cwd),
    encoding: 'utf8',
  });
  if (error) throw error;
  return printedIn(stdout, stderr);
}

/** Returns an async `python` whose scripts share one process, so that a file's tests import pandas only once. */
export function sharedPython() {
  let child: ChildProcessWithoutNullStreams;
  let answers: AsyncIterator<string>;
  let stderr = '';
  const note = (text) => {
    stderr += text;
  };
  afterAll(() => void child?.kill());
  return async (script, cwd) => {
    if (!child) {
      child = spawn(PYTHON, ['-c', DRIVER]);
      child.stderr.on('data', note);
      child.stdin.on('error', note);
      child.on('error', note);
      answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    }
    child.stdin.write(request(script, cwd));
    return printedIn((await answers.next()).value, stderr);
  };
}
