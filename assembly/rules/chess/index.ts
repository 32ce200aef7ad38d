import { Op, Rules, SOLVER_WANTS } from '../../abi';
import { rowAt } from '../../core/block';
import { BLACK, Board, KIND_BITS, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, writeByte } from '../../core/bytes';
import { hash64Squares, mix } from '../../core/hash';
import { GenerationMode, listedMove, listMove, moveOf, originOf, targetOf } from '../../core/moves';
import { plan } from '../../core/plan';
import { DetailedRow } from '../../core/row';
import { parseFens } from '../../input/fen/board';
import { beginDialect, dialect } from '../../notation/dialect';
import { GameRules } from '../rule-set';
import { bit, FILE_A, FILE_H, kingAttacks, lowest, RANK_1, RANK_8 } from './attacks';
import { bitboardsAt, buildBitboards } from './bitboards';
import { kingMaps } from './maps';
import { castledKing, findEnPassantTakers, generateMoves } from './moves';
import { BISHOP, KING, KNIGHT, LETTERS, PAWN, QUEEN, ROOK } from './pieces';
import { isCastling, isChessCheck, playChessMove } from './play';
import { attackersOf, findPinned, hasBothKings, loadPosition, position } from './position';
import { countMaterial, findPieces, traceAttacks } from './queries';
import { readChessMove } from './read-move';
import { backRankOf, findCastlingRooks, findEnPassantSquare, spellRights, swapRights } from './rights';
import { solveChess } from './solve';
import { writeSan, writeUci } from './write-move';


@unmanaged
@final
export class Chess extends GameRules {

  @inline get files(): u32 {
    return 8;
  }


  @inline get ranks(): u32 {
    return 8;
  }

  useDialect(): void {
    if (!beginDialect(Rules.Chess, this.files, this.ranks, LETTERS)) return;
    dialect.firstRank = ascii('1');
    dialect.whiteLetter = ascii('w');
    dialect.hasRights = true;
    dialect.startFen = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
    dialect.variants = 'chess classical orthodox ';
    dialect.chess960Variants = 'chess960 960 fischerandom fischerrandom fischerrandomchess frc dfrc wildfr freestyle ';
    dialect.setUpVariants = 'wild2 wild3 wild4 wild5 wild6 wild7 wild8 wild8a ';
    dialect.variantTag = '';
  }


  @inline parseBoards(count: u32): u64 {
    return parseFens<Chess>(this, count);
  }


  @inline solve(count: u32): void {
    solveChess(count);
  }

  loadGame(board: Board): bool {
    loadPosition(board);
    if (!hasBothKings() || position.pawns & (RANK_1 | RANK_8) || isChessCheck(board.side ^ 1)) return false;
    // Impossible castling rights and en passant squares are dropped.
    position.castlingRooks = findCastlingRooks(board);
    board.rights = spellRights(position.castlingRooks);
    if (!findEnPassantSquare(board)) board.enPassantSquare = NO_SQUARE;
    return true;
  }

  /** Whether a rook that may castle, or its king, is not where it starts in standard chess. */
  hasChess960Rights(): bool {
    for (let side = WHITE; side <= BLACK; side++) {
      const rooks = position.castlingRooks & backRankOf(side);
      if (rooks & ~(FILE_A | FILE_H) || (rooks && (position.kingOf(side) & 7) != 4)) return true;
    }
    return false;
  }


  @inline readMove(board: Board, at: usize, end: usize): u64 {
    return readChessMove(board, at, end);
  }


  @inline playMove(board: Board, move: u32): void {
    playChessMove(board, move);
  }


  @inline resetsClock(piece: u32): bool {
    return (piece & KIND_BITS) == PAWN;
  }


  @inline dropUnusableRights(board: Board): void {
    if (board.enPassantSquare != NO_SQUARE && !findEnPassantTakers(board)) board.enPassantSquare = NO_SQUARE;
  }

  listMoves(board: Board): u32 {
    loadPosition(board);
    const side = board.side;
    const king = position.kingOf(side);
    let steps = kingAttacks(king) & ~position.piecesOf(side);
    for (let rest = steps; rest; rest &= rest - 1) {
      if (attackersOf(lowest(rest), side, position.occupied ^ bit(king))) steps ^= bit(lowest(rest));
    }
    return generateMoves(
      board,
      steps,
      attackersOf(king, side, position.occupied),
      findPinned(side),
      GenerationMode.List,
    );
  }


