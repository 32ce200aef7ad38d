import { join } from 'node:path';
import { expect, it } from 'vitest';
import { run } from '../../dist/src/index.js';
import { generated, scratch } from '../support/product.js';

it('counts no status for ChessCover boards among positions', async () => {
  const folder = scratch({
    'in/a.fen': generated({ rules: 'chess', count: 30 }),
    'in/b.txt': generated({ rules: 'chesscover', count: 300 }),
  });
  const summary = await run({
    inputs: join(folder, 'in'),
    output: join(folder, 'out/'),
    report: join(folder, 'r.html'),
  });
  expect(summary).toMatchObject({ rules: 'chess,chesscover', boards: 330 });
  expect(Object.values(summary.status).reduce((sum, count) => sum + count)).toBe(30);
});
