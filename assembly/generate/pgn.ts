// Games of random play, laid out as in a Lichess dump.

import { Rules } from '../abi';
import { WHITE } from '../core/board';
import { ascii, COLON, LF, put, putAscii, putNumber, ZERO } from '../core/bytes';
import { MOVES } from '../core/moves';
import { Game, GAME_BYTES } from '../games/game';
import { putCheckMark, putIccs, putSan } from '../rules/chess/san';
import { isCheck, listMoves, loadGame } from '../games/perft';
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

function putMoves(out: usize, rules: Rules, seconds: u32): usize {
  const board = game.board;
  setUp(game, rules);
  loadGame(rules, board);
  let clock = seconds;
  let otherClock = seconds;
  for (let plies = MIN_PLIES + randomBelow(MAX_PLIES - MIN_PLIES + 1); plies; plies--) {
    const count = listMoves(rules, board);
    if (!count) break;
    const move = load<u32>(MOVES + randomBelow(count) * 4);
    out = putAscii(putNumber(out, game.moveNumber), board.side == WHITE ? '. ' : '... ');
    out = rules == Rules.Chess ? putSan(out, board, move) : putIccs(out, move);
    game.play(rules, move);
    if (rules == Rules.Chess) out = putCheckMark(out, board);
    const left = clock - randomBelow(clock / 16 + 1);
    out = putAscii(putMinutesAndSeconds(putAscii(out, ' { [%clk 0'), left), '] } ');
    clock = otherClock;
    otherClock = left;
  }
  return out;
}

/** A side that cannot move has lost, but for a stalemate in chess. Any other game is given up or agreed. */
function chooseResult(rules: Rules): string {
  let outcome = randomBelow(21) / 10;
  if (!listMoves(rules, game.board))
    outcome = rules == Rules.Chess && !isCheck(rules, game.board) ? 2 : game.board.side ^ 1;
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

export function putRandomGame(out: usize, rules: Rules): usize {
  const pace = randomBelow(3);
  const seconds: u32 = pace == 0 ? 60 : pace == 1 ? 300 : 600;
  const movetextEnd = putMoves(MOVETEXT, rules, seconds);
  const result = chooseResult(rules);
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
  if (rules == Rules.Xiangqi) out = putTag(out, 'Variant', 'Xiangqi');
  out = putTag(putTag(out, 'ECO', '?'), 'Opening', '?');
  out = putAscii(putNumber(putTag(out, 'TimeControl'), seconds), '+0');
  out = putAscii(putTag(out, 'Termination', 'Normal'), '"]\n\n');
  memory.copy(out, MOVETEXT, movetextEnd - MOVETEXT);
  return put(put(putAscii(out + movetextEnd - MOVETEXT, result), LF), LF);
}
