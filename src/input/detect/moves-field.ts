// Chooses the field that holds the moves, and finds out where they start and how they are spelt.

import { Moves } from '../../../assembly/abi.js';
import { isGame } from '../../rules/index.js';
import { quote } from '../../text.js';
import type { Hints } from '../layout.js';
import { refusal } from './advice.js';
import {
  ambiguousField,
  type BoardField,
  type Candidate,
  filledValues,
  indexOfField,
  unknownField,
} from './candidate.js';
import { trimBlanks } from './shapes.js';
import { areGames, type GameRecord, looksLikeMoves, tryFields } from './trial.js';

/** This many moves that follow on from row to row are no accident. */
const MIN_JOINED_PLIES = 3;
const MAX_JOINED_ROWS = 12;

/** The games of a field of moves, each with its record's value of `boards`. */
function gamesOf({ values, records }: Candidate, boards?: Candidate): GameRecord[] {
  const boardOf = new Map(boards?.values.map((value, index) => [boards.records?.[index] ?? index, trimBlanks(value)]));
  return values
    .map((value, index) => ({ board: boardOf.get(records?.[index] ?? index), moves: trimBlanks(value) }))
    .filter(({ moves }) => moves);
}

const namesOf = (candidates: Candidate[]): string[] => candidates.map(({ name }) => name);

function playedField<Chosen extends Candidate>(candidates: Chosen[], play: string): Chosen | undefined {
  return candidates[indexOfField(namesOf(candidates), play)];
}

/** Whether each row has one move, or one for each side, and the next row goes on from there. */
function hasOneMoveARow(candidates: Candidate[], hints: Hints): boolean {
  const columns = candidates
    .map((candidate) => filledValues(candidate).slice(0, MAX_JOINED_ROWS))
    .filter((values) => values.some(looksLikeMoves) && values.every((value) => !/[^\d\s.]\s/.test(value)));
  return columns.slice(0, MAX_JOINED_ROWS).some((values, index) => {
    const withReplies = values.flatMap((value, row) => [value, columns[index + 1]?.[row] ?? '']);
    return [values, withReplies].some(
      (moves) => tryFields([{ moves: moves.join(' ') }], hints).plies >= MIN_JOINED_PLIES,
    );
  });
}

/** For records without boards, finds the field that `--play` names, or else the one that holds moves. */
export function findMovesField<Chosen extends Candidate>(
  file: string,
  candidates: Chosen[],
  hints: Hints,
): BoardField<Chosen> | null {
  const { play, rules, hasNoBoard } = hints;
  if (rules && !isGame(rules)) return null;
  const start = hasNoBoard ? undefined : candidates.find(({ isStart }) => isStart);
  const found =
    play === undefined
      ? candidates.filter((candidate) => candidate !== start && areGames(gamesOf(candidate, start), hints))
      : [playedField(candidates, play)].filter((played) => played !== undefined);
  const [chosen] = found;
  if (!chosen && play !== undefined) throw unknownField(file, play, namesOf(candidates), '--play');
  if (found.length > 1) throw ambiguousField(file, 'moves', namesOf(found), '--play');
  if (!chosen) return null;
  const trial = tryFields(gamesOf(chosen, start), hints);
  return { chosen, rules: trial.rules, firstRank: trial.firstRank, hasBoard: true, moves: Moves.InPlaceOfBoard };
}

/** Returns null, unless the fields are a table of moves, for which `--play` would give wrong rows. */
export function refuseMoveTable(file: string, candidates: Candidate[], hints: Hints): null {
  if (!hasOneMoveARow(candidates, hints)) return null;
  throw refusal({ name: file }, "a table with one move a row; join each game's moves in one field, or save it as PGN");
}

/**
 * Tries the moves that `--play` names on the boards that were found. Exports often have a game's last position beside
 * its moves, so a field that was only detected gives way if the moves start from the usual position and not from it.
 */
export function tryPlayedField<Chosen extends Candidate>(
  file: string,
  found: BoardField<Chosen>,
  candidates: Chosen[],
  hints: Hints,
): BoardField<Chosen> {
  const { rules, chosen } = found;
  const played = hints.play === undefined ? undefined : playedField(candidates, hints.play);
  if (!played || !isGame(rules)) return found;
  const games = gamesOf(played, chosen);
  const { firstRank } = tryFields(games, { ...hints, rules });
  const withBoards = games.filter(({ board }) => board);
  const [fromBoard, fromStart] = [withBoards, withBoards.map(({ moves }) => ({ moves }))];
  const mostlyPlay = (some: GameRecord[]): boolean => {
    const { goodGames, badGames } = tryFields(some, { ...hints, rules });
    return goodGames > badGames;
  };
  if (hints.field !== undefined || mostlyPlay(fromBoard) || !mostlyPlay(fromStart)) return { ...found, firstRank };
  const cause = `its moves can be played from the usual position, and not from the field ${quote(chosen.name)}`;
  return {
    ...(findMovesField(file, candidates, { ...hints, rules, hasNoBoard: true }) as BoardField<Chosen>),
    warnings: [`${file}: ${cause}, so --no-field is assumed`],
  };
}
