import { Output } from '../../../assembly/abi.js';
import type { Container } from '../container.js';
import type { OutputFormat } from '../format.js';
import { type ObjectShape, shapeOf } from './reader.js';

/** Chunks are small, so that a loop that ends early has had little read and solved for nothing. */
const CHUNK_BYTES = 256 << 10;

/** The library's objects, which have the columns of JSON Lines. `onShape` hears what the next block's rows hold. */
export function objectFormat(onShape: (shape: ObjectShape) => void): OutputFormat {
  const container: Container = {
    prepare(_, plan) {
      const shape = shapeOf(plan);
      return { onBlock: () => onShape(shape) };
    },
  };
  return {
    writer: Output.Members,
    extensions: [''],
    columns: 'free',
    chunkBytes: CHUNK_BYTES,
    load: async () => ({ createContainer: () => container }),
  };
}
