import { Op, Rules } from '../../abi';
import { rowAt } from '../../core/block';
import { BLACK, Board, KIND_BITS, WHITE } from '../../core/board';
import { ascii, LOWER_A, writeAscii, writeByte, ZERO } from '../../core/bytes';
import { hash64Squares, mix, packSquares } from '../../core/hash';
import { GenerationMode, originOf, PASS, targetOf } from '../../core/moves';
import { Ply } from '../../core/ply';
import { DetailedRow } from '../../core/row';
import { parseFens } from '../../input/fen/board';
import { addLetter, beginDialect, dialect } from '../../notation/dialect';
import { GameRules } from '../rule-set';
import { prepareAttacks } from './attacks';
import { asMask, mirrorPoints, pointsOf } from './bitboard';
import { prepareReaches, scanXiangqiThreats } from './legality';
import { keepMatingMoves } from './mates';
import {
  findLegalSteps,
  findPinned,
  findThreatsAfterStep,
  generalTargets,
  generateMoves,
  hasLegalMove,
  isXiangqiCheck,
} from './moves';
import { ELEPHANT, GENERAL, HORSE, SOLDIER } from './pieces';
import { all, loadPosition, piecesOf, toggleMove } from './position';
import { queryBoard } from './queries';
import { parseXiangqiMove, resolveXiangqiMove } from './read-move';
import { findSetupFlaw, solveXiangqi } from './solve';


@unmanaged
@final
export class Xiangqi extends GameRules {

  @inline get files(): u32 {
    return 9;
  }


  @inline get ranks(): u32 {
    return 10;
  }

  /** Those of chess. */
  @inline get namesBefore(): u32 {
    return 6;
  }


  @inline get signatureLetters(): string {
    return 'KRCNBAP';
  }

  useDialect(): void {
    if (!beginDialect(Rules.Xiangqi, this.files, this.ranks, 'PNBRCAK')) return;
    addLetter(ascii('H'), HORSE);
    addLetter(ascii('E'), ELEPHANT);
    dialect.firstRank = ascii('0');
    dialect.whiteLetter = ascii('r');
    dialect.hasRights = false;
    dialect.startFen = 'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1';
    dialect.variants = 'xiangqi chinesechess ';
    dialect.chess960Variants = dialect.setUpVariants = '';
    dialect.variantTag = 'Xiangqi';
  }


  @inline parseBoards(count: u32): u64 {
    return parseFens<Xiangqi>(this, count);
  }


  @inline solve(rows: u64): void {
    solveXiangqi(rows);
  }

  loadBoard(board: Board): void {
    prepareAttacks();
    loadPosition(board);
  }

  loadGame(board: Board): bool {
    this.loadBoard(board);
    prepareReaches();
    return !findSetupFlaw() && !isXiangqiCheck(board.side ^ 1);
  }


  @inline hasChess960Rights(): bool {
    return false;
  }


  @inline parseMove(at: usize, end: usize): u64 {
    return parseXiangqiMove(at, end);
  }


  @inline resolveMove(board: Board, notation: u32): u32 {
    return resolveXiangqiMove(board, notation);
  }

  /** These rules have no moves that are simpler than the others. */
  @inline playPlainMoves(board: Board, ply: Ply, last: Ply): Ply {
    return ply;
  }


  @inline playMove(board: Board, move: u32): void {
    board.halfmoveClock++;
    if (move != PASS) {
      board.halfmoveClock = select<u32>(0, board.halfmoveClock, board.pieceAt(targetOf(move)));
      toggleMove(board, move);
      board.place(targetOf(move), board.pieceAt(originOf(move)));
      board.place(originOf(move), 0);
    }
    board.side ^= 1;
  }


  @inline movePieces(board: Board, move: u32): void {
    board.moveBeforeCopy(originOf(move), targetOf(move), board.pieceAt(originOf(move)));
  }


  @inline scanThreats(board: Board): bool {
    return scanXiangqiThreats(board);
  }


  @inline canMove(board: Board): bool {
    return hasLegalMove(board);
  }


  @inline kindTakenBy(board: Board, move: u32): u32 {
    return board.pieceAt(targetOf(move)) & KIND_BITS;
  }


  @inline dropUnusableRights(board: Board): void {}

  listMoves(board: Board): u32 {
    this.loadBoard(board);
    const side = board.side;
    const steps = findLegalSteps(side, generalTargets(side));
    return generateMoves(board, steps, isXiangqiCheck(side), GenerationMode.List);
  }

  listMatingMoves(board: Board): u32 {
    return keepMatingMoves(board, this.listMoves(board));
  }


  @inline isDraw(board: Board): bool {
    return false;
  }


  @inline spellMove(board: Board, move: u32, isChess960: bool): u32 {
    return move;
  }


  @inline spellPlayedMove(board: Board, move: u32, isChess960: bool): u32 {
    return move;
  }


  @inline spellListedMoves(board: Board, count: u32, isChess960: bool): void {}

  /** Writes ICCS. */
  writeMove(out: usize, move: u32): usize {
    return move == PASS ? writeAscii(out, '0000') : writePoint(writePoint(out, originOf(move)), targetOf(move));
  }


  @inline writePgnMove(out: usize, board: Board, move: u32): usize {
    return this.writeMove(out, move);
  }


  @inline writeCheckMark(out: usize, board: Board): usize {
    return out;
  }


  @inline mirrorRights(board: Board): void {}

  mirrorMask(mask: v128): v128 {
    return asMask(mirrorPoints(pointsOf(mask)));
  }


  @inline hashPosition(row: DetailedRow): u64 {
    const squares = row.board.squares;
    return mix(mix(hash64Squares(squares), packSquares(squares + 64)), packSquares(squares + 80, 0xffff));
  }

  addPieceMasks(row: DetailedRow): void {
    loadPosition(row.board);
    row.setSides(asMask(piecesOf(WHITE)), asMask(piecesOf(BLACK)));
    for (let kind = SOLDIER; kind <= GENERAL; kind++) row.setPieces(kind, asMask(all(kind)));
  }

  findPins(board: Board): v128 {
    this.loadBoard(board);
    return asMask(v128.or(findPinned(WHITE), findPinned(BLACK)));
  }

  findThreats(board: Board, point: u32): v128 {
    loadPosition(board);
    return asMask(findThreatsAfterStep(board.side, point));
  }


  @inline prepareQueries(rows: u64, solvedRows: u64): void {}


  @inline query(op: Op, index: u32, mask: v128, out: usize): void {
    queryBoard(op, rowAt(index).board, mask, out);
  }
}

function writePoint(out: usize, point: u32): usize {
  return writeByte(writeByte(out, LOWER_A + (point % 9)), ZERO + point / 9);
}
