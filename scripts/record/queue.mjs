// Records a queued job that is part done, and then how the release ends it. Needs redis-server.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { moveJob, STORED_ROOT } from '../../test/support/released.mjs';
import { LONG_FLAGS } from './questions.mjs';

/** The archive lies between two tables, and shards are cut inside all three. */
const INPUTS = { 'a.csv': 'bad/record.csv', 'b.csv.zst': 'frames.csv.zst', 'c.csv': 'bad/record.csv' };
const SHARDS = 9;
/** The one that has the archive's middle. */
const UNFINISHED = 4;
/** Whole seconds, which any file system keeps. */
const MODIFIED = 1e9;

async function startServer(cwd) {
  const placeholder = createServer().listen(0, '127.0.0.1');
  await once(placeholder, 'listening');
  const { port } = placeholder.address();
  await once(placeholder.close(), 'close');
  const server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', ''], { cwd });
  process.on('exit', () => server.kill());
  await new Promise((resolve) => server.stdout.on('data', (log) => log.includes('Ready to accept') && resolve()));
  return port;
}

/** `start(line, cwd, isStopped)` starts the released command. */
export async function recordQueue(start, record, root) {
  mkdirSync(join(root, 'in'), { recursive: true });
  for (const [name, source] of Object.entries(INPUTS)) {
    cpSync(join(record, 'inputs', source), join(root, 'in', name));
    utimesSync(join(root, 'in', name), MODIFIED, MODIFIED);
  }
  const port = await startServer(root);
  const queue = new Queue('attackmap', { connection: new Redis({ host: '127.0.0.1', port }) });
  const command = (line, isStopped) => start(`queue ${line} --redis redis://127.0.0.1:${port}`, root, isStopped);
  const sideFiles = '--rejects rejects.jsonl --summary summary.json --report report.html';
  await once(command(`submit in -o parts/ --shards ${SHARDS} ${LONG_FLAGS} ${sideFiles}`), 'close');
  const jobs = (await queue.getJobs(['waiting'], 0, -1, true)).map(({ name, data }) => ({ name, data }));
  writeFileSync(join(root, 'jobs.json'), JSON.stringify(jobs));

  const work = async (some, isStopped) => {
    await queue.obliterate({ force: true });
    await queue.addBulk(some);
    const worker = command('work --root . --threads 1', isStopped);
    const ended = once(worker, 'close');
    while (worker.exitCode === null && (await queue.getCompletedCount()) < some.length) await sleep(50);
    worker.kill();
    await ended;
  };
  await work(jobs.slice(0, UNFINISHED));
  await work([jobs[UNFINISHED]], true);
  cpSync(root, join(record, 'queued'), { recursive: true });
  moveJob(join(record, 'queued'), root, STORED_ROOT);

  await work(jobs);
  mkdirSync(join(record, 'queued-result'));
  const parts = readdirSync(join(root, 'parts')).filter((name) => name.startsWith('part-'));
  for (const name of [...parts.map((part) => `parts/${part}`), 'rejects.jsonl', 'summary.json']) {
    const text = readFileSync(join(root, name), 'utf8').replaceAll(root, STORED_ROOT);
    writeFileSync(join(record, 'queued-result', name.replace('parts/', '')), text);
  }
  await queue.close();
}
