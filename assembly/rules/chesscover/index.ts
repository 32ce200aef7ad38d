import { Status, Want } from '../../abi';
import { recordAt, rowAt } from '../../core/block';
import { Board } from '../../core/board';
import { asOnes, matches, writeByte, SLASH } from '../../core/bytes';
import { plan } from '../../core/plan';
import { lowestRow } from '../../core/step';
import { RuleSet } from '../rule-set';
import { countAttackers } from './counts';
import { MAX_LANE_BITS, solveInLanes } from './lanes';
import { PIECE_LETTERS, upperCase } from './letters';
import { parseCoverBoard } from './parse';
import { solveInWords } from './words';


@unmanaged
@final
export class ChessCover extends RuleSet {
  parseBoards(count: u32): u64 {
    for (let index: u32 = 0; index < count; index++) if (!recordAt(index).fault) parseCoverBoard(recordAt(index));
    return 0;
  }

  solve(rows: u64): void {
    const wantsCounts = plan.wants & Want.Counts;
    let narrow: u64 = 0;
    let wide: u64 = 0;
    for (; rows; rows &= rows - 1) {
      const index = lowestRow(rows);
      const row = rowAt(index);
      const board = row.board;
      row.status = Status.None;
      const side = max(board.width, board.height);
      if (wantsCounts) countAttackers(board, row);
      else if (side <= 16) narrow |= (<u64>1) << index;
      else if (side <= MAX_LANE_BITS) wide |= (<u64>1) << index;
      else solveInWords(board, row);
    }
    solveInLanes<u16>(narrow);
    solveInLanes<u32>(wide);
  }

  writeBoard(out: usize, board: Board, room: u32): usize {
    if ((board.width + 1) * board.height > room) return out;
    for (let rank: u32 = 0; rank < board.height; rank++) {
      memory.copy(out, board.rows + rank * board.stride, board.width);
      out = writeByte(out + board.width, SLASH);
    }
    return out - 1;
  }

  writePiecePlanes(out: usize, board: Board): usize {
    for (let kind = 0; kind < PIECE_LETTERS.length; kind++) {
      const letter = PIECE_LETTERS.charCodeAt(kind);
      for (let rank = board.height; rank; rank--, out += board.width) {
        const text = board.rows + (rank - 1) * board.stride;
        for (let file: u32 = 0; file < board.width; file += 16)
          v128.store(out + file, asOnes(matches(upperCase(v128.load(text + file)), letter)));
      }
    }
    return out;
  }
}
