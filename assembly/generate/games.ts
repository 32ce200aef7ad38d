// Positions from random legal play. Many games go on at once, so that neighbouring lines are unrelated.

import { Rules } from '../abi';
import { ALL_RIGHTS, BLACK_PIECE, filesOf, kindLetters, NO_SQUARE, ranksOf, WHITE } from '../core/board';
import { LF, put } from '../core/bytes';
import { MOVES } from '../core/moves';
import { Game, GAME_BYTES } from '../games/game';
import { listMoves, loadGame } from '../games/perft';
import { randomBelow } from './random';

const GAME_COUNT: u32 = 512;
const MAX_PLIES: u32 = 160;
/** The first plies are left out, as they would repeat from game to game. */
const OPENING_PLIES: u32 = 6;

const GAMES = memory.data(<i32>(GAME_COUNT * GAME_BYTES), 16);


@inline
function gameAt(index: u32): Game {
  return changetype<Game>(GAMES + index * GAME_BYTES);
}

function whiteRanksOf(rules: Rules): string {
  if (rules == Rules.Chess) return 'RNBQKBNRPPPPPPPP';
  if (rules == Rules.Xiangqi) return 'RNBAKABNR..........C.....C.P.P.P.P.P';
  return unreachable();
}

export function setUp(game: Game, rules: Rules): void {
  const whiteRanks = whiteRanksOf(rules);
  const files = filesOf(rules);
  const board = game.board;
  board.clearSquares();
  for (let square: u32 = 0; square < <u32>whiteRanks.length; square++) {
    const letters = kindLetters(rules);
    for (let kind = 1; kind <= letters.length; kind++) {
      if (letters.charCodeAt(kind - 1) != whiteRanks.charCodeAt(square)) continue;
      board.place(square, kind);
      board.place((ranksOf(rules) - 1 - square / files) * files + (square % files), kind | BLACK_PIECE);
    }
  }
  board.side = WHITE;
  board.rights = rules == Rules.Chess ? ALL_RIGHTS : 0;
  board.passedSquare = NO_SQUARE;
  game.ply = game.quietPlies = 0;
  game.moveNumber = 1;
}

/** Plays one move, or starts again when the game is over. */
function advance(game: Game, rules: Rules): void {
  const board = game.board;
  const count = game.ply < MAX_PLIES ? listMoves(rules, board) : 0;
  if (!count) return setUp(game, rules);
  loadGame(rules, board);
  game.play(rules, load<u32>(MOVES + randomBelow(count) * 4));
}

export function startGames(rules: Rules): void {
  for (let index: u32 = 0; index < GAME_COUNT; index++) {
    setUp(gameAt(index), rules);
    for (let plies = randomBelow(MAX_PLIES); plies; plies--) advance(gameAt(index), rules);
  }
}

export function putRandomFen(out: usize, rules: Rules): usize {
  const game = gameAt(randomBelow(GAME_COUNT));
  do advance(game, rules);
  while (game.ply < OPENING_PLIES);
  return put(game.putFen(out, rules), LF);
}