  @inline isDraw(board: Board): bool {
    return !isChessCheck(board.side);
  }

  /** Outside Chess960, the king castles to its square and not onto its rook. */
  @inline spellMove(board: Board, move: u32, isChess960: bool): u32 {
    if (isChess960 || !isCastling(board, move)) return move;
    return moveOf(originOf(move), castledKing(originOf(move), targetOf(move)));
  }

  spellListedMoves(board: Board, count: u32, isChess960: bool): void {
    if (!board.rights) return;
    position.castlingRooks = findCastlingRooks(board);
    if (isChess960 || this.hasChess960Rights()) return;
    const king = position.kingOf(board.side);
    // Castling is listed last.
    while (count-- && originOf(listedMove(count)) == king)
      listMove(count, this.spellMove(board, listedMove(count), false));
  }


  @inline writeMove(out: usize, move: u32): usize {
    return writeUci(out, move);
  }


  @inline writePgnMove(out: usize, board: Board, move: u32): usize {
    return writeSan(out, board, move);
  }

  writeCheckMark(out: usize, board: Board): usize {
    return isChessCheck(board.side) ? writeByte(out, this.listMoves(board) ? ascii('+') : ascii('#')) : out;
  }


  @inline mirrorRights(board: Board): void {
    board.rights = swapRights(board.rights);
    if (board.enPassantSquare != NO_SQUARE) board.enPassantSquare ^= 56;
  }

  /** Also stores the rights that go into the key, for the planes. Their masks lie on different ranks. */
  hashPosition(row: DetailedRow): u64 {
    const board = row.board;
    row.castlingRooks = row.enPassant = 0;
    if (board.rights || board.enPassantSquare != NO_SQUARE) {
      loadPosition(board);
      if (hasBothKings()) {
        row.castlingRooks = findCastlingRooks(board);
        if (board.enPassantSquare != NO_SQUARE && findEnPassantTakers(board))
          row.enPassant = bit(board.enPassantSquare);
      }
    }
    return mix(hash64Squares(board.squares), row.castlingRooks | row.enPassant);
  }

  addPieceMasks(row: DetailedRow): void {
    loadPosition(row.board);
    row.setSides(i64x2.splat(position.white), i64x2.splat(position.black));
    row.setPieces(PAWN, i64x2.splat(position.pawns));
    row.setPieces(KNIGHT, i64x2.splat(position.knights));
    row.setPieces(BISHOP, i64x2.splat(position.diagonal & ~position.straight));
    row.setPieces(ROOK, i64x2.splat(position.straight & ~position.diagonal));
    row.setPieces(QUEEN, i64x2.splat(position.straight & position.diagonal));
    row.setPieces(KING, i64x2.splat(position.kings));
  }

  findPins(board: Board): v128 {
    loadPosition(board);
    return i64x2.splat(findPinned(WHITE) | findPinned(BLACK));
  }

  findThreats(board: Board, square: u32): v128 {
    loadPosition(board);
    const lifted = position.occupied & ~(position.kings & position.piecesOf(board.side));
    return i64x2(attackersOf(square, board.side, lifted & ~bit(square)), 0);
  }


  @inline prepareQueries(count: u32): void {
    if (!(plan.wants & SOLVER_WANTS)) buildBitboards(count);
  }


  @inline pieceMask(index: u32, offset: usize): v128 {
    return i64x2(findPieces(bitboardsAt(index), rowAt(index).board.side, offset), 0);
  }


  @inline query(op: Op, index: u32, mask: v128, out: usize): void {
    const squares = i64x2.extract_lane(mask, 0);
    if (op == Op.Material) store<f64>(out, <i32>countMaterial(bitboardsAt(index), squares));
    else if (op == Op.Around) v128.store(out, kingMaps(i64x2(squares, 0)));
    else v128.store(out, i64x2(traceAttacks(op, rowAt(index).board, bitboardsAt(index), squares), 0));
  }
}
