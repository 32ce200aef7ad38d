// Records a queued job that is part done, and then how the release ends it. Needs redis-server.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { filesIn, moveJob, STORED_ROOT } from '../../test/compat/ask.mjs';

/** The inputs' modification time, in whole seconds, which any file system keeps. */
const MTIME_SECONDS = 1e9;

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

/** `start(line, cwd, stopStep)` starts the released command. */
export async function recordQueue(start, record, root, [folder, { inputs, flags, shards, unfinished }]) {
  mkdirSync(join(root, 'in'), { recursive: true });
  for (const [name, source] of Object.entries(inputs)) {
    cpSync(join(record, 'inputs', source), join(root, 'in', name));
    utimesSync(join(root, 'in', name), MTIME_SECONDS, MTIME_SECONDS);
  }
  const port = await startServer(root);
  const queue = new Queue('attackmap', { connection: new Redis({ host: '127.0.0.1', port }) });
  const command = (line, stopStep) => start(`queue ${line} --redis redis://127.0.0.1:${port}`, root, stopStep);
  await once(command(`submit in -o parts/ --shards ${shards} ${flags}`), 'close');
  const jobs = (await queue.getJobs(['waiting'], 0, -1, true)).map(({ name, data }) => ({ name, data }));
  writeFileSync(join(root, 'jobs.json'), JSON.stringify(jobs));

  const work = async (batch, stopStep) => {
    await queue.obliterate({ force: true });
    await queue.addBulk(batch);
    const worker = command('work --root . --threads 1', stopStep);
    const ended = once(worker, 'close');
    while (worker.exitCode === null && (await queue.getCompletedCount()) < batch.length) await sleep(50);
    worker.kill();
    await ended;
  };
  await work(jobs.slice(0, unfinished));
  await work([jobs[unfinished]], 1);
  cpSync(root, join(record, folder), { recursive: true });
  moveJob(join(record, folder), root, STORED_ROOT);

  await work(jobs);
  mkdirSync(join(record, `${folder}-result`));
  for (const name of filesIn(root).filter((name) => /^(?:parts\/part-|rejects|summary|log)/.test(name))) {
    const text = readFileSync(join(root, name), 'latin1').replaceAll(root, STORED_ROOT);
    writeFileSync(join(record, `${folder}-result`, basename(name)), text, 'latin1');
  }
  await queue.close();
}
