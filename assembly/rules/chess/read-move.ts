// Reads SAN, long algebraic and UCI. They are one grammar: [piece] [file] [rank] [x - :] square [promotion].

import { Board, KIND_BITS } from '../../core/board';
import {
  ascii,
  bitsOf,
  byteAt,
  COLON,
  DASH,
  inRange,
  LOWER,
  LOWER_A,
  matches,
  SLASH,
  SPACE,
  ZERO,
} from '../../core/bytes';
import { moveOf, PASS } from '../../core/moves';
import { plan } from '../../core/plan';
import { isWordByte, peek } from '../../core/scan';
import { characterAt, codeOf, FIRST_FIGURINE, isDash, skipWord, widthOf } from '../../notation/characters';
import { AMBIGUOUS, ILLEGAL, moveIn, parsedMove, skipPass, textEndOf, UNREADABLE } from '../../notation/parsed-move';
import { bit, FILE_A, lowest, RANK_1, RANK_8 } from './attacks';
import { canCastle, castledKing } from './moves';
import { KING, KNIGHT, LETTERS, PAWN, QUEEN } from './pieces';
import { findOrigins, isChessCheck } from './play';
import { position } from './position';
import { backRankOf, wingOf } from './rights';

/** For each byte: the kind that it names, as a capital. */
const KINDS = memory.data(256);
for (let kind: u32 = PAWN; kind <= KING; kind++) store<u8>(KINDS + LETTERS.charCodeAt(kind - 1), kind);

/** The kinds of ♔♕♖♗♘♙, a hexadecimal digit each from the right. Black's six follow them in Unicode. */
const FIGURINE_KINDS: u32 = 0x123456;

/** A bit for each of `!`, `#`, `+`, `-` and `?`, counted from the space. */
const MARKS: u32 = 0x8000_280a;

/** Skips the marks after a move. If the word still continues, it is not a move. */
function finish(move: u32, at: usize, end: usize): u64 {
  if (byteAt(at) == ascii('e')) at = max(at, skipWord(at, end, 'e.p') | skipWord(at, end, 'ep'));
  while (peek(at, end) - SPACE < 32 && (MARKS >> (byteAt(at) - SPACE)) & 1) at++;
  return isWordByte(peek(at, end)) ? UNREADABLE : parsedMove(move, at);
}

function findCastling(board: Board, isKingside: bool): u32 {
  const side = board.side;
  const king = position.kingOf(side);
  const rook = position.castlingRooks & wingOf(side, isKingside);
  return rook && !isChessCheck(side) && canCastle(side, king, lowest(rook)) ? moveOf(king, lowest(rook)) : ILLEGAL;
}

/** Castling as the king's move: onto its rook, or more than a step to where castling puts it. */
function findCastlingTo(board: Board, king: u32, to: u32): u32 {
  const isOntoRook = position.castlingRooks & backRankOf(board.side) & bit(to);
  const isLeap = to == castledKing(king, to) && abs(<i32>(to - king)) > 1;
  return isOntoRook || isLeap ? findCastling(board, to > king) : ILLEGAL;
}

/** The end of a dash and `letter`, or 0. */
function skipDashAnd(letter: u32, at: usize, end: usize): usize {
  const dash = characterAt(at, end);
  const next = characterAt((at += widthOf(dash)), end);
  return isDash(codeOf(dash)) && codeOf(next) == letter ? at + widthOf(next) : 0;
}

function readCastlingOrPass(board: Board, at: usize, end: usize): u64 {
  const letter = byteAt(at);
  const short = letter == ZERO || (letter | LOWER) == ascii('o') ? skipDashAnd(letter, at + 1, end) : 0;
  if (short) {
    const long = skipDashAnd(letter, short, end);
    return finish(findCastling(board, !long), max(short, long), end);
  }
  const after = skipPass(at, end);
  return after ? parsedMove(isChessCheck(board.side) ? ILLEGAL : PASS, after) : UNREADABLE;
}

/** `kind` is 0 when no letter names it, and `among` is what the text says of the origin. */
@inline
function findMove(board: Board, kind: u32, among: u64, to: u32, promotion: u32): u32 {
  const isOriginKnown = !(among & (among - 1));
  const unnamed = isOriginKnown ? max(board.pieceAt(lowest(among)) & KIND_BITS, PAWN) : PAWN;
  kind = select<u32>(kind, unnamed, kind);
  const isPawn = <u32>(kind == PAWN);
  among = select<u64>(FILE_A << (to & 7), among, isPawn & (<u32>(among == u64.MAX_VALUE)));
  if ((isPawn & (<u32>((RANK_1 | RANK_8) >> to))) != <u32>(promotion != 0)) return ILLEGAL;
  const origins = findOrigins(board, kind, among, to);
  if (origins & (origins - 1)) return AMBIGUOUS;
  if (origins) return moveOf(lowest(origins), to, promotion);
  const king = position.kingOf(board.side);
  return kind == KING && among == bit(king) ? findCastlingTo(board, king, to) : ILLEGAL;
}

