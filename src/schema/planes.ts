import { Plane as PlaneId, Want } from '../../assembly/abi.js';
import type { RuleSet } from './rule-sets.js';
import { RULE_SETS } from './rule-sets.js';

interface PlaneRow {
  id: PlaneId;
  /** Bits of `Want`. */
  wants: number;
  /** How many boards' worth of bytes it takes. */
  layers(rules: (typeof RULE_SETS)[RuleSet]): number;
}

export const PLANES = {
  counts: { id: PlaneId.Counts, wants: Want.Counts, layers: ({ sides }) => sides },
  attacks: { id: PlaneId.Attacks, wants: Want.Counts, layers: ({ sides }) => sides },
  pieces: { id: PlaneId.Pieces, wants: 0, layers: ({ sides, pieceKinds }) => sides * pieceKinds.length },
} satisfies Record<string, PlaneRow>;

export type Plane = keyof typeof PLANES;

export function countLayers(planes: readonly Plane[], rules: RuleSet): number {
  return planes.reduce((sum, plane) => sum + PLANES[plane].layers(RULE_SETS[rules]), 0);
}
