// The connection to Redis or Valkey. BullMQ and ioredis are optional, and are loaded here alone.

import type * as BullMq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { AbortError, AttackmapError, IoError, messageOf, UsageError } from '../errors.js';
import { systemCode } from '../io/failure.js';

export const QUEUE_NAME = 'attackmap';
const CONNECT_MILLISECONDS = 5000;
/** A command waits this long for a server that has gone away. */
const REPLY_MILLISECONDS = 30_000;
const RECONNECT_MILLISECONDS = 500;

export interface Address {
  /** Host and port, which is all that messages show. */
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
    const options = {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port,
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || undefined,
      tls: ['rediss:', 'valkeys:'].includes(url.protocol) ? {} : undefined,
    };
    return { name: `${url.hostname}:${port}`, options };
  } catch {
    throw new UsageError(
      "the server's URL must be redis://HOST:PORT/DB, or rediss:// for TLS, with any USER:PASSWORD percent-encoded",
    );
  }
}

async function loadPackages(): Promise<[typeof BullMq, { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if (!systemCode(error)?.endsWith('MODULE_NOT_FOUND')) throw error;
    throw new UsageError(
      'the queue needs two more packages; install them beside attackmap: npm install bullmq@6 ioredis@6',
      'missing-dependency',
    );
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
    const connection = new Redis({ ...address.options, maxRetriesPerRequest: null, retryStrategy });
    const server = new Server(address, bullmq, connection, signal);
    try {
      const ready = new Promise((resolve, reject) => connection.once('ready', resolve).on('error', reject));
      await server.ask(ready, CONNECT_MILLISECONDS);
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
    // Failures reach whoever asked.
    this.#queue ??= new this.bullmq.Queue<unknown>(QUEUE_NAME, { connection: this.connection }).on('error', () => {});
    return this.#queue;
  }

  /** Has no `cause`, since ioredis attaches the failed command to its errors, password and all. */
  failure(error: unknown): IoError {
    const { password } = this.#address.options;
    // A server that does not know a command quotes its arguments, perhaps cut short.
    const said = (messageOf(error) || systemCode(error) || 'no connection').replace(/,? with args beginning.*/s, '');
    const reason = password ? said.replaceAll(password, '***') : said;
    return new IoError(
      'queue-server',
      `cannot use the server at ${this.name}: ${reason}; check that it is up, and its URL`,
    );
  }

  /** Waits for a reply, but not for ever, nor past an interruption. */
  async ask<Reply>(request: Promise<Reply>, milliseconds = REPLY_MILLISECONDS): Promise<Reply> {
    let stop = (): void => {};
    const stopped = new Promise<never>((_, reject) => {
      stop = () => reject(this.#signal.aborted ? new AbortError(this.#signal.reason) : new Error('it does not answer'));
    });
    const timer = setTimeout(stop, this.#signal.aborted ? 0 : milliseconds);
    this.#signal.addEventListener('abort', stop);
    try {
      return await Promise.race([request, stopped]);
    } catch (error) {
      throw error instanceof AttackmapError ? error : this.failure(error);
    } finally {
      clearTimeout(timer);
      this.#signal.removeEventListener('abort', stop);
    }
  }

  close(): void {
    this.connection.disconnect();
  }
}
