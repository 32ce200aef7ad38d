// What `--types` can make of a field.

import { CellType } from '../../assembly/abi.js';

export const NUMBER_TYPES = { int: CellType.Integer, float: CellType.Float } as const;
export type NumberType = keyof typeof NUMBER_TYPES;
