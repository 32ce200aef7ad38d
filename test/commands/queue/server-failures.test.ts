// What can be wrong with a server that is up.

import { execFileSync } from 'node:child_process';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createSecureContext, createServer as createTlsServer } from 'node:tls';
import { expect, test } from 'vitest';
import { parseAddress } from '../../../dist/src/commands/queue/server.js';
import { asLines, fens, listing, textOf, until } from '../../support/jobs.js';
import { scratch } from '../../support/product.js';
import { closedPort, describeWithServer, listen, relay, startServer, urlOf } from '../../support/queue.js';
import { PARTS, sharedDisk } from '../../support/shared-disk.js';

const JOB = ['in', '-o', 'out/'];
const small = () => scratch({ 'in/a.fen': asLines(fens(200)) });
const demote = async (connection) => connection.replicaof('127.0.0.1', await closedPort());
const statOf = async (connection, name) => Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(await connection.info())[1]);

describeWithServer('a server that takes reads but not writes', () => {
  test.each([
    ['is full', (server) => server.config('SET', 'maxmemory', 1), /OOM.*raise its maxmemory/],
    [
      'fills up on the way',
      async (server) => server.config('SET', 'maxmemory', (await statOf(server, 'used_memory')) + 600_000),
      /OOM.*raise its maxmemory/,
      2000,
    ],
    ['is a replica', demote, /READONLY.*give the primary's URL/],
    ['lacks its replicas', (server) => server.config('SET', 'min-replicas-to-write', 1), /NOREPLICAS.*start its/],
    ['lets the user only read', (server) => server.acl('SETUSER', 'default', '-@write'), /let the URL's user/],
  ])('costs no older result when it %s', async (_, spoil, message, shards = 3) => {
    const { submit, connection, queue } = await startServer();
    const older = sharedDisk();
    const { root } = older;
    await older.workAll(await older.submit());
    const state = () => [listing(root), ...['_summary.json', ...PARTS].map((name) => textOf(root, 'out', name))];
    const before = state();

    await spoil(connection);
    expect(await submit(root, ...JOB, '--shards', String(shards))).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(message),
    });
    expect(state()).toEqual(before);
    expect(await queue.getJobCounts('waiting', 'delayed')).toEqual({ waiting: 0, delayed: 0 });
  });

  test('is left by a worker once its name leads to another', async () => {
    const [old, next] = [await startServer(), await startServer()];
    let primary = old;
    const url = urlOf(await listen(createServer((socket) => relay(socket, primary.port))));
    const root = small();
    const worker = old.work(root, undefined, '--redis', url);
    let said = '';
    worker.child.stderr.on('data', (block) => {
      said += block;
    });
    expect((await old.submit(root, ...JOB, '--wait')).status).toBe(0);

    await demote(old.connection);
    await until(() => said.includes('READONLY'));
    primary = next;
    // A worker has two connections. If a job comes when only one has moved, it may notice that only ten seconds later.
    await until(async () => (await statOf(next.connection, 'connected_clients')) >= 3);
    expect((await next.submit(root, ...JOB, '--shards', '2', '--wait')).status).toBe(0);
    const complaints = said.match(/.*READONLY.*/g);
    expect(complaints).toEqual([...new Set(complaints)]);
  });
});

describeWithServer('rediss://', () => {
  test('sends the server name, and checks the certificate', async () => {
    const { port, command } = await startServer();
    const cwd = scratch();
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert';
    execFileSync('openssl', [...request.split(' '), '-subj', '/CN=localhost'], { cwd, stdio: 'ignore' });
    const context = createSecureContext({ key: textOf(cwd, 'key'), cert: textOf(cwd, 'cert') });
    // Like a hosted service's gateway, it has no certificate for a client that names nobody.
    const SNICallback = (name, choose) => choose(null, name === 'localhost' ? context : undefined);
    const gateway = await listen(
      createTlsServer({ SNICallback }, (socket) => relay(socket, port)),
      'localhost',
    );
    const status = ['status', '--redis', urlOf(gateway).replace('redis:', 'rediss:').replace('127.0.0.1', 'localhost')];
    expect(await command(status).done).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
    const env = { NODE_EXTRA_CA_CERTS: join(cwd, 'cert') };
    expect(await command(status, { env }).done).toMatchObject({ status: 0, stdout: 'no jobs\n', stderr: '' });
  });
}, ['openssl']);

test.each([
  ['rediss://queue.example.', 'queue.example'],
  ['valkeys://queue.example:6380', 'queue.example'],
  ['rediss://127.0.0.1', undefined],
  ['rediss://[::1]', undefined],
])('the server name of %s is %s', (url, servername) => {
  expect(parseAddress(url).options.tls).toEqual({ servername });
});
