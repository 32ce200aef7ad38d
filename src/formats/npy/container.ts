import type { Container, OutputShape } from '../container.js';

/** The header is always this long, so that the number of rows can be filled in at the end. */
const HEADER_BYTES = 128;
const MAGIC = '\x93NUMPY\x01\x00';

export function createContainer(shape: OutputShape): Container {
  const finalHeader = (rows: number): Uint8Array => {
    const { layers, height, width } = shape.planeShape;
    const textBytes = HEADER_BYTES - MAGIC.length - 2;
    const text = `{'descr': '|u1', 'fortran_order': False, 'shape': (${rows}, ${layers}, ${height}, ${width}), }`;
    return Buffer.from(`${MAGIC}${String.fromCharCode(textBytes, 0)}${text.padEnd(textBytes - 1)}\n`, 'latin1');
  };
  return { header: () => finalHeader(0), finalHeader };
}
