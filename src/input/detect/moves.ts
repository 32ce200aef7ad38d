// `--play` and `--plies`: where an input's moves are, and which positions give rows.

import { LAST_PLY, Moves } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { factsOf, GAME_RULES, GRID_RULES, type RuleSet } from '../../rules/index.js';
import { listChoices } from '../../text.js';
import { fieldOfBoard, fieldOnRequest, type Hints, holdsGames, type Layout } from '../layout.js';
import { indexOfField, START_FIELDS, unknownField } from './candidate.js';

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
function fieldOfMoves(layout: Layout): number {
  return layout.moves === Moves.InPlaceOfBoard ? fieldOfBoard(layout) : (layout.movesField ?? -1);
}

/**
 * Finds the fields beside the moves that say how a game starts. JSON records past the sample may be the first to have
 * one, so there they become fields in any case.
 */
function withGameFields(layout: Layout, { hasNoBoard }: Hints): Layout {
  const { format, moves } = layout;
  const hasStarts = moves === Moves.InPlaceOfBoard && !hasNoBoard && (format === 'json' || format === 'parquet');
  const startNames = hasStarts ? START_FIELDS : [];
  const isLate = (name: string): boolean =>
    layout.mayHaveMoreFields && !layout.fields.some((field) => field.name === name);
  const fields = [...layout.fields, ...['variant', 'Variant', ...startNames].filter(isLate).map(fieldOnRequest)];
  const numbersOf = (isWanted: (name: string) => boolean): number[] =>
    fields.flatMap(({ name }, index) => (isWanted(name) ? [index] : []));
  return {
    ...layout,
    fields,
    variantFields: numbersOf((name) => name.toLowerCase() === 'variant'),
    startFields: numbersOf((name) => startNames.includes(name)),
  };
}

function withNotation(file: string, layout: Layout, hints: Hints): Layout {
  const { rules, moves, hasRecords } = layout;
  for (const [option, flag] of [
    ['letters', '--letters'],
    ['firstRank', '--first-rank'],
  ] as const) {
    const hasOption = (name: RuleSet): boolean => factsOf(name).notationOption === option;
    if (hints[option] !== undefined && hasRecords && !(moves && rules && hasOption(rules)))
      throw new UsageError(
        `${file}: ${flag} applies only to the moves of ${listChoices(GAME_RULES.filter(hasOption))}`,
      );
  }
  return { ...layout, letters: hints.letters, firstRank: hints.firstRank ?? layout.firstRank };
}

/** Completes a layout that has its boards, or its moves in their place. */
export function withMoves(file: string, found: Layout, hints: Hints): Layout {
  const { play, plies: given } = hints;
  const canPlay = play !== undefined && (found.hasRecords || found.fields.some(({ name }) => name === play));
  const played = withNotation(file, canPlay ? withPlayedField(file, found, play) : found, hints);
  const layout = holdsGames(played) && played.format !== 'pgn' ? withGameFields(played, hints) : played;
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
