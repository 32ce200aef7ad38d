// `--play` and `--plies`: where an input's moves are, and which positions give rows.

import { LAST_PLY, Moves, Option } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { GRID_RULES } from '../../rules/index.js';
import { type Hints, holdsGames, type Layout } from '../layout.js';
import { indexOfField, unknownField } from './board-field.js';

/** Bare moves take a sixth of the bytes of their positions' FENs, and moves with clocks about half. */
export const EXPANSIONS = { bare: 8, withClocks: 2 };

function withPlayedField(file: string, layout: Layout, play: string): Layout {
  if (layout.moves === Moves.InPlaceOfBoard) return layout;
  const isGrid = layout.rules === GRID_RULES;
  if (layout.moves || !layout.fields.length || isGrid) {
    const what = isGrid ? 'ChessCover' : `${layout.format} input`;
    throw new UsageError(`${file}: --play names a field of moves, and does not apply to ${what}`);
  }
  const names = layout.fields.map(({ name }) => name);
  const movesField = indexOfField(names, play);
  if (movesField < 0) throw unknownField(file, play, names, '--play');
  return { ...layout, moves: Moves.InField, movesField };
}

/** The field that holds nothing but the moves, or else a number that no field has. */
function fieldOfMoves({ moves, movesField = -1, format, options, fields, boardField, boardPath }: Layout): number {
  if (moves !== Moves.InPlaceOfBoard) return movesField;
  if (format !== 'json' || options & Option.ArrayRecords) return boardField;
  return fields.findIndex(({ name }) => boardPath.length === 1 && name === boardPath[0]);
}

/** Completes a layout that has its boards, or its moves in their place. */
export function withMoves(file: string, found: Layout, { play, plies: given }: Hints): Layout {
  const canPlay = play !== undefined && (found.hasRecords || found.fields.some(({ name }) => name === play));
  const layout = canPlay ? withPlayedField(file, found, play) : found;
  if (given && !layout.moves && layout.hasRecords)
    throw new UsageError(`${file}: --plies applies only to games; if a field holds moves, name it with --play`);
  const hasOwnStart = layout.moves === Moves.InField || !holdsGames(layout);
  const plies = given ?? (hasOwnStart ? undefined : { first: 0, last: LAST_PLY });
  if (!plies || plies.first === plies.last) return { ...layout, plies, expansion: 1 };
  const leftOut = fieldOfMoves(layout);
  const fields = layout.fields.map((field, index) =>
    index === leftOut ? { ...field, isLeftOut: true as const } : field,
  );
  return { expansion: EXPANSIONS.bare, ...layout, plies, fields };
}
