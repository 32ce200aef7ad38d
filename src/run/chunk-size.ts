import type { Layout } from '../input/layout.js';
import type { Settings } from '../plan/settings.js';
import { DEFAULT_GAME } from '../rules/index.js';
import { countLayers } from '../schema/planes.js';

/** With this many layers of planes, the usual chunk gives about half of what the core writes in one part. */
const USUAL_LAYERS = 16;
/** A chunk is one block of a columnar file beside the planes, which should be as large as memory allows. */
const COLUMNAR_FACTOR = 8;

/** Chunks are sized for their output to fit one part, since a thread that has several waits for the chunks before it. */
export function chunkBytesFor({ rules, expansion = 1 }: Layout, { planes, outputs }: Settings, usual: number): number {
  const width = Math.max(countLayers(planes, rules ?? DEFAULT_GAME) / USUAL_LAYERS, 1);
  const factor = outputs.slice(1).some(({ format }) => format.isColumnar) ? COLUMNAR_FACTOR : 1;
  return Math.ceil((usual * factor) / expansion / width);
}
