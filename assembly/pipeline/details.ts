// The results that are added row by row to a solved block, so that the solvers need not know of them.

import { Status, Want } from '../abi';
import { detailedRowAt } from '../core/block';
import { BLACK_PIECE } from '../core/board';
import { scratch } from '../core/buffers';
import { ascii, byteAt, writeByte } from '../core/bytes';
import { mix } from '../core/hash';
import { plan } from '../core/plan';
import { DetailedRow } from '../core/row';
import { readCounters } from '../games/counters';
import { Game } from '../games/game';
import { pieceOfLetter } from '../notation/dialect';
import { GameRules } from '../rules/rule-set';
import { addLegalMoves, addMoveIndex } from './legal-moves';

const counters = changetype<Game>(memory.data(offsetof<Game>(), 4));

/** How many of each piece the board has, a byte for each. */
const PIECE_COUNTS = memory.data(16, 16);

function addSignature<R extends GameRules>(rules: R, row: DetailedRow): void {
  v128.store(PIECE_COUNTS, i8x16.splat(0));
  for (let square: u32 = 0; square < rules.files * rules.ranks; square++) {
    const piece = row.board.pieceAt(square);
    if (piece) writeByte(PIECE_COUNTS + piece, byteAt(PIECE_COUNTS + piece) + 1);
  }
  const letters = rules.signatureLetters;
  let out = (row.signatureStart = scratch.next);
  for (let colour: u32 = 0; colour <= BLACK_PIECE; colour += BLACK_PIECE) {
    if (colour) out = writeByte(out, ascii('v'));
    for (let index = 0; index < letters.length; index++) {
      const letter = letters.charCodeAt(index);
      for (let left = byteAt(PIECE_COUNTS + (pieceOfLetter(letter) | colour)); left; left--)
        out = writeByte(out, letter);
    }
  }
  row.signatureEnd = scratch.next = out;
}

export function addDetails<R extends GameRules>(rules: R, count: u32): void {
  const wants = plan.wants;
  for (let index: u32 = 0; index < count; index++) {
    const row = detailedRowAt(index);
    if (row.fault) continue;
    if (wants & Want.Key) row.key = mix(rules.hashPosition(row), row.board.side);
    if (wants & Want.Pieces) rules.addPieceMasks(row);
    if (wants & Want.MoveIndex) addMoveIndex(row);
    if (wants & Want.Signature) addSignature(rules, row);
    if (wants & Want.Halfmove)
      row.halfmove = readCounters(counters, row.boardStart, row.boardEnd) ? <f64>counters.halfmoveClock : NaN;
    if (!(wants & (Want.Pins | Want.LegalMoves)) || row.status == Status.Illegal) continue;
    if (wants & Want.Pins) row.pins = rules.findPins(row.board);
    if (wants & Want.LegalMoves) addLegalMoves(rules, row);
  }
}
