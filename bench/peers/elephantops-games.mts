// attackmap's default columns for PGN in ICCS, computed with elephantops. Usage: node elephantops-games.mjs FILE
import { makeFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { cellsOf } from './elephantops-cells.mjs';
import { HEADER, labelGames } from './label-games.mjs';
import { statusOf } from './label-lines.mjs';

/** The library's parser does not read ICCS. This one does the least that a generated file needs. */
function startParser(emit) {
  let partial = '';
  return (block) => {
    const games = (partial + (block ?? '')).split(/(?<=\n\n)(?=\[)/);
    partial = block === undefined ? '' : games.pop();
    for (const game of games) emit(game);
  };
}

const pointOf = (text, at) => text.charCodeAt(at) - 97 + 9 * (text.charCodeAt(at + 1) - 48);

function label(game, index) {
  const position = Xiangqi.default();
  const result = /\[Result "(.*)"/.exec(game)[1];
  const moves = game.slice(game.indexOf('\n\n')).match(/[a-i]\d[a-i]\d/g) ?? [];
  let rows = '';
  for (let ply = 0; ; ply++) {
    const text = moves[ply] ?? '';
    rows += `${index},${ply},${makeFen(position.toSetup())},${text},${result},${cellsOf(position, statusOf(position))}\n`;
    if (!text) return rows;
    const move = { from: pointOf(text, 0), to: pointOf(text, 2) };
    if (!position.isLegal(move)) throw new Error(`game ${index}: ${text} is illegal`);
    position.play(move);
  }
}

await labelGames(HEADER, startParser, label);
