// attackmap's default columns for PGN, computed with chessops. Usage: node chessops-games.mjs FILE [--only-play]
import { castlingSide } from 'chessops/chess';
import { makeFen } from 'chessops/fen';
import { emptyHeaders, PgnParser, startingPosition } from 'chessops/pgn';
import { parseSan } from 'chessops/san';
import { kingCastlesTo, makeUci } from 'chessops/util';
import { cellsOf } from './chessops-cells.mjs';
import { HEADER, labelGames } from './label-games.mjs';
import { statusOf } from './label-lines.mjs';

function startParser(emit) {
  const parser = new PgnParser(emit, emptyHeaders);
  return (block) => parser.parse(block ?? '', { stream: block !== undefined });
}

function uciOf(position, move) {
  const wing = castlingSide(position, move);
  return makeUci(wing ? { from: move.from, to: kingCastlesTo(position.turn, wing) } : move);
}

function label({ headers, moves }, index) {
  const position = startingPosition(headers).unwrap();
  const result = headers.get('Result');
  let rows = '';
  for (let ply = 0, node = moves.children[0]; ; ply++, node = node.children[0]) {
    const move = node && parseSan(position, node.data.san);
    const cells = cellsOf(position, statusOf(position));
    rows += `${index},${ply},${makeFen(position.toSetup())},${move ? uciOf(position, move) : ''},${result},${cells}\n`;
    if (!node) return rows;
    position.play(move);
  }
}

function onlyPlay({ headers, moves }) {
  const position = startingPosition(headers).unwrap();
  for (let node = moves.children[0]; node; node = node.children[0]) position.play(parseSan(position, node.data.san));
  return '';
}

await (process.argv[3] === '--only-play'
  ? labelGames('', startParser, onlyPlay)
  : labelGames(HEADER, startParser, label));