/**
 * Reads the longest of `--letters`, a figurine, or `P`. The result is a parsed move with the kind in place of the move,
 * or `UNREADABLE`.
 */
function readOtherPiece(at: usize, end: usize): u64 {
  let piece = UNREADABLE;
  for (let index: u32 = 0, letter = plan.letters; index < plan.letterCount; index++, letter = letter.next) {
    const after = at + letter.length;
    if (after <= end && after > textEndOf(piece) && letter.equals(at, after)) piece = parsedMove(KING - index, after);
  }
  if (piece) return piece;
  const figurine = codeOf(characterAt(at, end)) - FIRST_FIGURINE;
  if (figurine < 12) return parsedMove((FIGURINE_KINDS >> ((figurine % 6) * 4)) & 7, at + 3);
  return peek(at, end) == ascii('P') ? parsedMove(PAWN, at + 1) : UNREADABLE;
}

/** Reads the move at `start`, on a board that `loadGame` has loaded. */
export function readChessMove(board: Board, start: usize, end: usize): u64 {
  let kind: u32 = load<u8>(byteAt(start), KINDS);
  let at = start + <usize>(kind != 0);
  if ((byteAt(start) >> 7) | plan.letterCount) {
    const piece = readOtherPiece(start, end);
    if (!piece && byteAt(start) >= 0x80) return UNREADABLE;
    kind = moveIn(piece);
    at = max(textEndOf(piece), start);
  }

  // A bit for each byte, the first on the left:  text    b x d 7 + _ 1
  //                                              files   1 0 1 0 0 0 0
  //                                              ranks   0 0 0 1 0 0 1
  //                                              joints  0 1 0 0 0 0 0
  // The run of all three is four long. Its last rank ends the square, and what is before the square is the prefix.
  const bytes = v128.load(at);
  const files = inRange(bytes, LOWER_A, 8);
  const ranks = inRange(bytes, ZERO + 1, 8);
  const separators = bitsOf(v128.or(matches(bytes, ascii('x')), v128.or(matches(bytes, DASH), matches(bytes, COLON))));
  const run = min<u32>(ctz(~(files | ranks | separators)), <u32>(end - at));
  const squares = files & ((ranks & (((<u32>1) << run) - 1)) >> 1);
  if (!squares) return readCastlingOrPass(board, start, end);
  const prefix: u32 = 31 - clz(squares);
  const hasFile = files & (<u32>(prefix > 0));
  const hasRank = (ranks >> hasFile) & (<u32>(prefix > hasFile));
  // Without a piece or a file before it, a rank or a dash belongs to no move.
  if (hasFile + hasRank + ((separators >> (hasFile + hasRank)) & 1) != prefix || !(kind | hasFile | (<u32>!prefix))) {
    return UNREADABLE;
  }
  const onFile = select<u64>(FILE_A << (byteAt(at) - LOWER_A), u64.MAX_VALUE, hasFile);
  const onRank = select<u64>(RANK_1 << ((byteAt(at + hasFile) - ZERO - 1) * 8), u64.MAX_VALUE, hasRank);
  at += prefix + 2;
  const to = byteAt(at - 2) - LOWER_A + (byteAt(at - 1) - ZERO - 1) * 8;

  const hasSuffix = peek(at, end) > SPACE;
  let promotion: u32 = 0;
  if (hasSuffix) {
    const letter = at + <usize>(byteAt(at) == ascii('=') || byteAt(at) == SLASH);
    const other = (byteAt(letter) >> 7) | plan.letterCount ? readOtherPiece(letter, end) : UNREADABLE;
    const named: u32 = other ? moveIn(other) : load<u8>(peek(letter, end) & ~LOWER, KINDS);
    if (named - KNIGHT <= QUEEN - KNIGHT) {
      promotion = named;
      at = max(textEndOf(other), letter + 1);
    }
  }
  const move = findMove(board, kind, onFile & onRank, to, promotion);
  return hasSuffix ? finish(move, at, end) : parsedMove(move, at);
}
