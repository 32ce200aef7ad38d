// Chooses the fields of one input that PGN output writes as tags.

import type { PlanCell } from '../engine/plan.js';
import { keysOf } from '../input/field-keys.js';
import { type Field, fieldOfBoard, type Layout } from '../input/layout.js';
import type { FieldTable } from './cells.js';

/**
 * Each input has its own tags, so inputs need not agree on their fields. A game from PGN needs none. `read` are the
 * keys that expressions read, which the core no longer counts among a JSON record's other members.
 */
export function tagCells(layout: Layout, table: FieldTable, read: string[]): PlanCell[] {
  const { format, fields } = layout;
  if (format === 'pgn' || format === 'fen') return [];
  const isJson = format === 'json';
  const isMember = (key: string): boolean => isJson && !key.includes('.');
  const isData = ({ isOnRequest, ifUnwritten }: Field): boolean => !isOnRequest || ifUnwritten !== undefined;
  const keys = keysOf(fields).filter((key, index) => isData(fields[index] as Field) || isMember(key));
  const ofGame = [fieldOfBoard(layout), layout.movesField, ...(layout.startFields ?? [])];
  const cells = [...new Set([...keys, ...read.filter(isMember)])]
    .map((key) => table.numberOf(key))
    .filter((source) => !ofGame.includes(source))
    .map((source) => ({ source, name: table.keys[source] }));
  return isJson ? [...cells, { source: 'other fields' }] : cells;
}
