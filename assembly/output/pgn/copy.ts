// A game from PGN keeps its own text. Only its line ends and its encoding change, and it gains what it needs to stand
// among other games: tags if it has none, and a result if it has none.

import { output } from '../../core/buffers';
import { ascii, byteAt, copyBytes, CR, DOT, LF, PLUS, writeByte } from '../../core/bytes';
import { isUtf8, writeLegacyText } from '../../core/legacy-text';
import { plan } from '../../core/plan';
import { Record } from '../../core/record';
import { contains, findLineEndBefore, isBlank, peek, skipBlanks, skipLineBreak } from '../../core/scan';
import { moveListOf } from '../../games/move-list';
import { endOfTextBefore } from '../../input/pgn/bounds';
import { PERCENT, skipAnnotation } from '../../notation/movetext';
import { GameRules } from '../../rules/rule-set';
import { hasResult, resultText, takeResultOfBoard, takeResultOfMoves } from './result';
import { addTagPairs, addVariantTag, appendTags, beginTags } from './tags';
import { append, appendCommentText, UTF8_BYTES } from './text';

/** The game's text has been written up to `copiedTo`, and ends at `textEnd`. */
let copiedTo: usize = 0;
let textEnd: usize = 0;
let lacksResult = false;

function copyTo(end: usize): void {
  let at = copiedTo;
  output.reserve((end - at) * UTF8_BYTES);
  let out = output.next;
  if (!contains(at, end, CR) && isUtf8(at, end)) out = copyBytes(out, at, end);
  else {
    while (at < end) {
      const lineEnd = findLineEndBefore(at, end);
      out = writeLegacyText(out, at, lineEnd);
      if (lineEnd < end) out = writeByte(out, LF);
      at = skipLineBreak(lineEnd);
    }
  }
  output.next = out;
  copiedTo = end;
}

function findMovetext(record: Record): usize {
  return skipBlanks(min(record.movesStart, textEnd), textEnd);
}

export function openCopy<R extends GameRules>(rules: R, record: Record): void {
  copiedTo = record.start;
  textEnd = endOfTextBefore(record.start, record.end);
  beginTags();
  // The reader takes an unusual result, such as a double forfeit, off the moves.
  lacksResult = !takeResultOfMoves(record) && record.movesEnd >= textEnd;
  if (lacksResult) {
    addTagPairs(record.start, record.movesStart);
    if (!hasResult()) takeResultOfBoard(rules, record);
  }
  if (record.movesStart == record.start) {
    addVariantTag(record.isChess960);
    appendTags();
  } else if (findMovetext(record) == textEnd) {
    copyTo(textEnd);
    append('\n\n');
  }
}

/** Passes what belongs to the move before: signs such as `!?`, glyphs such as `$1`, and `e.p.`. */
function skipSuffixes(at: usize, end: usize): usize {
  while (true) {
    const next = skipBlanks(at, end);
    const byte = peek(next, end);
    const isGlyph = byte == ascii('$') || byte == ascii('!') || byte == ascii('?') || byte == ascii('e');
    const isAttached = next == at && (byte == PLUS || byte == ascii('#') || byte == DOT);
    const after = isGlyph || isAttached ? skipAnnotation(next, end) : 0;
    if (!after) return at;
    at = after;
  }
}

export function markCopy(record: Record, ply: u32): void {
  const position = moveListOf(record).plyAt(ply);
  const at = ply ? min(skipSuffixes(position.annotationStart, position.annotationEnd), textEnd) : findMovetext(record);
  copyTo(at);
  append(ply ? ' {' : '{');
  appendCommentText(plan.mark.start, plan.mark.end);
  append('}');
  // An escaped line must still start with its percent sign.
  if (at < textEnd && !isBlank(byteAt(at))) append(byteAt(at) == PERCENT ? '\n' : ' ');
}

export function closeCopy(): void {
  copyTo(textEnd);
  if (!lacksResult) return;
  // The last line may end with a comment.
  if (byteAt(output.next - 1) != LF) append('\n');
  append(resultText());
}
