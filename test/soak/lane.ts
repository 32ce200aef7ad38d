// A process that does rounds of the soak as it is told, so that a hang or a crash ends only this.
import { createHash } from 'node:crypto';
import { readDamaged, textSpecimens } from '../support/damage.js';
import { PARQUET_KINDS, parquetOf, parquetSpecimen } from '../support/damage-parquet.js';
import { generated, runToMemory } from '../support/product.js';
import { Random } from '../support/random.js';
import { EXPRESSION_ORACLES } from './expressions.js';
import { GAME_ORACLES } from './games.js';
import { POSITION_ORACLES } from './positions.js';

/**
 * For each: its share of the time, the positions in a round, and a function of that number, a `Random` and a folder.
 * It resolves to how many positions agreed, and throws at the first that does not.
 */
const ORACLES = { ...POSITION_ORACLES, ...GAME_ORACLES, ...EXPRESSION_ORACLES };
const MUTATIONS_IN_ROUND = 250;
/** The share of the mutated inputs that are also read with other cuts, which takes three runs. */
const THOROUGHNESS = 0.1;

const folder = process.argv[2];
const readers = { ...(await textSpecimens()), parquet: [] };
for (const kind of [...PARQUET_KINDS, ['COMPRESSION gzip'], ['COMPRESSION brotli']])
  readers.parquet.push(parquetSpecimen(await parquetOf(generated({ rules: 'chess', count: 40 }), folder, ...kind)));
readers.parquet.push(parquetSpecimen((await runToMemory({ inputs: [`${folder}/in.parquet`], to: 'parquet' })).bytes));

async function doRound({ name, round, seed, most }) {
  const random = new Random(createHash('sha256').update(`${seed} ${name} ${round}`).digest().readInt32LE());
  if (name in ORACLES) {
    const [, size, compare] = ORACLES[name];
    return { count: Math.min(most, await compare(size, random, folder)), refused: 0 };
  }
  const count = Math.min(most, MUTATIONS_IN_ROUND);
  let refused = 0;
  for (let done = 0; done < count; done++)
    if ((await readDamaged(random.pick(readers[name]), random, folder, THOROUGHNESS)) !== 'read') refused++;
  return { count, refused };
}

const causesOf = (error) => (error?.cause ? `\n${error.cause.stack}${causesOf(error.cause)}` : '');

process.on('disconnect', () => process.exit());
process.on('message', async (task) =>
  process.send(await doRound(task).catch((error) => ({ failure: error.message + causesOf(error) }))),
);
process.send([
  ...Object.entries(ORACLES).map(([name, [share, size]]) => ({ name, half: 'positions', share, size })),
  ...Object.keys(readers).map((name) => ({ name, half: 'mutations', share: 1, size: MUTATIONS_IN_ROUND })),
]);
