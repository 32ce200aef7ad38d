// The planes of `--planes` and `--history`. Any mask column is one too.

import { CellType, Needs, Plane as PlaneId, Want } from '../../assembly/abi.js';
import { ALL_RULES, GAME_RULES, RULE_SETS, type RuleSet } from '../rules/index.js';
import { type COLUMNS, type ColumnSpec, columnNamed, RESULT_COLUMNS, type ResultColumn } from './columns.js';
import { isIn, namesIn } from './names.js';

/** A plane is zeros in a row that lacks what it `needs`. */
interface PlaneRow extends Pick<ColumnSpec, 'field' | 'piece' | 'rules' | 'needs' | 'wants'> {
  id: PlaneId;
  /** How many boards' worth of bytes it takes, if not one. */
  layers?(rules: (typeof RULE_SETS)[RuleSet]): number;
}

const OF_ANY_BOARD = { rules: ALL_RULES, needs: Needs.Board };
const OF_RIGHTS = { id: PlaneId.Mask, rules: ['chess'], needs: Needs.Board, wants: Want.Key } as const;

// biome-ignore format: a row a line
export const PLANES = {
  counts: { ...OF_ANY_BOARD, id: PlaneId.Counts, wants: Want.Counts, layers: ({ sides }) => sides },
  attacks: { ...OF_ANY_BOARD, id: PlaneId.Attacks, wants: Want.Counts, layers: ({ sides }) => sides },
  pieces: { ...OF_ANY_BOARD, id: PlaneId.Pieces, wants: 0, layers: ({ sides, pieceKinds }) => sides * pieceKinds.length },
  side: { id: PlaneId.Side, rules: GAME_RULES, needs: Needs.Board, wants: Want.Side },
  castling: { ...OF_RIGHTS, field: 'castlingRooks' },
  en_passant: { ...OF_RIGHTS, field: 'enPassant' },
  legal: { id: PlaneId.Legal, rules: GAME_RULES, needs: Needs.LegalBoard, wants: Want.Status, layers: ({ size }) => (size ? size.width * size.height : 0) },
} satisfies Record<string, PlaneRow>;

type MaskColumn = { [Name in ResultColumn]: (typeof COLUMNS)[Name]['type'] extends CellType.Mask ? Name : never };

export type Plane = keyof typeof PLANES | MaskColumn[ResultColumn];

/** A plane that the expressions compute: a column of `--add`, a result that is a number, or a field. */
export interface AddedPlane {
  added: string;
}

/** Each `history` in a list of planes stands for the pieces of one more position before. */
export type ListedPlane<Added = AddedPlane> = Plane | 'history' | Added;

export const MAX_HISTORY = 16;
const HISTORY: PlaneRow = { ...PLANES.pieces, id: PlaneId.History, rules: GAME_RULES, wants: Want.Ply };

export const PLANE_NAMES = [
  ...new Set([...namesIn(PLANES), ...RESULT_COLUMNS.filter((name) => columnNamed(name).type === CellType.Mask)]),
] as Plane[];

export function planeNamed(name: ListedPlane): PlaneRow {
  if (name === 'history') return HISTORY;
  if (typeof name === 'object') return { id: PlaneId.Mask, rules: GAME_RULES, needs: Needs.Board, wants: 0 };
  return isIn(PLANES, name) ? PLANES[name] : { ...columnNamed(name), id: PlaneId.Mask };
}

export function countLayers(planes: readonly ListedPlane[], rules: RuleSet): number {
  return planes.reduce((sum: number, plane) => sum + (planeNamed(plane).layers?.(RULE_SETS[rules]) ?? 1), 0);
}
