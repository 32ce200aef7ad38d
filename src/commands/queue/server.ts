// The connection to Redis or Valkey. BullMQ and ioredis are optional, and are loaded here alone.

import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as BullMq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { AbortError, AttackmapError, IoError, messageOf, UsageError } from '../../errors.js';
import { errorCode } from '../../io/errors.js';
import { COMMAND_URL } from '../../paths.js';

export const QUEUE_NAME = 'attackmap';
const CONNECT_MILLISECONDS = 5000;
/** A command waits this long for a server that has gone away. */
const REPLY_MILLISECONDS = 30_000;
const RECONNECT_MILLISECONDS = 500;

/** The replies of a server that takes no writes, and the advice for each. */
const WRITE_REFUSALS: [RegExp, string][] = [
  [/\b(?:READONLY|MASTERDOWN|UNBLOCKED)\b/, "it is a replica; give the primary's URL"],
  [/\bOOM\b/, 'raise its maxmemory, or free some of it'],
  [/\bMISCONF\b/, 'it cannot save to its disk; see its log'],
  [/\bNOREPLICAS\b/, 'start its replicas, or lower min-replicas-to-write'],
];
const ADVICE: [RegExp, string][] = [
  ...WRITE_REFUSALS,
  [/\b(?:WRONGPASS|NOAUTH)\b/, "check the URL's user and password"],
  [/\bNOPERM\b|can't (?:run|access)/, `let the URL's user run scripts, and write the keys bull:${QUEUE_NAME}:*`],
  [/altnames/, 'give the host name that its certificate has'],
  [/self.signed|unable to (?:verify|get)/, "name its authority's certificate in NODE_EXTRA_CA_CERTS"],
];

export interface Address {
  /** The host and port: all that messages show of the URL. */
  name: string;
  options: Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'>;
}

export function parseAddress(given: string | undefined): Address {
  if (!given) throw new UsageError('name the server with --redis URL or ATTACKMAP_REDIS_URL');
  try {
    const url = new URL(given);
    // After a bare / ? or # in a password, the start of that password would pass for the host and port.
    const isPlain = /^\/?\d*$/.test(url.pathname) && !url.search && !url.hash;
    if (!/^(?:redis|valkey)s?:$/.test(url.protocol) || !url.hostname || !isPlain) throw new RangeError();
    const port = Number(url.port || 6379);
    const host = url.hostname.replace(/^\[|\]$/g, '');
    // Node sends no server name unless told to. RFC 6066 allows neither an address nor a closing dot there.
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    const options = {
      host,
      port,
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || undefined,
      tls: ['rediss:', 'valkeys:'].includes(url.protocol) ? { servername } : undefined,
    };
    return { name: `${url.hostname}:${port}`, options };
  } catch {
    throw new UsageError(
      "the server's URL must be redis://HOST:PORT/DB, or rediss:// for TLS, with any USER:PASSWORD percent-encoded",
    );
  }
}

/** Node looks for the packages beside attackmap, wherever the user happens to be. */
function installCommand(): string {
  const packages = 'bullmq@6 ioredis@6';
  const [project = ''] = fileURLToPath(new URL('../../..', COMMAND_URL)).split(`${sep}node_modules${sep}`);
  return existsSync(join(project, 'package.json'))
    ? `in ${project}, run: npm install ${packages}`
    : `run: npm install --global ${packages}`;
}

async function loadPackages(): Promise<[typeof BullMq, { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if (!errorCode(error)?.endsWith('MODULE_NOT_FOUND')) throw error;
    throw new UsageError(`the queue needs two more packages; ${installCommand()}`, 'missing-dependency');
  }
}

export class Server {
  readonly bullmq: typeof BullMq;
  readonly connection: Redis;
  readonly #address: Address;
  readonly #signal: AbortSignal;
  #queue: BullMq.Queue<unknown> | undefined;

  private constructor(address: Address, bullmq: typeof BullMq, connection: Redis, signal: AbortSignal) {
    this.#address = address;
    this.bullmq = bullmq;
    this.connection = connection;
    this.#signal = signal;
  }

  /** The first connection is tried once. One that breaks later is made again. */
  static async connect(address: Address, signal: AbortSignal): Promise<Server> {
    const [bullmq, { Redis }] = await loadPackages();
    const retryStrategy = (): number => RECONNECT_MILLISECONDS;
    // After a failover the old primary keeps its connections open, while its name leads to the new one.
    const reconnectOnError = ({ message }: Error): boolean => WRITE_REFUSALS.some(([reply]) => reply.test(message));
    const connection = new Redis({ ...address.options, maxRetriesPerRequest: null, retryStrategy, reconnectOnError });
    const server = new Server(address, bullmq, connection, signal);
    try {
      const ready = new Promise((resolve, reject) => connection.once('ready', resolve).on('error', reject));
      await server.request(ready, CONNECT_MILLISECONDS);
      return server;
    } catch (error) {
      server.close();
      throw error;
    }
  }

  get name(): string {
    return this.#address.name;
  }

  get queue(): BullMq.Queue<unknown> {
    // The event can be ignored, since each failed request also rejects.
    this.#queue ??= new this.bullmq.Queue<unknown>(QUEUE_NAME, { connection: this.connection }).on('error', () => {});
    return this.#queue;
  }

  /** The result has no `cause`, since ioredis attaches the failed command to its errors, password and all. */
  toIoError(error: unknown): IoError {
    const { password } = this.#address.options;
    // A server that does not know a command quotes its arguments, perhaps cut short. A script's hash tells users nothing.
    const reply = (messageOf(error) || errorCode(error) || 'no connection').replace(
      /(?:,? with args beginning|\.? script: ).*|\.$/s,
      '',
    );
    const reason = password ? reply.replaceAll(password, '***') : reply;
    const advice = ADVICE.find(([pattern]) => pattern.test(reply))?.[1] ?? 'check that it is up, and its URL';
    return new IoError('queue-server', `cannot use the server at ${this.name}: ${reason}; ${advice}`);
  }

  /** Awaits a reply, with a timeout, and stops at an interruption. */
  async request<Reply>(pending: Promise<Reply>, milliseconds = REPLY_MILLISECONDS): Promise<Reply> {
    let stop = (): void => {};
    const stopped = new Promise<never>((_, reject) => {
      stop = () => reject(this.#signal.aborted ? new AbortError(this.#signal.reason) : new Error('it does not answer'));
    });
    const timer = setTimeout(stop, this.#signal.aborted ? 0 : milliseconds);
    this.#signal.addEventListener('abort', stop);
    try {
      return await Promise.race([pending, stopped]);
    } catch (error) {
      throw error instanceof AttackmapError ? error : this.toIoError(error);
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener('abort', stop);
    }
  }

  close(): void {
    this.connection.disconnect();
  }
}
