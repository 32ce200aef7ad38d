import { recordAt } from '../../core/block';
import { Board } from '../../core/board';
import { asOnes, matches, put, SLASH } from '../../core/bytes';
import { RuleSet } from '../rule-set';
import { PIECE_LETTERS, upperCase } from './letters';
import { parseCoverBoard } from './parse';
import { solveChessCover } from './solve';


@unmanaged
@final
export class ChessCover extends RuleSet {
  parseBoards(count: u32): u64 {
    for (let index: u32 = 0; index < count; index++) if (!recordAt(index).fault) parseCoverBoard(recordAt(index));
    return 0;
  }


  @inline solve(count: u32): void {
    solveChessCover(count);
  }

  writeBoard(out: usize, board: Board, room: u32): usize {
    if ((board.width + 1) * board.height > room) return out;
    for (let rank: u32 = 0; rank < board.height; rank++) {
      memory.copy(out, board.rows + rank * board.stride, board.width);
      out = put(out + board.width, SLASH);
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
