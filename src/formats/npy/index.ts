import type { BoardSize } from '../../rules/index.js';

/** Always this long, so that the number of boards can be filled in at the end. */
const HEADER_BYTES = 128;
const MAGIC = '\x93NUMPY\x01\x00';

export function npyHeader(boards: number, planes: number, { width, height }: BoardSize): Uint8Array {
  const textBytes = HEADER_BYTES - MAGIC.length - 2;
  const text = `{'descr': '|u1', 'fortran_order': False, 'shape': (${boards}, ${planes}, ${height}, ${width}), }`;
  return Buffer.from(`${MAGIC}${String.fromCharCode(textBytes, 0)}${text.padEnd(textBytes - 1)}\n`, 'latin1');
}
