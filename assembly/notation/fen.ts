import { BLACK, BLACK_PIECE, Board, NO_SQUARE } from '../core/board';
import { ascii, bitsOf, DASH, LOWER, writeByte, SLASH, SPACE, ZERO } from '../core/bytes';
import { writeNumber } from '../core/numbers';
import { dialect } from './dialect';

/** The longest FEN that is written, with counters of ten digits, and the overshoot of a vector store. */
export const FEN_BYTES: usize = 144;

/**
 * For each way to occupy a rank: its text, with the file in place of each piece, and in the
 * last byte its length. Pieces on files c and h give  '2' 2 '4' 7 '/'.
 */
const RANK_TEXTS = memory.data(512 * 16, 16);
const LETTERS = memory.data(16, 16);

function fillTables(): void {
  const files = dialect.files;
  dialect.hasWriterTables = true;
  for (let kind = 1; kind <= dialect.letters.length; kind++) {
    store<u8>(LETTERS + kind, dialect.letters.charCodeAt(kind - 1));
    store<u8>(LETTERS + kind, dialect.letters.charCodeAt(kind - 1) | LOWER, BLACK_PIECE);
  }
  for (let occupied: u32 = 0; occupied < (<u32>1) << files; occupied++) {
    const text = RANK_TEXTS + occupied * 16;
    let out = text;
    for (let file: u32 = 0; file < files;) {
      const gap = min(ctz(occupied >> file), files - file);
      out = writeByte(out, gap ? ZERO + gap : file);
      file += max<u32>(gap, 1);
    }
    store<u8>(text, writeByte(out, SLASH) - text, 15);
  }
}

/** Ends with a space. A swizzle gives the letters, and zero where the rank's text has a digit or its slash. */
@inline
function writePlacement(out: usize, board: Board, files: u32, ranks: u32): usize {
  const letters = v128.load(LETTERS);
  for (let rank = board.squares + (ranks - 1) * files; rank >= board.squares; rank -= files) {
    const pieces = v128.load(rank);
    const text = RANK_TEXTS + (bitsOf(i8x16.gt_s(pieces, i8x16.splat(0))) & ((1 << files) - 1)) * 16;
    v128.store(out, i8x16.max_u(i8x16.swizzle(i8x16.swizzle(letters, pieces), v128.load(text)), v128.load(text)));
    out += load<u8>(text, 15);
  }
  return writeByte(out - 1, SPACE);
}

/** Writes a FEN without its counters. It is faster if the size is given as constants. */
@inline
export function writePosition(out: usize, board: Board, files: u32 = dialect.files, ranks: u32 = dialect.ranks): usize {
  if (!dialect.hasWriterTables) fillTables();
  out = writeByte(
    writeByte(writePlacement(out, board, files, ranks), board.side == BLACK ? ascii('b') : ascii('w')),
    SPACE,
  );
  const rights = board.rights ? board.rights : DASH;
  store<u32>(out, rights);
  out = writeByte(out + 4 - (clz(rights) >> 3), SPACE);
  const enPassant = board.enPassantSquare;
  return enPassant == NO_SQUARE
    ? writeByte(out, DASH)
    : writeByte(writeByte(out, ascii('a') + (enPassant & 7)), ascii('1') + (enPassant >> 3));
}


@inline
export function writeCounters(out: usize, halfmoveClock: u32, moveNumber: u32): usize {
  return writeNumber(writeByte(writeNumber(writeByte(out, SPACE), halfmoveClock), SPACE), moveNumber);
}
