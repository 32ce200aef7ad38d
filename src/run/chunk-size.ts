import type { Layout } from '../input/layout.js';
import type { RowSettings } from '../plan/settings.js';
import { countLayers } from '../schema/planes.js';

/** The usual chunk gives about half of what the core writes in one part, with this many planes. */
const USUAL_LAYERS = 16;
/** A chunk of Parquet is a row group, which should be as large as the memory for its planes allows. */
const ROW_GROUP_FACTOR = 8;

/** A chunk whose output takes several parts keeps its thread waiting for the chunks before it. */
export function chunkBytesFor(
  { rules, expansion = 1 }: Layout,
  { planes, labels }: RowSettings,
  usual: number,
): number {
  const width = Math.max(countLayers(planes, rules ?? 'chess') / USUAL_LAYERS, 1);
  return Math.ceil((usual * (labels?.to === 'parquet' ? ROW_GROUP_FACTOR : 1)) / expansion / width);
}
