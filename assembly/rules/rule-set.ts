// What the pipeline needs of a rule set. It is generic in the final class, so these calls are all resolved at compile
// time, and `rules instanceof GameRules` is a constant. A rule set has no fields: its one instance is the null pointer.

import { Op } from '../abi';
import { BLACK_PIECE, Board } from '../core/board';
import { loadSplat } from '../core/bytes';
import { Ply } from '../core/ply';
import { DetailedRow } from '../core/row';
import { dialect } from '../notation/dialect';
import { writePosition } from '../notation/fen';

/** Writes 1 for each of 32 squares that has the piece, and 0 for the others. */
@inline
function writeMatches(out: usize, squares: usize, pieces: v128): void {
  v128.store(out, i8x16.abs(i8x16.eq(v128.load(squares), pieces)));
  v128.store(out, i8x16.abs(i8x16.eq(v128.load(squares, 16), pieces)), 16);
}


@unmanaged
export abstract class RuleSet {
  /** Turns the records' board texts into boards. Returns a bit for each record whose text may go on with a comment. */
  abstract parseBoards(count: u32): u64;
  /** Computes the plan's `SOLVER_WANTS` for some rows of the block, each of which has a board. */
  abstract solve(rows: u64): void;
  /** Writes a board for a message, or nothing if it would take more than `room` bytes. */
  abstract writeBoard(out: usize, board: Board, room: u32): usize;
  abstract writePiecePlanes(out: usize, board: Board): usize;
}

/** Rules with two sides that take turns, a board of a fixed size, and FEN. */
@unmanaged
export abstract class GameRules extends RuleSet {

  @inline writeBoard(out: usize, board: Board, room: u32): usize {
    return writePosition(out, board);
  }

  /** White's planes, and then Black's. A board has 64 squares, or up to 96. */
  writePiecePlanes(out: usize, board: Board): usize {
    const area = board.width * board.height;
    const kinds = <u32>dialect.letters.length;
    const squares = board.squares;
    for (let colour: u32 = 0; colour <= BLACK_PIECE; colour += BLACK_PIECE) {
      for (let piece = colour + 1; piece <= colour + kinds; piece++, out += area) {
        const pieces = loadSplat(piece);
        writeMatches(out, squares, pieces);
        writeMatches(out + 32, squares + 32, pieces);
        if (area > 64) writeMatches(out + 64, squares + 64, pieces);
      }
    }
    return out;
  }

  abstract get files(): u32;
  abstract get ranks(): u32;
  /** How many names come before those of these rules in the host's list of pieces. */
  abstract get namesBefore(): u32;

  /** The letters of the kinds, in the order of the `signature` column. */
  abstract get signatureLetters(): string;

  abstract useDialect(): void;

  /** Loads a board to be looked at, until another is loaded or solved. */
  abstract loadBoard(board: Board): void;
  /** Loads a board so that moves can be read and played on it too. False if it is illegal. */
  abstract loadGame(board: Board): bool;
  /** Whether the loaded game's castling rights are possible only in Chess960. */
  abstract hasChess960Rights(): bool;
  /** Returns a parsed move: see notation/parsed-move.ts. */
  abstract parseMove(at: usize, end: usize): u64;
  /** Returns whether the side to move on the loaded board is in check, and readies the position for `resolveMove`. */
  abstract scanThreats(board: Board): bool;
  /** The legal move that a parsed move's notation means, or `ILLEGAL` or `AMBIGUOUS`. The notation is no pass. */
  abstract resolveMove(board: Board, notation: u32): u32;
  /** A fast path for games/check.ts: checks and plays some plies from `ply` on, and returns the first that it leaves. */
  abstract playPlainMoves(board: Board, ply: Ply, last: Ply): Ply;
  abstract playMove(board: Board, move: u32): void;
  /** The part of `playMove` that changes the squares, for a board that need not be loaded. The move is no pass. */
  abstract movePieces(board: Board, move: u32): void;
  /** Whether the side to move on the loaded board has a legal move. */
  abstract canMove(board: Board): bool;
  /** The kind of piece that a move takes, or 0. The move is yet to be played, and is no pass. */
  abstract kindTakenBy(board: Board, move: u32): u32;

  /** Clears an en passant square that no legal move uses. */
  abstract dropUnusableRights(board: Board): void;
  /** Loads a legal board, writes its moves to MOVES, and returns their number. */
  abstract listMoves(board: Board): u32;
  /** As `listMoves`, but only the moves that win at once. */
  abstract listMatingMoves(board: Board): u32;

  /** Whether the loaded board, which has no legal move, is a draw. */
  abstract isDraw(board: Board): bool;

  /** The move as the `move` column spells it, before it is played. */
  abstract spellMove(board: Board, move: u32, isChess960: bool): u32;
  /** The same after it has been played. */
  abstract spellPlayedMove(board: Board, move: u32, isChess960: bool): u32;
  /** Spells the moves that `listMoves` has just listed. */
  abstract spellListedMoves(board: Board, count: u32, isChess960: bool): void;
  /** Writes a spelled move as coordinates. */
  abstract writeMove(out: usize, move: u32): usize;
  /** Writes a move as PGN has it, before it is played. `writeCheckMark` ends it afterwards. */
  abstract writePgnMove(out: usize, board: Board, move: u32): usize;
  abstract writeCheckMark(out: usize, board: Board): usize;

  /** For `--pov`: gives each side the other's castling and en passant rights. */
  abstract mirrorRights(board: Board): void;
  abstract mirrorMask(mask: v128): v128;

  /** Hashes all of a position but the side to move. */
  abstract hashPosition(row: DetailedRow): u64;
  abstract addPieceMasks(row: DetailedRow): void;
  /** Both sides' pinned pieces on a legal board. */
  abstract findPins(board: Board): v128;
  /** The enemy pieces that would attack the mover's king on `square` of a legal board. */
  abstract findThreats(board: Board, square: u32): v128;

  /** Readies some rows for `query`. `solve` has run on `solvedRows`. */
  abstract prepareQueries(rows: u64, solvedRows: u64): void;
  /** Applies a function of expressions to a mask of that row. It stores an f64 for `Op.Material`, else a mask. */
  abstract query(op: Op, index: u32, mask: v128, out: usize): void;
}
