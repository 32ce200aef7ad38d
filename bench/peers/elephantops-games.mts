// attackmap's default columns for PGN in ICCS, computed with elephantops. Usage: node elephantops-games.js FILE
import { makeFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { cellsOf, parseIccs } from './elephantops-cells.mjs';
import { GAME_HEADER, labelFile, splitAt, statusOf } from './label-lines.mjs';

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

// The library's parser does not read ICCS. Splitting at an empty line before a tag is enough for a generated file.
await labelFile(GAME_HEADER, splitAt(/(?<=\n\n)(?=\[)/), label);
