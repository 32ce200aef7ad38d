// Lists the entries of a ZIP file, and reads each as a stream.

import { isUtf8 } from 'node:buffer';
import { closeSync, createReadStream, fstatSync, openSync, read } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { InputError, isOutOfMemory, messageOf } from '../errors.js';
import { readFully } from '../io/body.js';
import { wrapIoError } from '../io/errors.js';
import { type Entry, fromRandomAccessReaderPromise, getFileNameLowLevel, RandomAccessReader } from '../vendor/yauzl.js';
import { corruptArchive } from './errors.js';

export interface ZipEntry {
  archive: string;
  name: string;
  /** The offset of the entry's data in the archive. */
  start: number;
  storedBytes: number;
  /** `other` is an encrypted entry, or an unsupported compression method. */
  method: 'stored' | 'deflated' | 'other';
  checksum: number;
}

const BLOCK_BYTES = 1 << 20;
const UTF8_FLAG = 0x800;
/** The record that ends an archive. Its last two bytes give the length of a comment, which follows it. */
const END_SIGNATURE = 'PK\x05\x06';
const END_BYTES = 22;
/** Room for the longest comment, and as much padding. */
const TAIL_BYTES = 128 << 10;

function wrapError(error: unknown, archive: string, file: string): Error {
  if ((error as NodeJS.ErrnoException).syscall || isOutOfMemory(error)) return wrapIoError(error, archive, 'read');
  return corruptArchive(file, 'ZIP', `corrupt or cut off (${messageOf(error)})`);
}

/**
 * An entry's path under the archive, without the `./`, `/` or drive that some archivers put first. Those on Linux and
 * macOS may write UTF-8 without its flag, which yauzl takes for code page 437.
 */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = isUtf8(fileNameRaw) ? UTF8_FLAG : generalPurposeBitFlag;
  const stored = getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
  const names = stored.replace(/^[a-z]:\//i, '').split('/');
  if (names.includes('..')) throw new Error(`the entry ${stored} leads out of it`);
  // A folder's entry keeps its last slash.
  return names.filter((name, index) => name !== '.' && (name || index === names.length - 1)).join('/');
}

/** Unlike yauzl's own reader of files, this can be told the archive's size. */
class FileReader extends RandomAccessReader {
  constructor(fd: number) {
    super();
    this.read = (buffer, offset, length, position, done) => read(fd, buffer, offset, length, position, done);
  }
}

/** The archive's size without the zeros or blanks after its end, which yauzl refuses. bsdtar pads to whole blocks. */
function unpaddedSize(archive: string, fd: number): number {
  const { size } = fstatSync(fd);
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  readFully(archive, fd, tail, size - tail.length);
  const start = tail.lastIndexOf(END_SIGNATURE);
  if (start < 0 || start + END_BYTES > tail.length) return size;
  const padding = tail.subarray(start + END_BYTES + tail.readUInt16LE(start + END_BYTES - 2));
  return padding.every((byte) => byte <= 0x20) ? size - padding.length : size;
}

/** Returns null if the file lacks the ZIP signature. */
export async function listZip(archive: string, isWanted: (name: string) => boolean): Promise<ZipEntry[] | null> {
  const entries: ZipEntry[] = [];
  let fd: number | undefined;
  try {
    fd = openSync(archive, 'r');
    const head = Buffer.alloc(Math.min(fstatSync(fd).size, 2));
    readFully(archive, fd, head, 0);
    if (head.toString() !== 'PK') return null;
    const reader = new FileReader(fd);
    const zip = await fromRandomAccessReaderPromise(reader, unpaddedSize(archive, fd), { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry);
      if (!isWanted(name)) continue;
      const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const method = !entry.canDecodeFileData() ? 'other' : entry.compressionMethod ? 'deflated' : 'stored';
      entries.push({ archive, name, start, storedBytes: entry.compressedSize, method, checksum: entry.crc32 });
    }
  } catch (error) {
    throw wrapError(error, archive, archive);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return entries;
}

/** `onRead` is told how many of the entry's compressed bytes have been read. */
export async function* readZipEntry(
  entry: ZipEntry,
  file: string,
  onRead: (bytes: number) => void,
): AsyncIterable<Uint8Array> {
  const { archive, start, storedBytes, method } = entry;
  if (method === 'other') {
    const cause =
      'the entry is encrypted, or packed by another method than deflate; unpack it first, as `7z x FILE` does';
    throw new InputError('corrupt-archive', cause, { file });
  }
  if (!storedBytes) {
    if (entry.checksum) throw wrapError(new Error('it has a checksum, but no bytes'), archive, file);
    return;
  }
  const stored = createReadStream(archive, { start, end: start + storedBytes - 1, highWaterMark: BLOCK_BYTES });
  const contents: Readable =
    method === 'stored' ? stored : pipeline(stored, createInflateRaw({ chunkSize: BLOCK_BYTES }), () => {});
  let checksum = 0;
  try {
    for await (const block of contents) {
      checksum = crc32(block, checksum);
      onRead(stored.bytesRead);
      yield block;
    }
    if (checksum !== entry.checksum) throw new Error('its checksum is wrong');
  } catch (error) {
    throw wrapError(error, archive, file);
  }
}
