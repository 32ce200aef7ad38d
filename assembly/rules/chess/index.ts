import { Op, Rules } from '../../abi';
import { rowAt } from '../../core/block';
import { BLACK, BLACK_PIECE, Board, KIND_BITS, NO_SQUARE, WHITE } from '../../core/board';
import { ascii, writeByte } from '../../core/bytes';
import { hash64Squares, mix } from '../../core/hash';
import { GenerationMode, listedMove, listMove, moveOf, originOf, PASS, targetOf } from '../../core/moves';
import { Ply } from '../../core/ply';
import { DetailedRow } from '../../core/row';
import { parseFens } from '../../input/fen/board';
import { beginDialect, dialect } from '../../notation/dialect';
import { GameRules } from '../rule-set';
import { bit, FILE_A, FILE_H, RANK_1, RANK_8 } from './attacks';
import { bitboardsAt, buildPieces } from './bitboards';
import { kingMaps } from './maps';
import { listChessMates } from './mates';
import { castledKing, findEnPassantTakers, findMoves } from './moves';
import { parseChessMove } from './parse-move';
import { KING, LETTERS, PAWN } from './pieces';
import { playPlainChessMoves } from './plain-moves';
import { isCastling, isChessCheck, moveChessPieces, playChessMove, setCastlingRooks } from './play';
import { attackersOf, findPinned, hasBothKings, loadPosition, position } from './position';
import { countMaterial, traceAttacks } from './queries';
import { resolveChessMove } from './resolve-move';
import { backRankOf, findCastlingRooks, findEnPassantSquare, swapRights } from './rights';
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


  @inline get namesBefore(): u32 {
    return 0;
  }


  @inline get signatureLetters(): string {
    return 'KQRBNP';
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


  @inline solve(rows: u64): void {
    solveChess(rows);
  }


  @inline loadBoard(board: Board): void {
    loadPosition(board);
  }

  loadGame(board: Board): bool {
    loadPosition(board);
    if (!hasBothKings() || position.pawns & (RANK_1 | RANK_8) || isChessCheck(board.side ^ 1)) return false;
    // Impossible castling rights and en passant squares are dropped.
    setCastlingRooks(board, findCastlingRooks(board));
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


  @inline parseMove(at: usize, end: usize): u64 {
    return parseChessMove(at, end);
  }


  @inline resolveMove(board: Board, notation: u32): u32 {
    return resolveChessMove(board, notation);
  }


  @inline playMove(board: Board, move: u32): void {
    playChessMove(board, move);
  }


  @inline playPlainMoves(board: Board, ply: Ply, last: Ply): Ply {
    return playPlainChessMoves(board, ply, last);
  }


  @inline movePieces(board: Board, move: u32): void {
    moveChessPieces(board, move);
  }


  @inline scanThreats(board: Board): bool {
    return isChessCheck(board.side);
  }


  @inline canMove(board: Board): bool {
    return findMoves(board, GenerationMode.Any) != 0;
  }

  /** A pawn that changes file onto an empty square takes en passant, and a king that meets its own rook castles. */
  @inline kindTakenBy(board: Board, move: u32): u32 {
    const target = board.pieceAt(targetOf(move));
    const isPawn = (board.pieceAt(originOf(move)) & KIND_BITS) == PAWN;
    const taken = select<u32>(target & KIND_BITS, 0, target / BLACK_PIECE != board.side);
    return select<u32>(taken, select<u32>(PAWN, 0, (<u32>isPawn) & (originOf(move) ^ targetOf(move))), target);
  }


  @inline dropUnusableRights(board: Board): void {
    if (board.enPassantSquare != NO_SQUARE && !findEnPassantTakers(board)) board.enPassantSquare = NO_SQUARE;
  }

  listMoves(board: Board): u32 {
    loadPosition(board);
    return findMoves(board, GenerationMode.List);
  }


  @inline listMatingMoves(board: Board): u32 {
    return listChessMates(board);
  }


  @inline isDraw(board: Board): bool {
    return !isChessCheck(board.side);
  }

  /** Outside Chess960, the king castles to its square and not onto its rook. */
  @inline spellMove(board: Board, move: u32, isChess960: bool): u32 {
    if (isChess960 || !isCastling(board, move)) return move;
    return moveOf(originOf(move), castledKing(originOf(move), targetOf(move)));
  }

  /** Only castling leaves its target empty, since the rook has moved away. */
  @inline spellPlayedMove(board: Board, move: u32, isChess960: bool): u32 {
    if (isChess960 || move == PASS || board.pieceAt(targetOf(move))) return move;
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


  @inline mirrorMask(mask: v128): v128 {
    return i64x2(bswap(i64x2.extract_lane(mask, 0)), 0);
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
    for (let kind = PAWN; kind <= KING; kind++) row.setPieces(kind, i64x2.splat(position.ofKind(kind)));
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


  @inline prepareQueries(rows: u64, solvedRows: u64): void {
    buildPieces(rows & ~solvedRows);
  }


  @inline query(op: Op, index: u32, mask: v128, out: usize): void {
    const squares = i64x2.extract_lane(mask, 0);
    if (op == Op.Material) store<f64>(out, <i32>countMaterial(bitboardsAt(index), squares));
    else if (op == Op.Around) v128.store(out, kingMaps(i64x2(squares, 0)));
    else v128.store(out, i64x2(traceAttacks(op, rowAt(index).board, bitboardsAt(index), squares), 0));
  }
}
