// attackmap's default chess columns, computed with chessops. Usage: node chessops.js FILE
import { Chess } from 'chessops/chess';
import { parseFen } from 'chessops/fen';
import { cellsOf } from './chessops-cells.mjs';
import { labelLines, statusOf } from './label-lines.mjs';

await labelLines((fen) => {
  const setup = parseFen(fen).unwrap();
  const status = Chess.fromSetup(setup).unwrap(statusOf, () => 'illegal');
  return cellsOf(setup, status);
});
