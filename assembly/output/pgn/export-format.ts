// Makes a game in the PGN standard's export format of any record that is not PGN itself.

import { CellType, Input, Moves } from '../../abi';
import { WHITE } from '../../core/board';
import { Buffer, output } from '../../core/buffers';
import { byteAt, LF, PADDING, SPACE, writeAscii, writeByte } from '../../core/bytes';
import { Cell, CELL_BYTES } from '../../core/cell';
import { writeLegacyText } from '../../core/legacy-text';
import { writeNumber } from '../../core/numbers';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { isLetter, peek } from '../../core/scan';
import { readCounters } from '../../games/counters';
import { Game, GAME_BYTES } from '../../games/game';
import { moveListOf } from '../../games/move-list';
import { skipWord } from '../../notation/characters';
import { writeComments } from '../../notation/comments';
import { dialect } from '../../notation/dialect';
import { FEN_BYTES } from '../../notation/fen';
import { GameRules } from '../../rules/rule-set';
import { moveCountOf, resultText, takeResultOfBoard, takeResultOfMoves } from './result';
import { addFenTags, addFieldTag, addTagPairs, addVariantTag, appendTags, beginTags } from './tags';
import { append, appendCommentText, UTF8_BYTES } from './text';

const MAX_LINE_LENGTH: usize = 79;
/** Room for a move or its number. */
const TOKEN_BYTES: u64 = 16;

/** The position that the written moves have reached. */
const game = changetype<Game>(memory.data(<i32>GAME_BYTES, 16));
const FEN = memory.data(<i32>(FEN_BYTES + PADDING));
const comments = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
let lineLength: usize = 0;
/** Black's move has a number only at the start, and after a comment. */
let followsMove = false;
/** How many positions have had their comments written. */
let commented: u32 = 0;

/** Returns the token's offset in the output, for `endToken`. */
function beginToken(): usize {
  output.reserve(TOKEN_BYTES);
  if (lineLength) output.next = writeByte(output.next, SPACE);
  return output.used;
}

/** Moves the token to a new line if it does not fit. */
function endToken(offset: usize): void {
  const length = output.used - offset;
  const isTooLong = lineLength != 0 && lineLength + 1 + length > MAX_LINE_LENGTH;
  if (isTooLong) writeByte(output.start + offset - 1, LF);
  lineLength = isTooLong || !lineLength ? length : lineLength + 1 + length;
}

/** A comment's later lines start with a letter, so that no reader takes one for a tag or an escaped line. */
function appendComment(start: usize, end: usize): void {
  for (let word = start, at = start + 1; at <= end; at++) {
    if (at < end && !(byteAt(at) == SPACE && byteAt(at - 1) > SPACE && isLetter(peek(at + 1, end)))) continue;
    const token = beginToken();
    if (word == start) append('{');
    appendCommentText(word, at);
    if (at == end) append('}');
    endToken(token);
    word = at + 1;
    followsMove = false;
  }
}

/** The input's comments at the game's position: those of the main line, or the text after a bare FEN. */
function appendOwnComments(record: Record): void {
  if (commented > game.ply) return;
  commented++;
  const moveList = moveListOf(record);
  if (!moveList.plies && plan.input != Input.Fen) return;
  const start = moveList.plies ? moveList.plyAt(game.ply).annotationStart : record.commentStart;
  const end = moveList.plies ? moveList.plyAt(game.ply).annotationEnd : record.commentEnd;
  comments.reserve((end - start) * UTF8_BYTES);
  const text = comments.start;
  appendComment(text, moveList.plies ? writeComments(text, start, end) : writeLegacyText(text, start, end));
}

function appendMovesUpTo<R extends GameRules>(rules: R, record: Record, ply: u32): void {
  const board = game.board;
  // The solver has loaded other boards since the last call.
  if (game.ply < ply) rules.loadGame(board);
  while (game.ply < ply) {
    appendOwnComments(record);
    if (board.side == WHITE || !followsMove) {
      const number = beginToken();
      output.next = writeAscii(writeNumber(output.next, game.moveNumber), board.side == WHITE ? '.' : '...');
      endToken(number);
    }
    const move = moveListOf(record).plyAt(game.ply).move;
    const token = beginToken();
    output.next = rules.writePgnMove(output.next, board, move);
    game.play(rules, move);
    output.next = rules.writeCheckMark(output.next, board);
    endToken(token);
    followsMove = true;
  }
}

function addFieldTags(record: Record): void {
  if (plan.moves == Moves.InField || plan.moves == Moves.InPlaceOfBoard)
    addTagPairs(record.tagsStart, record.movesStart);
  for (let at = plan.cells; at < plan.cellsEnd; at += CELL_BYTES) {
    const cell = changetype<Cell>(at);
    if (cell.type != CellType.OtherFields) {
      addFieldTag(record, cell.location, cell.nameStart, cell.nameEnd);
      continue;
    }
    for (let index = plan.fieldCount; index < record.fieldCount; index++)
      addFieldTag(record, index, record.field(index).keyStart, record.field(index).keyEnd);
  }
}

export function openExport<R extends GameRules>(rules: R, record: Record): void {
  game.board.copyFrom(record.board);
  game.ply = commented = lineLength = 0;
  followsMove = false;
  readCounters(game, record.boardStart, plan.input == Input.Uva ? record.boardStart : record.boardEnd);
  const isLegal = rules.loadGame(game.board);
  const isChess960 = record.isChess960 || (isLegal && rules.hasChess960Rights());
  const fenEnd = game.writeFen(FEN);
  beginTags();
  addVariantTag(isChess960);
  // Without moves, only the FEN tag tells a reader of positions that the record is one.
  if (isChess960 || !moveCountOf(record) || skipWord(FEN, fenEnd, dialect.startFen) != fenEnd) addFenTags(FEN, fenEnd);
  addFieldTags(record);
  takeResultOfMoves(record);
  takeResultOfBoard(rules, record);
  appendTags();
}

export function markExport<R extends GameRules>(rules: R, record: Record, ply: u32): void {
  appendMovesUpTo(rules, record, ply);
  appendComment(plan.mark.start, plan.mark.end);
}

export function closeExport<R extends GameRules>(rules: R, record: Record): void {
  appendMovesUpTo(rules, record, moveCountOf(record));
  appendOwnComments(record);
  const token = beginToken();
  append(resultText());
  endToken(token);
}
