import { Output } from '../../../assembly/abi.js';
import type { OutputFormat } from '../format.js';
import { NPY } from '../npy/format.js';

function arrowFormat(isFile: boolean, hasPlanes: boolean): OutputFormat {
  return {
    writer: Output.ValuesAndPlanes,
    extensions: ['arrow', 'arrows'],
    columns: 'fixed',
    isColumnar: true,
    hasPlanes: hasPlanes || undefined,
    chunkBytes: hasPlanes ? NPY.chunkBytes : 2 << 20,
    refusals: {
      ifTerminal: 'Arrow is binary; pipe it to a reader, or give -o FILE.arrow',
      ifCompressed: 'Arrow output is not compressed; drop the last extension, or write Parquet',
    },
    variant: ({ extension, isStream, wantsPlanes }) => arrowFormat(!isStream && extension !== 'arrows', wantsPlanes),
    async load() {
      const [{ createContainer }, { createEncoder }] = await Promise.all([
        import('./container.js'),
        import('./encoder.js'),
      ]);
      return { createContainer: (shape) => createContainer(shape, isFile, hasPlanes), createEncoder };
    },
  };
}

export const ARROW = arrowFormat(true, true);
