// Reads a move in any notation. WXF and Chinese are one grammar in two scripts: which piece, a direction, and a number.

import { Board, WHITE } from '../../core/board';
import { DASH, SLASH } from '../../core/bytes';
import { moveOf, originOf, targetOf } from '../../core/moves';
import { isWordByte, peek } from '../../core/scan';
import { characterAt, codeOf, widthOf } from '../../notation/characters';
import { AMBIGUOUS, ILLEGAL, NULL_MOVE, parsedMove, skipPass, UNREADABLE } from '../../notation/parsed-move';
import { countPoints, fileOf, lowest, withoutLowest } from './bitboard';
import { isLegalXiangqiMove } from './legality';
import { Form, formOf, namedFile, namedKind, namedRank, notationOf } from './notation';
import { ADVISOR, ELEPHANT, HORSE, SOLDIER } from './pieces';
import { owned } from './position';
import { parseIccs, parseSan, resolvePoints, resolveSan } from './read-algebraic';

/** What a character can mean. WXF's signs mean a direction in one place, and a place on the file in another. */
@unmanaged
class Meaning {
  kind: u8;
  number: u8;
  direction: u8;
  place: u8;
}

enum Direction {
  Forward = 1,
  Level,
  Back,
}

/** Among like pieces on a file. From `First` on, soldiers are counted over all the files that have several. */
enum Place {
  Any,
  Front,
  Middle,
  Rear,
  First,
}

/** A `Meaning` for each UTF-16 code. Pages that are never touched cost nothing. */
const MEANINGS = memory.data(0x10000 * offsetof<Meaning>(), 4);
let areMeaningsFilled = false;

function meaningOf(character: u32): Meaning {
  return changetype<Meaning>(MEANINGS + codeOf(character) * offsetof<Meaning>());
}

/** The characters up to the first space mean `first`, those up to the next one more, and so on. */
function defineMeanings(member: usize, characters: string, first: u32 = 1): void {
  for (let index = 0; index < characters.length; index++) {
    const code = characters.charCodeAt(index);
    if (code == 0x20) first++;
    else store<u8>(changetype<usize>(meaningOf(code)) + member, first);
  }
}

function fillMeanings(): void {
  areMeaningsFilled = true;
  defineMeanings(offsetof<Meaning>('kind'), 'Pp兵卒 HhNn马馬傌 EeBb相象 Rr车車俥 Cc炮砲包 Aa仕士 Kk帅帥将將');
  defineMeanings(offsetof<Meaning>('number'), '1一 2二 3三 4四 5五 6六 7七 8八 9九');
  defineMeanings(offsetof<Meaning>('direction'), '+进進 =.平 -退');
  defineMeanings(offsetof<Meaning>('place'), '+前 =.中 -后後 a b c d e');
}

/** The point that a piece reaches, or -1. Files count from the mover's right. */
function findTarget(kind: u32, side: u32, from: u32, direction: Direction, number: i32): i32 {
  const rank = <i32>from / 9;
  const file = <i32>from % 9;
  const namedFile = side == WHITE ? 9 - number : number - 1;
  const isDiagonal = kind == HORSE || kind == ELEPHANT || kind == ADVISOR;
  if (direction == Direction.Level) return isDiagonal ? -1 : rank * 9 + namedFile;
  const files = abs(namedFile - file);
  const ranks = !isDiagonal ? number : kind == HORSE ? 3 - files : files;
  const toRank = (direction == Direction.Forward) == (side == WHITE) ? rank + ranks : rank - ranks;
  return ranks > 0 && <u32>toRank < 10 ? toRank * 9 + (isDiagonal ? namedFile : file) : -1;
}

function numberedFile(side: u32, number: u32): v128 {
  return fileOf(side == WHITE ? 9 - number : number - 1);
}

