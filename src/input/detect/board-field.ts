// Chooses the field that holds the boards, in any format that has fields.

import { Moves } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { isCoverRow } from '../../rules/chesscover/index.js';
import { GRID_RULES } from '../../rules/index.js';
import { plural, quote } from '../../text.js';
import type { Hints } from '../layout.js';
import { ambiguousField, type BoardField, type Candidate, filledValues } from './candidate.js';
import { findMovesField, refuseMoveTable, tryPlayedField } from './moves-field.js';
import { boardShape, likelyRules, looksLikeBoard, mostCommon, plainFen } from './shapes.js';

/** Lists of pieces, such as `Q/R` or `["p","q"]`, are ChessCover boards only by accident. */
function hasEmptySquares({ values }: Candidate): boolean {
  return values.some((value) => /[U\d]|uu/.test(value));
}

/** What a field's values say about the rules. */
function describeBoardField<Chosen extends Candidate>(chosen: Chosen, hints: Hints): BoardField<Chosen> {
  const values = filledValues(chosen);
  const wellFormed = mostCommon(
    values.map((value) => boardShape(plainFen(value))?.rules ?? (isCoverRow(value) ? GRID_RULES : null)),
  );
  return {
    chosen,
    rules: hints.rules ?? wellFormed ?? mostCommon(values.map(likelyRules)),
    hasBoard: wellFormed !== null,
    moves: Moves.None,
  };
}

function findBoards<Chosen extends Candidate>(file: string, candidates: Chosen[], hints: Hints): Chosen | undefined {
  const isBoard = (value: string): boolean => boardShape(value) !== null;
  const mostly = (test: typeof isBoard) => (values: string[]) =>
    values.filter(test).length * 2 >= Math.max(values.length, 1);
  const fitsRules = (value: string): boolean => isBoard(value) && likelyRules(value) === hints.rules;
  const filled = candidates.map(filledValues);
  for (const holdsBoards of [
    mostly(fitsRules),
    mostly(isBoard),
    (values: string[]) => values.some(isBoard),
    mostly(looksLikeBoard),
  ]) {
    const possible = candidates.filter((_, index) => holdsBoards(filled[index] as string[]));
    const found = possible.some(hasEmptySquares) ? possible.filter(hasEmptySquares) : possible;
    if (found.length > 1) {
      const names = found.map(({ name }) => name);
      const how = new Set(names).size < names.length ? '--field and its number, from 1' : '--field';
      throw ambiguousField(file, 'boards', names, how);
    }
    if (found[0]) return found[0];
  }
  return undefined;
}

/** Describes the field that `--field` names. */
export function useNamedField<Chosen extends Candidate>(
  file: string,
  named: Chosen,
  candidates: Chosen[],
  hints: Hints,
): BoardField<Chosen> {
  const found = describeBoardField(named, hints);
  // Beside moves, the field may be empty throughout the sample.
  if (hints.play !== undefined && !filledValues(named).length)
    found.rules ??= findMovesField(file, candidates, hints)?.rules ?? null;
  if (!found.rules) throw unknownRules(file, named.name);
  return tryPlayedField(file, found, candidates, hints);
}

/**
 * Finds the one candidate that holds boards or, failing that and with `--play` or `seeksMoves`, the one that holds moves.
 * Moves are sought first under `--no-field`, and in records that say where their game starts.
 */
export function findBoardField<Chosen extends Candidate>(
  file: string,
  candidates: Chosen[],
  hints: Hints,
): BoardField<Chosen> | null {
  const { play, hasNoBoard, seeksMoves } = hints;
  const start = candidates.find((candidate) => candidate.isStart && filledValues(candidate).some(boardShape));
  const games = hasNoBoard || (start && play === undefined) ? findMovesField(file, candidates, hints) : null;
  if (games) return games;
  const boards = hasNoBoard ? undefined : (play !== undefined && start) || findBoards(file, candidates, hints);
  if (boards) return tryPlayedField(file, describeBoardField(boards, hints), candidates, hints);
  if (play === undefined && !seeksMoves) return null;
  return findMovesField(file, candidates, hints) ?? refuseMoveTable(file, candidates, hints);
}

export function unknownRules(file: string, field: string): UsageError {
  return new UsageError(
    `${file}: the field ${quote(field)} holds nothing like a board; check --field, or give --rules`,
  );
}

/** Throws if `--names` has fewer names than the records have fields, which may be why no board was found. */
export function checkNames(file: string, { names }: Hints, width: number): null {
  if (!names || names.length >= width) return null;
  throw new UsageError(`${file}: --names gives ${plural(names.length, 'name')}, but its records have ${width} fields`);
}
