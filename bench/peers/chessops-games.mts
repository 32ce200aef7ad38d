// attackmap's default columns for PGN, computed with chessops. Usage: node chessops-games.js FILE [--only-play]
import { castlingSide, type Position } from 'chessops/chess';
import { makeFen } from 'chessops/fen';
import { emptyHeaders, type Game, type PgnNodeData, PgnParser, startingPosition } from 'chessops/pgn';
import { parseSan } from 'chessops/san';
import type { Move, NormalMove } from 'chessops/types';
import { kingCastlesTo, makeUci } from 'chessops/util';
import { cellsOf } from './chessops-cells.mjs';
import { GAME_HEADER, labelFile, type StartParser, statusOf } from './label-lines.mjs';

const startParser: StartParser<Game<PgnNodeData>> = (emit) => {
  const parser = new PgnParser(emit, emptyHeaders);
  return (block) => parser.parse(block ?? '', { stream: block !== undefined });
};

function uciOf(position: Position, move: Move): string {
  const wing = castlingSide(position, move);
  return makeUci(wing ? { from: (move as NormalMove).from, to: kingCastlesTo(position.turn, wing) } : move);
}

function label({ headers, moves }: Game<PgnNodeData>, index: number): string {
  const position = startingPosition(headers).unwrap();
  const result = headers.get('Result');
  let rows = '';
  for (let ply = 0, node = moves.children[0]; ; ply++, node = node.children[0]) {
    const move = node && parseSan(position, node.data.san);
    const cells = cellsOf(position, statusOf(position));
    rows += `${index},${ply},${makeFen(position.toSetup())},${move ? uciOf(position, move) : ''},${result},${cells}\n`;
    if (!node) return rows;
    position.play(move as Move);
  }
}

function onlyPlay({ headers, moves }: Game<PgnNodeData>): string {
  const position = startingPosition(headers).unwrap();
  for (let node = moves.children[0]; node; node = node.children[0])
    position.play(parseSan(position, node.data.san) as Move);
  return '';
}

if (process.argv[3] === '--only-play') await labelFile('', startParser, onlyPlay);
else await labelFile(GAME_HEADER, startParser, label);
