// Parses SAN, long algebraic and UCI. They are one grammar: [piece] [file] [rank] [x - :] square [promotion].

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
import { moveOf, originOf } from '../../core/moves';
import { plan } from '../../core/plan';
import { isWordByte, peek } from '../../core/scan';
import { characterAt, codeOf, FIRST_FIGURINE, isDash, skipWord, widthOf } from '../../notation/characters';
import { moveIn, NULL_MOVE, parsedMove, skipPass, textEndOf, UNREADABLE } from '../../notation/parsed-move';
import { FILE_A, RANK_1, RANK_8 } from './attacks';
import { KING, KNIGHT, LETTERS, PAWN, QUEEN } from './pieces';

// A notation is laid out as a move. In place of the origin it has the number of a set of squares that the piece may
// come from, and its highest byte is the kind of piece.

/** In place of a kind: the text names both squares, so the board tells the kind. */
export const UNNAMED: u32 = 0;
export const KINGSIDE: u32 = (KING + 1) << 24;
export const QUEENSIDE: u32 = (KING + 2) << 24;

/** In place of a file or a rank. */
const ANY: u32 = 8;
/** For each rank and file: the squares on both. The last entry has no squares. */
const AMONG = memory.data((9 * 9 + 1) * 8, 8);
const NOWHERE: u32 = 9 * 9;
for (let entry: u32 = 0; entry < NOWHERE; entry++) {
  const onFile = entry % 9 == ANY ? u64.MAX_VALUE : FILE_A << (entry % 9);
  store<u64>(entry * 8, onFile & (entry / 9 == ANY ? u64.MAX_VALUE : RANK_1 << ((entry / 9) * 8)), AMONG);
}


@inline
export function namedOrigins(notation: u32): u64 {
  return load<u64>(originOf(notation) * 8, AMONG);
}

export function namedKind(notation: u32): u32 {
  return notation >> 24;
}

export function namedPromotion(notation: u32): u32 {
  return (notation >> 16) & 0xff;
}

/** Whether a move has a promotion if, and only if, it needs one. */
@inline
export function promotesRightly(kind: u32, to: u32, promotion: u32): bool {
  return ((<u32>(kind == PAWN)) & (<u32>((RANK_1 | RANK_8) >> to))) == <u32>(promotion != 0);
}

/** For each byte: the kind that it names, as a capital. */
const KINDS = memory.data(256);
for (let kind: u32 = PAWN; kind <= KING; kind++) store<u8>(KINDS + LETTERS.charCodeAt(kind - 1), kind);

/** The kinds of ♔♕♖♗♘♙, a hexadecimal digit each from the right. Black's six follow them in Unicode. */
const FIGURINE_KINDS: u32 = 0x123456;

/** A bit for each of `!`, `#`, `+`, `-` and `?`, counted from the space. */
const MARKS: u32 = 0x8000_280a;

/** Skips the marks after a move. If the word still continues, it is not a move. */
function finish(notation: u32, at: usize, end: usize): u64 {
  if (byteAt(at) == ascii('e')) at = max(at, skipWord(at, end, 'e.p') | skipWord(at, end, 'ep'));
  while (peek(at, end) - SPACE < 32 && (MARKS >> (byteAt(at) - SPACE)) & 1) at++;
  return isWordByte(peek(at, end)) ? UNREADABLE : parsedMove(notation, at);
}

/** The end of a dash and `letter`, or 0. */
function skipDashAnd(letter: u32, at: usize, end: usize): usize {
  const dash = characterAt(at, end);
  const next = characterAt((at += widthOf(dash)), end);
  return isDash(codeOf(dash)) && codeOf(next) == letter ? at + widthOf(next) : 0;
}

function parseCastlingOrPass(at: usize, end: usize): u64 {
  const letter = byteAt(at);
  const short = letter == ZERO || (letter | LOWER) == ascii('o') ? skipDashAnd(letter, at + 1, end) : 0;
  if (short) {
    const long = skipDashAnd(letter, short, end);
    return finish(long ? QUEENSIDE : KINGSIDE, max(short, long), end);
  }
  const after = skipPass(at, end);
  return after ? parsedMove(NULL_MOVE, after) : UNREADABLE;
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

export function parseChessMove(start: usize, end: usize): u64 {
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
  if (!squares) return parseCastlingOrPass(start, end);
  const prefix: u32 = 31 - clz(squares);
  const hasFile = files & (<u32>(prefix > 0));
  const hasRank = (ranks >> hasFile) & (<u32>(prefix > hasFile));
  // Without a piece or a file before it, a rank or a dash belongs to no move.
  if (hasFile + hasRank + ((separators >> (hasFile + hasRank)) & 1) != prefix || !(kind | hasFile | (<u32>!prefix)))
    return UNREADABLE;
  let file = select<u32>(byteAt(at) - LOWER_A, ANY, hasFile);
  const rank = select<u32>(byteAt(at + hasFile) - ZERO - 1, ANY, hasRank);
  at += prefix + 2;
  const to = byteAt(at - 2) - LOWER_A + (byteAt(at - 1) - ZERO - 1) * 8;
  if (!(hasFile & hasRank)) kind = max(kind, PAWN);
  file = select<u32>(to & 7, file, !((kind ^ PAWN) | hasFile | hasRank));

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
  const origins = kind == UNNAMED || promotesRightly(kind, to, promotion) ? rank * 9 + file : NOWHERE;
  const notation = moveOf(origins, to, promotion) | (kind << 24);
  return hasSuffix ? finish(notation, at, end) : parsedMove(notation, at);
}
