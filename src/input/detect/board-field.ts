// Chooses the field that holds the boards, in any format that has fields.

import { Moves } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { isCoverRow } from '../../rules/chesscover/index.js';
import { GRID_RULES, isGame, type RuleSet } from '../../rules/index.js';
import { listNames, plural, quote } from '../../text.js';
import type { Hints } from '../layout.js';
import { boardShape, likelyRules, looksLikeBoard, mostCommon, plainFen, trimBlanks } from './shapes.js';
import { holdsMoves, rulesOfMoves } from './trial.js';

/** A field and its values in the sample. A list of rows is given as JSON text. */
export interface Candidate {
  name: string;
  values: string[];
}

export interface BoardField<Chosen> {
  chosen: Chosen;
  rules: RuleSet | null;
  hasBoard: boolean;
  /** This is `Moves.InPlaceOfBoard` when the records have no boards, and the chosen field holds their moves. */
  moves: Moves;
}

function filledValues({ values }: Candidate): string[] {
  return values.map(trimBlanks).filter(Boolean);
}

/** Lists of pieces, such as `Q/R` or `["p","q"]`, are ChessCover boards only by accident. */
function hasEmptySquares({ values }: Candidate): boolean {
  return values.some((value) => /[U\d]|uu/.test(value));
}

/** What a field's values say about the rules. */
export function describeBoardField<Chosen extends Candidate>(chosen: Chosen, hints: Hints): BoardField<Chosen> {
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

/** For records without boards, finds the field that `--play` names, or else the one that holds moves. */
function findMovesField<Chosen extends Candidate>(
  file: string,
  candidates: Chosen[],
  { play, rules }: Hints,
): BoardField<Chosen> | null {
  if (rules && !isGame(rules)) return null;
  const names = candidates.map(({ name }) => name);
  const found =
    play === undefined
      ? candidates.filter((candidate) => holdsMoves(filledValues(candidate), rules))
      : [candidates[indexOfField(names, play)]];
  const [chosen] = found;
  if (!chosen && play !== undefined) throw unknownField(file, play, names, '--play');
  if (found.length > 1) {
    const several = listNames(found.map((candidate) => candidate?.name ?? ''));
    throw new UsageError(`${file}: several fields hold moves (${several}); choose one with --play`, 'ambiguous-input');
  }
  if (!chosen) return null;
  return { chosen, rules: rules ?? rulesOfMoves(filledValues(chosen)), hasBoard: true, moves: Moves.InPlaceOfBoard };
}

/**
 * Finds the one candidate that holds boards. Failing that, with `--play` or `seeksMoves`, it finds the one that holds
 * moves.
 */
export function findBoardField<Chosen extends Candidate>(
  file: string,
  candidates: Chosen[],
  hints: Hints,
): BoardField<Chosen> | null {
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
      throw new UsageError(
        `${file}: several fields hold boards (${listNames(names)}); choose one with ${how}`,
        'ambiguous-input',
      );
    }
    if (found[0]) return describeBoardField(found[0], hints);
  }
  return hints.play !== undefined || hints.seeksMoves ? findMovesField(file, candidates, hints) : null;
}

/** The position that `--field` gives by name or by number, or -1. */
export function indexOfField(names: string[], field: string): number {
  const index = names.indexOf(field);
  if (index >= 0) return index;
  return /^[1-9]\d*$/.test(field) && Number(field) <= names.length ? Number(field) - 1 : -1;
}

export function unknownField(file: string, field: string, names: string[], flag = '--field'): UsageError {
  return new UsageError(`${file}: ${flag} ${quote(field)} is not one of its fields, which are ${listNames(names)}`);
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
