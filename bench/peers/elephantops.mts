// attackmap's default Xiangqi columns, computed with elephantops. Usage: node elephantops.js FILE
import { parseFen } from 'elephantops/fen';
import { Xiangqi } from 'elephantops/xiangqi';
import { cellsOf } from './elephantops-cells.mjs';
import { labelLines, statusOf } from './label-lines.mjs';

await labelLines((fen) => {
  const setup = parseFen(fen).unwrap();
  // The library also refuses extra material, which attackmap accepts.
  const status = Xiangqi.fromSetup(setup).unwrap(statusOf, () => 'illegal');
  return cellsOf(setup, status);
});
