import { Status, Want } from '../../../abi';
import { BLACK, BLACK_PIECE, Board, BOARD_BYTES } from '../../../core/board';
import { ascii, LF, writeByte, SPACE } from '../../../core/bytes';
import { writeNumber } from '../../../core/numbers';
import { Analysis } from '../../../core/row';
import { randomBelow } from '../../../generate/random';
import { CANNON, CHARIOT, GENERAL, HORSE } from '../pieces';
import { solveXiangqiBoard } from '../solve';
import { squareOf } from './cases';

const board = changetype<Board>(memory.data(<i32>BOARD_BYTES, 16));
const analysis = changetype<Analysis>(memory.data(offsetof<Analysis>(), 16));
/** What the contest allows Red besides its general. */
const SPARE_PIECES = memory.data<u8>([<u8>CHARIOT, <u8>CHARIOT, <u8>HORSE, <u8>HORSE, <u8>CANNON, <u8>CANNON]);

/** Places a piece on a free point of a rectangle, and writes its row and column. */
function writePiece(out: usize, piece: u32, topRow: u32, rows: u32, leftColumn: u32, columns: u32): usize {
  let row: u32;
  let column: u32;
  do {
    row = topRow + randomBelow(rows);
    column = leftColumn + randomBelow(columns);
  } while (board.pieceAt(squareOf(row, column)));
  board.place(squareOf(row, column), piece);
  return writeByte(writeNumber(writeByte(writeNumber(writeByte(out, SPACE), row), SPACE), column), LF);
}

function writeAnyCase(out: usize): usize {
  const extras: u32 = 1 + randomBelow(6);
  board.clearSquares();
  board.side = BLACK;
  out = writePiece(writeNumber(out, extras + 1), GENERAL | BLACK_PIECE, 1, 3, 4, 3);
  out = writePiece(writeByte(out, ascii('G')), GENERAL, 8, 3, 4, 3);
  for (let used: u32 = 0; popcnt(used) < extras;) {
    const choice = randomBelow(6);
    if ((used >> choice) & 1) continue;
    used |= 1 << choice;
    const piece: u32 = load<u8>(SPARE_PIECES + choice);
    out = writeByte(out, piece == CHARIOT ? ascii('R') : piece == HORSE ? ascii('H') : ascii('C'));
    out = randomBelow(2) ? writePiece(out, piece, 1, 5, 2, 7) : writePiece(out, piece, 1, 10, 1, 9);
  }
  return writeByte(out, LF);
}

/** A legal case with Black in check. Half of those that are not mates are drawn again. */
export function writeRandomCase(out: usize): usize {
  let end: usize;
  do {
    end = writeAnyCase(out);
    solveXiangqiBoard(board, analysis, Want.Status);
  } while (analysis.status != Status.Checkmate && (analysis.status != Status.Check || randomBelow(2)));
  return end;
}
