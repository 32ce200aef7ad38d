// ZIP archives made by hand (PKWARE's APPNOTE), so that the tests need no archiver.
import { crc32, deflateRawSync } from 'node:zlib';

const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
const halves = (...values) => Buffer.from(Uint16Array.from(values).buffer);

/** `entries` maps names to contents. The usual `flags` say that the names are UTF-8. */
export function zipOf(entries, isDeflated = true, flags = 0x800) {
  const files = [];
  const directory = [];
  for (const [name, contents] of Object.entries(entries)) {
    const [bytes, nameBytes] = [Buffer.from(contents), Buffer.from(name)];
    const stored = isDeflated ? deflateRawSync(bytes) : bytes;
    const sizes = [crc32(bytes), stored.length, bytes.length].map(word);
    const common = [halves(20, flags, isDeflated ? 8 : 0, 0, 0), ...sizes, halves(nameBytes.length, 0)];
    const start = Buffer.concat(files).length;
    files.push(word(0x04034b50), ...common, nameBytes, stored);
    directory.push(word(0x02014b50), halves(20), ...common, halves(0, 0, 0), word(0), word(start), nameBytes);
  }
  const parts = [files, directory].map((part) => Buffer.concat(part));
  const count = Object.keys(entries).length;
  const end = [word(0x06054b50), halves(0, 0, count, count), word(parts[1].length), word(parts[0].length), halves(0)];
  return Buffer.concat([...parts, ...end]);
}
