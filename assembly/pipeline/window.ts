// Lays out a game's rows for a plan whose steps read other plies. The rows that the block decides get a margin of
// `plan.pliesBefore` and `plan.pliesAfter` hidden rows, so where a game crosses blocks some plies are in both.

import { BLOCK_SIZE } from '../core/block';
import { margins } from '../core/margins';
import { plan } from '../core/plan';
import { Record } from '../core/record';
import { rowRange } from '../core/step';
import { Game, GAME_BYTES } from '../games/game';
import { MoveList } from '../games/move-list';
import { firstWantedPly, replay } from '../games/replay';
import { GameRules } from '../rules/rule-set';

const savedGame = changetype<Game>(memory.data(<i32>GAME_BYTES, 16));

/** For a game that the block before has cut: the first ply that it left undone. */
let nextPly: u32 = 0;
let isContinued = false;

export function abandonWindow(): void {
  margins.isCut = false;
}

export function beginWindow(): void {
  isContinued = margins.isCut;
  margins.isCut = false;
  margins.gameStarts = margins.hiddenRows = 0;
  margins.rowCount = margins.repeatedCount = 0;
}

/** Notes that the block has gained `count` rows of one record. */
export function addToWindow(count: u32): void {
  margins.gameStarts |= (<u64>1) << margins.rowCount;
  margins.rowCount += count;
}

/**
 * Adds the game's next rows to the block, with at most `limit` that are not in a margin. Returns how many those are,
 * or 0 if the block has no room for one. The game is done unless `margins.isCut`.
 */
export function replayWindow<R extends GameRules>(rules: R, record: Record, moveList: MoveList, limit: u32): u32 {
  const row = margins.rowCount;
  const firstWanted = firstWantedPly(moveList.moveCount);
  const gameEnd = moveList.moveCount + 1;
  const wantedEnd = min(moveList.moveCount, plan.lastPly) + 1;
  const continues = isContinued && !row;
  const first = continues ? nextPly : plan.readsWholeGames ? 0 : firstWanted;
  const start = first - min(first, plan.pliesBefore);

  const roomEnd = start + BLOCK_SIZE - row;
  if (roomEnd < gameEnd && roomEnd <= first + plan.pliesAfter) return 0;
  const end = min(min(wantedEnd, first + limit), roomEnd < gameEnd ? roomEnd - plan.pliesAfter : gameEnd);
  const count = min(end + plan.pliesAfter, gameEnd) - start;

  const shown = min(max(first, firstWanted), end);
  margins.hiddenRows |= rowRange(row, count) ^ rowRange(row + shown - start, end - shown);
  if (continues) margins.repeatedCount = first - start;
  addToWindow(count);
  if (!(margins.isCut = end < wantedEnd)) {
    replay(rules, record, moveList, start, row, row + count);
    return end - first;
  }

  const nextStart = end - min(end, plan.pliesBefore);
  nextPly = end;
  margins.nextFirstRow = row + nextStart - start;
  replay(rules, record, moveList, start, row, margins.nextFirstRow);
  savedGame.copyFrom(moveList.game);
  replay(rules, record, moveList, nextStart, margins.nextFirstRow, row + count);
  moveList.game.copyFrom(savedGame);
  return end - first;
}
