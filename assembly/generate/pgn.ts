// Games of random play, laid out as in a Lichess dump.

import { WHITE } from '../core/board';
import { ascii, COLON, LF, put, putAscii, putNumber, ZERO } from '../core/bytes';
import { listedMove } from '../core/moves';
import { Game, GAME_BYTES } from '../games/game';
import { dialect } from '../notation/dialect';
import { GameRules } from '../rules/rule-set';
import { setUp } from './games';
import { randomBelow } from './random';

/** Lengths are spread evenly, about the 67 plies of an average game on Lichess. */
const MIN_PLIES: u32 = 10;
const MAX_PLIES: u32 = 126;
const MOVETEXT_BYTES: usize = MAX_PLIES * 40;
export const PGN_BYTES: usize = 1024 + MOVETEXT_BYTES;

/** The tags name the result, so the moves are made first. */
const MOVETEXT = memory.data(<i32>MOVETEXT_BYTES);
const game = changetype<Game>(memory.data(<i32>GAME_BYTES, 16));

function putTwoDigits(out: usize, value: u32): usize {
  return put(put(out, ZERO + value / 10), ZERO + (value % 10));
}

function putMinutesAndSeconds(out: usize, seconds: u32): usize {
  return putTwoDigits(put(putTwoDigits(put(out, COLON), seconds / 60), COLON), seconds % 60);
}

function putMoves<R extends GameRules>(rules: R, out: usize, seconds: u32): usize {
  const board = game.board;
  setUp(game);
  rules.loadGame(board);
  let clock = seconds;
  let otherClock = seconds;
  for (let plies = MIN_PLIES + randomBelow(MAX_PLIES - MIN_PLIES + 1); plies; plies--) {
    const count = rules.listMoves(board);
    if (!count) break;
    const move = listedMove(randomBelow(count));
    out = putAscii(putNumber(out, game.moveNumber), board.side == WHITE ? '. ' : '... ');
    out = rules.writePgnMove(out, board, move);
    game.play(rules, move);
    out = rules.writeCheckMark(out, board);
    const left = clock - randomBelow(clock / 16 + 1);
    out = putAscii(putMinutesAndSeconds(putAscii(out, ' { [%clk 0'), left), '] } ');
    clock = otherClock;
    otherClock = left;
  }
  return out;
}

/** A game that still has legal moves gets a random result. */
function chooseResult<R extends GameRules>(rules: R): string {
  let outcome = randomBelow(21) / 10;
  if (!rules.listMoves(game.board)) outcome = rules.isDraw(game.board) ? 2 : game.board.side ^ 1;
  return outcome == 0 ? '1-0' : outcome == 1 ? '0-1' : '1/2-1/2';
}

/** Ends the tag before, and writes the next up to its value. */
function putTag(out: usize, name: string, value: string = ''): usize {
  return putAscii(putAscii(putAscii(putAscii(out, '"]\n['), name), ' "'), value);
}

function putLetters(out: usize, count: u32): usize {
  for (; count; count--) out = put(out, ascii('a') + randomBelow(26));
  return out;
}

export function putRandomGame<R extends GameRules>(rules: R, out: usize): usize {
  const pace = randomBelow(3);
  const seconds: u32 = pace == 0 ? 60 : pace == 1 ? 300 : 600;
  const movetextEnd = putMoves(rules, MOVETEXT, seconds);
  return writeGame(out, pace, seconds, movetextEnd, chooseResult(rules));
}

function writeGame(out: usize, pace: u32, seconds: u32, movetextEnd: usize, result: string): usize {
  const rating = 900 + randomBelow(1700);
  out = putAscii(putAscii(out, '[Event "Rated '), pace == 0 ? 'Bullet game' : pace == 1 ? 'Blitz game' : 'Rapid game');
  out = putLetters(putTag(out, 'Site', 'https://example.org/'), 8);
  out = putTag(putTag(out, 'Date', '2025.01.01'), 'Round', '-');
  out = putLetters(putTag(putLetters(putTag(out, 'White'), 4 + randomBelow(12)), 'Black'), 4 + randomBelow(12));
  out = putTag(putTag(out, 'Result', result), 'UTCDate', '2025.01.01');
  out = putMinutesAndSeconds(putTwoDigits(putTag(out, 'UTCTime'), randomBelow(24)), randomBelow(3600));
  out = putNumber(putTag(putNumber(putTag(out, 'WhiteElo'), rating), 'BlackElo'), rating - 100 + randomBelow(201));
  const change = result.length > 3 ? 0 : 1 + randomBelow(12);
  out = putNumber(putTag(out, 'WhiteRatingDiff', ascii(result) == ZERO ? '-' : '+'), change);
  out = putNumber(putTag(out, 'BlackRatingDiff', ascii(result) == ZERO || !change ? '+' : '-'), change);
  if (dialect.variantTag.length) out = putTag(out, 'Variant', dialect.variantTag);
  out = putTag(putTag(out, 'ECO', '?'), 'Opening', '?');
  out = putAscii(putNumber(putTag(out, 'TimeControl'), seconds), '+0');
  out = putAscii(putTag(out, 'Termination', 'Normal'), '"]\n\n');
  memory.copy(out, MOVETEXT, movetextEnd - MOVETEXT);
  return put(put(putAscii(out + movetextEnd - MOVETEXT, result), LF), LF);
}
