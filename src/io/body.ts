// A body is the bytes of a chunk of text, in a file or in memory.

import { copyBytes, readSync } from '#platform';
import { IoError } from '../errors.js';
import { wrapIoError } from './errors.js';

/** A range of an open file, which any thread can read for itself. */
export interface FileBody {
  kind: 'file';
  name: string;
  fd: number;
  start: number;
  length: number;
}

export interface MemoryBody {
  kind: 'memory';
  parts: Uint8Array[];
  length: number;
}

export type TextBody = FileBody | MemoryBody;

export function readFully(name: string, fd: number, target: Uint8Array, position: number): void {
  try {
    for (let done = 0; done < target.length; ) {
      const read = readSync(fd, target, done, target.length - done, position + done);
      if (!read) throw new IoError('input-changed', `${name}: it became shorter while it was read; run again`);
      done += read;
    }
  } catch (error) {
    throw wrapIoError(error, name, 'read');
  }
}

export function copyBody(body: TextBody, target: Uint8Array): void {
  if (body.kind === 'file') {
    readFully(body.name, body.fd, target, body.start);
    return;
  }
  let at = 0;
  for (const part of body.parts) {
    copyBytes(part, target, at);
    at += part.length;
  }
}

export function sliceParts(parts: Uint8Array[], start: number, end: number): MemoryBody {
  const sliced: Uint8Array[] = [];
  let at = 0;
  for (const part of parts) {
    if (at >= end) break;
    if (at + part.length > start) sliced.push(part.subarray(Math.max(start - at, 0), end - at));
    at += part.length;
  }
  return { kind: 'memory', parts: sliced, length: end - start };
}

export function sliceBody(body: TextBody, start: number, end: number): TextBody {
  return body.kind === 'memory'
    ? sliceParts(body.parts, start, end)
    : { ...body, start: body.start + start, length: end - start };
}

export function readBody(body: TextBody): Uint8Array {
  const bytes = new Uint8Array(body.length);
  copyBody(body, bytes);
  return bytes;
}
