// Asks a build for its answers. scripts/record-release.mjs asks a released one, and test/compat/promises.test.ts today's.

import { strictEqual } from 'node:assert';
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where a stored job seems to have been queued. */
export const STORED_ROOT = '/data';

const textOf = (path) => readFileSync(path, 'utf8');

export const commandOf = (build) => join(build, 'dist/bin/attackmap.js');

export const parseLines = (text) => (text.match(/.+/g) ?? []).map((line) => JSON.parse(line));

/** The files under a folder, hidden ones too, as paths from it. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();

/** `line` is split at spaces, and may end in `< FILE`. Only `run` promises what it prints. */
export function askCommand(build, cwd, line) {
  const [words, input] = line.split(' < ');
  const env = { ...process.env, ATTACKMAP_REDIS_URL: '' };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [commandOf(build), ...words.split(' ')], { cwd, env }, (_, stdout) =>
      resolve({ status: child.exitCode, ...(line.startsWith('run') ? { stdout } : {}) }),
    );
    child.stdin.on('error', () => {}).end(input && readFileSync(join(cwd, input)));
  });
}

/** Each call is a function's name and its arguments. */
export function askLibrary(build, cwd, calls) {
  const program = fileURLToPath(new URL('library-user.mjs', import.meta.url));
  return parseLines(String(execFileSync(process.execPath, [program, build], { cwd, input: JSON.stringify(calls) })));
}

/** The values and types that the package exports. */
export function exportsOf(build) {
  const lists = textOf(join(build, 'dist/src/index.d.ts')).match(/(?<=\{)[^}]*/g);
  return lists.flatMap((list) => list.match(/\w+(?=\s*(?:,|$))/g)).sort();
}

const digestOf = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex');
const idOf = (manifest) => digestOf(manifest).slice(0, 32);

/**
 * Makes a copy of a queued job, now in `folder`, as it would be had it been queued in `to` and not in `from`. Paths are
 * under hashes, so those are checked and made again. Returns the BullMQ jobs.
 */
export function moveJob(folder, from, to) {
  const moved = (text) => text.replaceAll(`"${from}/`, `"${to}/`);
  const jobs = JSON.parse(moved(textOf(join(folder, 'jobs.json'))));
  const workOf = (id) => join(folder, 'parts/.attackmap-queue', id);
  const work = workOf(jobs[0].data.id);
  strictEqual(idOf(JSON.parse(textOf(join(work, 'manifest.json')))), jobs[0].data.id);

  // In this order, a shard's rejects are moved before the result that vouches for them.
  for (const name of filesIn(work)) {
    const path = join(work, name);
    if (!/\.result$|part-\d+\.\w+\.attackmap\/checkpoint\.json$/.test(name)) {
      writeFileSync(path, moved(readFileSync(path, 'latin1')), 'latin1');
      continue;
    }
    const { digest, ...original } = JSON.parse(textOf(path));
    strictEqual(digestOf(original), digest);
    const content = JSON.parse(moved(JSON.stringify(original)));
    if (content.part) {
      const modified = (part) => statSync(join(folder, 'parts', part)).mtimeMs;
      content.part.modified = modified(name.replace(/result$/, content.labels ? 'npy' : 'csv'));
      if (content.labels) content.labels.modified = modified(content.labels.name);
      content.rejectsBytes &&= statSync(path.replace(/result$/, 'rejects')).size;
    }
    writeFileSync(path, JSON.stringify({ ...content, digest: digestOf(content) }));
  }

  const manifest = JSON.parse(textOf(join(work, 'manifest.json')));
  for (const { path, modified } of manifest.inputs)
    utimesSync(join(folder, path.slice(to.length)), modified / 1000, modified / 1000);
  for (const { data } of jobs) data.id = idOf(manifest);
  renameSync(work, workOf(idOf(manifest)));
  writeFileSync(join(folder, 'jobs.json'), JSON.stringify(jobs));
  return jobs;
}
