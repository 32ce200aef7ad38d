// A minimal PNG encoder, for 8-bit indexed colour.

import { crc32, deflateSync } from 'node:zlib';
import type { PixelEncoder } from './svg-board.js';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const EIGHT_BIT_PALETTE = Buffer.from([8, 3, 0, 0, 0]);

function bigEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([bigEndian(data.length), body, bigEndian(crc32(body))]);
}

export const encodePng: PixelEncoder = ({ width, height }, palette, pixel) => {
  // Each row starts with a zero, which means that it is not filtered.
  const rows = Buffer.alloc((width + 1) * height);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) rows[row * (width + 1) + 1 + column] = pixel(column, row);
  }
  const png = Buffer.concat([
    SIGNATURE,
    chunk('IHDR', Buffer.concat([bigEndian(width), bigEndian(height), EIGHT_BIT_PALETTE])),
    chunk('PLTE', Buffer.from(palette.join('').replaceAll('#', ''), 'hex')),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
  return `data:image/png;base64,${png.toString('base64')}`;
};
