// Agreement with libraries that share nothing with this project, and with published move counts.
import { Chess as ChessJs, SQUARES } from 'chess.js';
import { Chess } from 'chessops/chess';
import { perft } from 'chessops/debug';
import { makeFen, parseFen } from 'chessops/fen';
import { describe, expect, it } from 'vitest';
import { sharedCore } from '../../dist/src/engine/shared-core.js';
import { analyze } from '../../dist/src/library/analyze.js';
import { referenceChess, referenceXiangqi } from '../reference/index.js';
import { chessWithRights, crowdedXiangqi } from '../support/boards.js';
import { loadFairyStockfish } from '../support/fairy-stockfish.js';
import { generated } from '../support/product.js';
import { Random, times } from '../support/random.js';
import { linesOf } from '../support/rows.js';

const played = (rules: string, count: number) => linesOf(generated({ rules, count, seed: 5 }));

function ourPerft(fen: string, depth: number): number {
  analyze(fen);
  return sharedCore().perft(depth);
}

describe('published move counts', () => {
  it.each([
    ['rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -', 4, 197_281],
    ['r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -', 4, 4_085_603],
    ['8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -', 5, 674_624],
    ['r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -', 4, 422_333],
    ['rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w', 3, 79_666],
  ])('%s to depth %i', (fen, depth, nodes) => {
    expect(ourPerft(fen, depth)).toBe(nodes);
  });
});

describe('chessops', () => {
  it('agrees on status, checkers and move counts, in play and in Chess960', () => {
    const random = new Random(960);
    const composed = times(1200, () => chessWithRights(random)).filter((fen) => referenceChess(fen).flaw === null);
    let compared = 0;
    for (const fen of [...played('chess', 400), ...composed]) {
      const setup = Chess.fromSetup(parseFen(fen).unwrap());
      // chessops refuses some checks that no last move could have given.
      if (setup.isErr) continue;
      const position = setup.unwrap();
      const inCheck = position.isCheck();
      const [free, stuck] = inCheck ? ['check', 'checkmate'] : ['none', 'stalemate'];
      const checkers = [...position.ctx().checkers].reduce((mask, square) => mask | (1n << BigInt(square)), 0n);
      const expected = { status: position.hasDests() ? free : stuck, moves: perft(position, 1), checkers };
      const written = makeFen(position.toSetup());
      expect(analyze(written), written).toMatchObject(expected);
      expect(ourPerft(written, 2), written).toBe(perft(position, 2));
      compared++;
    }
    expect(compared).toBeGreaterThan(700);
  });
});

describe('chess.js', () => {
  it('agrees on the attackers of each square', () => {
    const byBit = SQUARES.toSorted((a, b) => a.charCodeAt(1) - b.charCodeAt(1));
    for (const fen of played('chess', 300)) {
      const game = new ChessJs(fen);
      const counts = (side: 'w' | 'b') => byBit.map((square) => game.attackers(square, side).length);
      expect(analyze(fen), fen).toMatchObject({ whiteCounts: counts('w'), blackCounts: counts('b') });
    }
  });
});

describe('Fairy-Stockfish', () => {
  it('agrees on Xiangqi move counts and checks', async () => {
    const ffish = await loadFairyStockfish();
    const random = new Random(9);
    const composed = times(600, () => crowdedXiangqi(random)).filter((fen) => referenceXiangqi(fen).flaw === null);
    const board = new ffish.Board('xiangqi');
    for (const fen of [...played('xiangqi', 600), ...composed.map((fen) => `${fen} - - 0 1`)]) {
      board.setFen(fen);
      const { moves, checkers } = analyze(fen);
      expect([moves, checkers !== 0n], fen).toEqual([board.numberLegalMoves(), board.isCheck()]);
    }
    board.delete();
  });
});
