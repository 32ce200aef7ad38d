// Keeps two runs from writing one output. Each run creates its own lock file in the output's work folder and then looks
// for others, so at most one finds itself alone. No stale lock has to be replaced atomically.

import {
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { IoError } from '../errors.js';
import { errorCode, ignoreErrors } from './errors.js';

const PREFIX = 'lock+';
const HEARTBEAT_MS = 1000;
/** The lock of a run on another machine or in another container is stale after this long without a heartbeat. */
const STALE_MS = 10_000;
const MAX_ATTEMPTS = 4;

/** Returns a string that is equal for processes that can see each other's PIDs. */
function pidNamespace(): string {
  const boot = ignoreErrors(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8)) ?? '';
  const namespace = ignoreErrors(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return `${hostname().slice(0, 64)}-${boot}-${namespace}`.replace(/[^\w.-]/g, '');
}

/**
 * Returns a process's start time, which exposes a reused PID; '' if that is unknown; or null if the process is gone.
 */
function startTimeOf(pid: number): string | null {
  const stat = ignoreErrors(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  const fields = stat.replace(/^.*\) /s, '').split(' ');
  if (fields.length > 1) return fields[0] === 'Z' ? null : (fields[19] ?? '');
  try {
    process.kill(pid, 0);
    return '';
  } catch (error) {
    return errorCode(error) === 'EPERM' ? '' : null;
  }
}

let self: { namespace: string; startTime: string | null } | undefined;

/** Opens the file to get its mtime, because NFS answers a plain `stat` from its cache. */
function lastHeartbeat(path: string): number | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    return fstatSync(fd).mtimeMs;
  } catch {
    return lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** A symbolic link is refused, since the folder's contents will be removed. */
function makeWorkFolder(folder: string, output: string): void {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) mkdirSync(folder);
  else if (!stats.isDirectory())
    throw new IoError('io', `${output}: its work folder ${folder} is a link or a file; remove that`);
}

async function hasHeartbeat(path: string, signal: AbortSignal): Promise<boolean> {
  const first = lastHeartbeat(path);
  // Clocks differ between machines, so only a very old heartbeat is judged by its age.
  if (first === undefined || Date.now() - first > 60 * STALE_MS) return false;
  for (let waited = 0; waited < STALE_MS && lastHeartbeat(path) === first; waited += 100) {
    await sleep(100);
    signal.throwIfAborted();
  }
  return (lastHeartbeat(path) ?? first) !== first;
}

async function isAlive(folder: string, name: string, signal: AbortSignal): Promise<boolean> {
  const [, namespace, pid, startTime] = name.split('+');
  if (namespace !== self?.namespace) return hasHeartbeat(join(folder, name), signal);
  const found = startTimeOf(Number(pid));
  return found === startTime || found === '';
}

export class Lock {
  readonly #path: string;
  readonly #output: string;
  readonly #heartbeat: NodeJS.Timeout;

  private constructor(folder: string, output: string) {
    self ??= { namespace: pidNamespace(), startTime: startTimeOf(process.pid) };
    const nonce = Math.random().toString(36).slice(2);
    this.#path = join(folder, `${PREFIX}${self.namespace}+${process.pid}+${self.startTime}+${nonce}`);
    this.#output = output;
    writeFileSync(this.#path, '');
    const beat = (): void => ignoreErrors(() => utimesSync(this.#path, new Date(), new Date()));
    this.#heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  }

  /** Creates `folder` if need be. */
  static async take(folder: string, output: string, signal: AbortSignal): Promise<Lock> {
    for (let attempt = 1; ; attempt++) {
      let lock: Lock | undefined;
      try {
        makeWorkFolder(folder, output);
        lock = new Lock(folder, output);
        await lock.#removeStaleLocks(folder, signal);
        return lock;
      } catch (error) {
        lock?.release();
        // Two runs that start together both back off, and a run that ends removes the folder.
        const isRace = ['output-locked', 'EEXIST', 'ENOENT'].includes(errorCode(error) ?? '');
        if (!isRace || attempt === MAX_ATTEMPTS) throw error;
        await sleep(10 + Math.random() * 50);
      }
    }
  }

  async #removeStaleLocks(folder: string, signal: AbortSignal): Promise<void> {
    for (const name of readdirSync(folder)) {
      if (!name.startsWith(PREFIX) || join(folder, name) === this.#path) continue;
      if (await isAlive(folder, name, signal)) {
        const cause = `another run (process ${name.split('+')[2]}) is writing it; wait for that one, or stop it`;
        throw new IoError('output-locked', `${this.#output}: ${cause}`);
      }
      rmSync(join(folder, name), { force: true });
    }
  }

  /** False once another run has judged the lock stale, and removed it. */
  get isHeld(): boolean {
    return existsSync(this.#path);
  }

  assertHeld(): void {
    if (!this.isHeld)
      throw new IoError('output-locked', `${this.#output}: another run took it over while this one stood still`);
  }

  release(): void {
    clearInterval(this.#heartbeat);
    // A lock file that cannot be removed goes stale when this process ends.
    ignoreErrors(() => rmSync(this.#path, { force: true }));
  }
}
