// A Redis server of the test's own, on loopback, and the commands that use it.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { describe, onTestFinished, test } from 'vitest';
import { until } from './jobs.js';
import { scratch, startAttackmap } from './product.js';

export const PASSWORD = 'hunter/2@x';
const STOP_AT_STEP = new URL('./stop-at-step.mjs', import.meta.url).href;

/** Skipped, and says so, without redis-server; with ATTACKMAP_REQUIRE_ALL that is a failure. */
export function describeWithServer(name, body) {
  if (spawnSync('redis-server', ['--version']).status === 0) return describe(name, body);
  const reason = 'redis-server is not installed';
  if (process.env.ATTACKMAP_REQUIRE_ALL) return test(name, () => Promise.reject(new Error(reason)));
  process.stderr.write(`skipped "${name}": ${reason}\n`);
  return describe.skip(`${name} (skipped: ${reason})`, body);
}

/** A loopback server that lasts for the test. */
export async function listen(onConnection) {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { server, port: server.address().port };
}

export const urlOf = (port, password = PASSWORD) => `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`;

export async function startServer() {
  const { server: placeholder, port } = await listen();
  await new Promise((resolve) => placeholder.close(resolve));
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--requirepass', PASSWORD];
  const server = spawn('redis-server', settings, { cwd: scratch() });
  let log = '';
  server.stdout.on('data', (block) => {
    log += block;
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  await until(() => log.includes('Ready to accept connections'));

  const connection = new Redis({ host: '127.0.0.1', port, password: PASSWORD });
  const queue = new Queue('attackmap', { connection });
  await queue.waitUntilReady();
  onTestFinished(() => connection.disconnect());
  const env = { ...process.env, ATTACKMAP_REDIS_URL: urlOf(port) };
  const command = (args, options = {}) => {
    const { child, done } = startAttackmap(['queue', ...args], { ...options, env: { ...env, ...options.env } });
    let stdout = '';
    child.stdout.on('data', (block) => {
      stdout += block;
    });
    return { child, done: done.then((ended) => ({ ...ended, stdout })) };
  };
  return {
    port,
    connection,
    queue,
    command,
    submit: (cwd, ...args) => command(['submit', ...args], { cwd }).done,
    /** `stop` makes the worker signal itself: see stop-at-step.mjs. */
    work: (root, stop) =>
      command(['work', '--root', root, '--threads', '1'], {
        env: stop && { NODE_OPTIONS: `--import=${STOP_AT_STEP}`, STOP_AT_STEP: JSON.stringify(stop) },
      }),
  };
}
