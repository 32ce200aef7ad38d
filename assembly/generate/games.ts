// Positions from random legal play. Many games go on at once, so that neighbouring lines are unrelated.

import { NO_SQUARE, WHITE } from '../core/board';
import { LF, writeByte, SLASH, SPACE, ZERO } from '../core/bytes';
import { listedMove } from '../core/moves';
import { isDigit } from '../core/scan';
import { Game, GAME_BYTES } from '../games/game';
import { dialect, pieceOfLetter } from '../notation/dialect';
import { GameRules } from '../rules/rule-set';
import { randomBelow } from './random';

const GAME_COUNT: u32 = 512;
const MAX_PLIES: u32 = 160;
/** The first plies are left out, as they would repeat from game to game. */
const OPENING_PLIES: u32 = 6;

const GAMES = memory.data(<i32>(GAME_COUNT * GAME_BYTES), 16);

function gameAt(index: u32): Game {
  return changetype<Game>(GAMES + index * GAME_BYTES);
}

/** "KQkq" */
const ALL_RIGHTS: u32 = 0x716b514b;

export function setUpGame(game: Game): void {
  const board = game.board;
  board.clearSquares();
  let square = (dialect.ranks - 1) * dialect.files;
  for (let index = 0, byte: u32; (byte = dialect.startFen.charCodeAt(index)) != SPACE; index++) {
    if (byte == SLASH) square -= 2 * dialect.files;
    else if (isDigit(byte)) square += byte - ZERO;
    else board.place(square++, pieceOfLetter(byte));
  }
  board.side = WHITE;
  board.rights = dialect.hasRights ? ALL_RIGHTS : 0;
  board.enPassantSquare = NO_SQUARE;
  game.ply = board.halfmoveClock = 0;
  game.moveNumber = 1;
}

/** Plays one move, or starts again when the game is over. */
function playRandomMove<R extends GameRules>(rules: R, game: Game): void {
  const board = game.board;
  const count = game.ply < MAX_PLIES ? rules.listMoves(board) : 0;
  if (!count) return setUpGame(game);
  rules.loadGame(board);
  game.play(rules, listedMove(randomBelow(count)));
}

export function startGames<R extends GameRules>(rules: R): void {
  for (let index: u32 = 0; index < GAME_COUNT; index++) {
    setUpGame(gameAt(index));
    for (let plies = randomBelow(MAX_PLIES); plies; plies--) playRandomMove(rules, gameAt(index));
  }
}

export function writeRandomFen<R extends GameRules>(rules: R, out: usize): usize {
  const game = gameAt(randomBelow(GAME_COUNT));
  do playRandomMove(rules, game);
  while (game.ply < OPENING_PLIES);
  return writeByte(game.writeFen(out), LF);
}
