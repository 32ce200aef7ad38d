import { compressorFor } from '../../codecs/compress.js';
import type { Compression } from '../../schema/formats.js';
import type { Container, OutputShape } from '../container.js';

export async function createContainer(shape: OutputShape, compression: Compression | null): Promise<Container> {
  const compress = await compressorFor(compression);
  return { header: () => compress(shape.headerRow()) };
}