/** The pieces that stand in that place on a file that has several. */
function pickByPlace(pieces: v128, side: u32, place: u32): v128 {
  let picked = i64x2.splat(0);
  let passed: u32 = 0;
  for (let number: u32 = 1; number <= 9; number++) {
    let stack = v128.and(pieces, numberedFile(side, number));
    const height = countPoints(stack);
    if (height < 2) continue;
    let depth = place - Place.First - passed;
    if (place < <u32>Place.First) depth = place == Place.Front ? 0 : place == Place.Rear ? height - 1 : height >> 1;
    passed += height;
    if (depth >= height || (place == Place.Middle && !(height & 1))) continue;
    for (let below = side == WHITE ? height - 1 - depth : depth; below; below--) stack = withoutLowest(stack);
    picked = v128.or(picked, v128.xor(stack, withoutLowest(stack)));
  }
  return picked;
}

/** Records often name only the file of two like pieces, when just one of them can make the move. */
function resolveRelativeMove(board: Board, notation: u32): u32 {
  const side = board.side;
  const kind = namedKind(notation);
  const file = namedFile(notation);
  const place = namedRank(notation);
  let rest = owned(kind, side);
  if (file) rest = v128.and(rest, numberedFile(side, file));
  if (place) rest = pickByPlace(rest, side, place);
  let move = ILLEGAL;
  for (; v128.any_true(rest); rest = withoutLowest(rest)) {
    const from = lowest(rest);
    const to = findTarget(kind, side, from, originOf(notation), targetOf(notation));
    if (to >= 0 && isLegalXiangqiMove(board, from, to)) move = move == ILLEGAL ? moveOf(from, to) : AMBIGUOUS;
  }
  return move;
}

/** The piece is `C2`, `+C`, `C+` or `+C2`; a soldier also `+7`, `2P`, `Pb`, or `25` for the second on file 5. */
function parseRelativeMove(at: usize, end: usize): u64 {
  if (!areMeaningsFilled) fillMeanings();
  let character = characterAt(at, end);
  const first = meaningOf(character);
  const second = meaningOf((character = characterAt((at += widthOf(character)), end)));
  let third = meaningOf((character = characterAt((at += widthOf(character)), end)));
  let kind: u32 = first.kind;
  let file: u32 = second.number;
  let place: u32 = Place.Any;
  if (kind) {
    if (!file) place = second.place;
  } else if (first.place) {
    place = first.place;
    kind = file ? SOLDIER : second.kind;
    if (!file && (file = third.number)) third = meaningOf((character = characterAt((at += widthOf(character)), end)));
  } else if (first.number) {
    place = Place.First + first.number - 1;
    kind = file ? SOLDIER : second.kind;
  }
  const number = meaningOf((character = characterAt((at += widthOf(character)), end))).number;
  at += widthOf(character);
  if (!kind || !(file | place) || (place >= <u32>Place.First && kind != SOLDIER)) return UNREADABLE;
  if (!third.direction || !number || (widthOf(character) == 1 && isWordByte(peek(at, end)))) return UNREADABLE;
  // In `12.1-0` and `12.1/2`, a result follows a move number.
  if (first.number && file && (peek(at, end) == DASH || peek(at, end) == SLASH)) return UNREADABLE;
  return parsedMove(notationOf(Form.Relative, moveOf(third.direction, number), kind, file, place), at);
}

export function parseXiangqiMove(at: usize, end: usize): u64 {
  let parsed = parseIccs(at, end);
  if (!parsed) parsed = parseRelativeMove(at, end);
  if (!parsed) parsed = parseSan(at, end);
  if (parsed) return parsed;
  const after = skipPass(at, end);
  return after ? parsedMove(NULL_MOVE, after) : UNREADABLE;
}


@inline
export function resolveXiangqiMove(board: Board, notation: u32): u32 {
  const form = formOf(notation);
  if (form == Form.Relative) return resolveRelativeMove(board, notation);
  const move = form == Form.Points ? ILLEGAL : resolveSan(board, notation);
  return move == ILLEGAL && (form == Form.Points || form == Form.SanOrPoints) ? resolvePoints(board, notation) : move;
}
