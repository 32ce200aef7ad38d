// Games of random play, laid out as in a Lichess dump.

import { WHITE } from '../core/board';
import { ascii, COLON, LF, writeByte, writeAscii, ZERO } from '../core/bytes';
import { listedMove } from '../core/moves';
import { writeNumber } from '../core/numbers';
import { Game, GAME_BYTES } from '../games/game';
import { dialect } from '../notation/dialect';
import { GameRules } from '../rules/rule-set';
import { setUpGame } from './games';
import { randomBelow } from './random';

/** Game lengths are uniform around 67 plies, the average on Lichess. */
const MIN_PLIES: u32 = 10;
const MAX_PLIES: u32 = 126;
const MOVETEXT_BYTES: usize = MAX_PLIES * 40;
export const PGN_BYTES: usize = 1024 + MOVETEXT_BYTES;

/** The tags name the result, so the moves are made first. */
const MOVETEXT = memory.data(<i32>MOVETEXT_BYTES);
const game = changetype<Game>(memory.data(<i32>GAME_BYTES, 16));

function writeTwoDigits(out: usize, value: u32): usize {
  return writeByte(writeByte(out, ZERO + value / 10), ZERO + (value % 10));
}

function writeMinutesAndSeconds(out: usize, seconds: u32): usize {
  return writeTwoDigits(writeByte(writeTwoDigits(writeByte(out, COLON), seconds / 60), COLON), seconds % 60);
}

function writeMoves<R extends GameRules>(rules: R, out: usize, seconds: u32): usize {
  const board = game.board;
  setUpGame(game);
  rules.loadGame(board);
  let clock = seconds;
  let otherClock = seconds;
  for (let plies = MIN_PLIES + randomBelow(MAX_PLIES - MIN_PLIES + 1); plies; plies--) {
    const count = rules.listMoves(board);
    if (!count) break;
    const move = listedMove(randomBelow(count));
    out = writeAscii(writeNumber(out, game.moveNumber), board.side == WHITE ? '. ' : '... ');
    out = rules.writePgnMove(out, board, move);
    game.play(rules, move);
    out = rules.writeCheckMark(out, board);
    const left = clock - randomBelow(clock / 16 + 1);
    out = writeAscii(writeMinutesAndSeconds(writeAscii(out, ' { [%clk 0'), left), '] } ');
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

/** Closes the previous tag, and writes the next one up to the end of `value`. */
function writeTag(out: usize, name: string, value: string = ''): usize {
  return writeAscii(writeAscii(writeAscii(writeAscii(out, '"]\n['), name), ' "'), value);
}

function writeLetters(out: usize, count: u32): usize {
  for (; count; count--) out = writeByte(out, ascii('a') + randomBelow(26));
  return out;
}

export function writeRandomGame<R extends GameRules>(rules: R, out: usize): usize {
  const speed = randomBelow(3);
  const seconds: u32 = speed == 0 ? 60 : speed == 1 ? 300 : 600;
  const movetextEnd = writeMoves(rules, MOVETEXT, seconds);
  return writeGame(out, speed, seconds, movetextEnd, chooseResult(rules));
}

function writeGame(out: usize, speed: u32, seconds: u32, movetextEnd: usize, result: string): usize {
  const rating = 900 + randomBelow(1700);
  out = writeAscii(out, '[Event "Rated ');
  out = writeAscii(out, speed == 0 ? 'Bullet game' : speed == 1 ? 'Blitz game' : 'Rapid game');
  out = writeLetters(writeTag(out, 'Site', 'https://example.org/'), 8);
  out = writeTag(writeTag(out, 'Date', '2025.01.01'), 'Round', '-');
  out = writeLetters(writeTag(out, 'White'), 4 + randomBelow(12));
  out = writeLetters(writeTag(out, 'Black'), 4 + randomBelow(12));
  out = writeTag(writeTag(out, 'Result', result), 'UTCDate', '2025.01.01');
  out = writeMinutesAndSeconds(writeTwoDigits(writeTag(out, 'UTCTime'), randomBelow(24)), randomBelow(3600));
  out = writeNumber(writeTag(out, 'WhiteElo'), rating);
  out = writeNumber(writeTag(out, 'BlackElo'), rating - 100 + randomBelow(201));
  const change = result.length > 3 ? 0 : 1 + randomBelow(12);
  out = writeNumber(writeTag(out, 'WhiteRatingDiff', ascii(result) == ZERO ? '-' : '+'), change);
  out = writeNumber(writeTag(out, 'BlackRatingDiff', ascii(result) == ZERO || !change ? '+' : '-'), change);
  if (dialect.variantTag.length) out = writeTag(out, 'Variant', dialect.variantTag);
  out = writeTag(writeTag(out, 'ECO', '?'), 'Opening', '?');
  out = writeAscii(writeNumber(writeTag(out, 'TimeControl'), seconds), '+0');
  out = writeAscii(writeTag(out, 'Termination', 'Normal'), '"]\n\n');
  memory.copy(out, MOVETEXT, movetextEnd - MOVETEXT);
  return writeByte(writeByte(writeAscii(out + movetextEnd - MOVETEXT, result), LF), LF);
}
