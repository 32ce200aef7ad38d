// zstd frames made by hand (RFC 8878), so that the tests need no compressor.

const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const BLOCK_BYTES = 1 << 16;

/** A frame of raw blocks. */
export function zstdFrame(contents: string | Uint8Array, windowLog = 17): Buffer {
  const bytes = Buffer.from(contents);
  const parts = [Buffer.from([...MAGIC, 0, (windowLog - 10) << 3])];
  for (let at = 0; at === 0 || at < bytes.length; at += BLOCK_BYTES) {
    const block = bytes.subarray(at, at + BLOCK_BYTES);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(at + BLOCK_BYTES >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** Frames of `size` bytes of text each. With `areSized`, each comes after a skippable frame that gives its size, as pzstd's do. */
export function zstdFrames(contents: string | Uint8Array, size: number, areSized = false): Buffer[] {
  const bytes = Buffer.from(contents);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => {
    const frame = zstdFrame(bytes.subarray(index * size, (index + 1) * size));
    const sizeFrame = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0, 0, 0, 0, 0]);
    sizeFrame.writeUInt32LE(frame.length, 8);
    return areSized ? Buffer.concat([sizeFrame, frame]) : frame;
  });
}

export function skippableFrame(length: number): Buffer {
  const frame = Buffer.alloc(8 + length, 'U');
  frame.writeUInt32LE(0x184d2a53);
  frame.writeUInt32LE(length, 4);
  return frame;
}

/** What `zstd -19` makes of `text`: compressed blocks, and a checksum in the last four bytes. */
export const PACKED = {
  text: 'UUU/UPU/UUU\nUUUU/QUUU\n'.repeat(60_000),
  bytes: Buffer.from(
    '28b52ffda440241400bc000062410307f00d203379de01f8f2786a1e0100ceff339f4d540000000100fdfff1ffb906024400' +
      '00000100fdff390002440000000100fdff390002440000000100fdff390002440000000100fdff390002440000000100fdff' +
      '390002440000000100fdff390002440000000100fdff390002440000000100fdff3900023d00000001003d8407400f9f9f47',
    'hex',
  ),
};
