// A Redis server of the test's own, on loopback, and the commands that use it.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until } from './jobs.js';
import { scratch, startAttackmap } from './product.js';

export const PASSWORD = 'hunter/2@x';
const STOP_AT_STEP = new URL('./stop-at-step.mjs', import.meta.url).href;

/** Skipped, and says so, without redis-server or another of the `programs`; with ATTACKMAP_REQUIRE_ALL that is a failure. */
export function describeWithServer(name, body, programs = []) {
  const missing = ['redis-server', ...programs].find((program) => spawnSync(program, ['--version']).error);
  if (!missing) return describe(name, body);
  const reason = `${missing} is not installed`;
  if (process.env.ATTACKMAP_REQUIRE_ALL) return test(name, () => Promise.reject(new Error(reason)));
  process.stderr.write(`skipped "${name}": ${reason}\n`);
  return describe.skip(`${name} (skipped: ${reason})`, body);
}

/** Puts a server on a loopback port for the length of the test. */
export async function listen(server = createServer(), host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A port that was bound a moment ago, and is now closed. */
export async function closedPort() {
  const server = createServer();
  const port = await listen(server);
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export const relay = (socket, port) => pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});

/** What a reader of an output folder sees. */
export const visible = (folder) =>
  readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort();

export const urlOf = (port, password = PASSWORD) => `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`;

export async function startServer() {
  const port = await closedPort();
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
    /** Skips the wait for a dead worker's lock to run out, and for BullMQ's first check to mark its shard as stalled. */
    async expireLock() {
      const [{ id }] = await queue.getActive();
      const lock = queue.toKey(`${id}:lock`);
      expect(await connection.pttl(lock)).toBeLessThanOrEqual(10_000);
      await connection.sadd(queue.toKey('stalled'), id);
      await connection.del(lock, queue.toKey('stalled-check'));
    },
    submit: (cwd, ...args) => command(['submit', ...args], { cwd }).done,
    /** `stop` makes the worker signal itself: see stop-at-step.mjs. */
    work: (root, stop, ...flags) =>
      command(['work', '--root', root, '--threads', '1', ...flags], {
        env: stop && { NODE_OPTIONS: `--import=${STOP_AT_STEP}`, STOP_AT_STEP: JSON.stringify(stop) },
      }),
  };
}
