// Outputs that are written in place: /dev/null, /dev/stderr, a named pipe.

import { closeSync, constants, openSync, statSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, wrapIoError } from './errors.js';
import { type AtomicFile, StreamSink, writeFully } from './sink.js';

const POLL_MILLISECONDS = 20;

function wrapStream(stream: Writable, name: string, signal: AbortSignal, close?: () => void): AtomicFile {
  const sink = new StreamSink(stream, signal, name);
  const release = (): void => {
    sink.release();
    close?.();
  };
  return { write: (bytes) => sink.write(bytes), publish: async () => {}, release };
}

/** Opens a named pipe in non-blocking mode, so that a missing or slow reader cannot delay signal handlers. */
async function openPipe(name: string, signal: AbortSignal): Promise<AtomicFile> {
  const { Socket } = await import('node:net');
  for (;;) {
    signal.throwIfAborted();
    try {
      const socket = new Socket({ fd: openSync(name, constants.O_WRONLY | constants.O_NONBLOCK), readable: false });
      return wrapStream(socket, name, signal, () => socket.destroy());
    } catch (error) {
      if (errorCode(error) !== 'ENXIO') throw error;
      await sleep(POLL_MILLISECONDS);
    }
  }
}

export async function openDevice(name: string, signal: AbortSignal): Promise<AtomicFile> {
  // The standard streams cannot be reopened by name when they are sockets, as they are under systemd.
  if (name === '/dev/stdout') return wrapStream(process.stdout, name, signal);
  if (name === '/dev/stderr') return wrapStream(process.stderr, name, signal);
  try {
    if (statSync(name).isFIFO()) return await openPipe(name, signal);
    const fd = openSync(name, 'a');
    return {
      write: (bytes) => writeFully(name, fd, bytes, null),
      publish: async () => {},
      release: () => closeSync(fd),
    };
  } catch (error) {
    throw wrapIoError(error, name, 'write');
  }
}
