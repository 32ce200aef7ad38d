// attackmap's default columns for PGN in ICCS, computed with elephantops. Usage: node elephantops-games.js FILE
import { makeFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { cellsOf, parseIccs } from './elephantops-cells.mjs';
import { HEADER, labelGames, type Parser } from './label-games.mjs';
import { statusOf } from './label-lines.mjs';

/** The library's parser does not read ICCS. This one does the least that a generated file needs. */
function startParser(emit: (game: string) => void): Parser {
  let partial = '';
  return (block) => {
    const games = (partial + (block ?? '')).split(/(?<=\n\n)(?=\[)/);
    partial = block === undefined ? '' : (games.pop() as string);
    for (const game of games) emit(game);
  };
}

function label(game: string, index: number): string {
  const position = Xiangqi.default();
  const result = /\[Result "(.*)"/.exec(game)?.[1];
  const moves = game.slice(game.indexOf('\n\n')).match(/[a-i]\d[a-i]\d/g) ?? [];
  let rows = '';
  for (let ply = 0; ; ply++) {
    const text = moves[ply] ?? '';
    rows += `${index},${ply},${makeFen(position.toSetup())},${text},${result},${cellsOf(position, statusOf(position))}\n`;
    if (!text) return rows;
    const move = parseIccs(text);
    if (!position.isLegal(move)) throw new Error(`game ${index}: ${text} is illegal`);
    position.play(move);
  }
}

await labelGames(HEADER, startParser, label);
