// Sound inputs for every reader of text, and what must hold once one is damaged. The tests and the soak share them.
import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { compressorFor } from '../../dist/src/codecs/compress.js';
import { mutate, PGN_BYTES, TEXT_BYTES } from './mutate.js';
import { AWKWARD, from, game, XIANGQI_GAMES } from './pgn.js';
import { generated, runToMemory } from './product.js';
import type { Random } from './random.js';
import { linesOf, outcomes, parseJsonLines } from './rows.js';
import { DATASETS, ROOK, textOf } from './samples.js';
import { zipOf } from './zip.js';
import { PACKED, zstdFrames } from './zstd.js';

export interface Specimen {
  bytes: Buffer;
  name: string;
  damage(random: Random, bytes: Buffer): Buffer;
  options(random: Random): object;
  /** Where a checksum guards the text: the only output that a run may finish with. */
  sealedOutput?: string;
}

/** Past one block of the core, so that the readers' quick ways are under way when they meet the damage. */
const TIDY_RECORDS = 70;

function specimen(contents: string | Uint8Array, hints: object, tellingBytes = TEXT_BYTES): Specimen {
  return {
    bytes: Buffer.from(contents),
    name: 'input',
    damage: (random, bytes) => mutate(random, bytes, tellingBytes),
    options: (random) => ({
      to: random.pick(['csv', 'csv', 'tsv', 'jsonl', 'jsonl', 'judge', 'parquet']),
      onError: random.pick(['keep', 'keep', 'keep', 'skip', 'fail']),
      ...(random.chance(0.5) ? hints : {}),
    }),
  };
}

/** Each reads a game's rows in another way. */
const GAME_JOBS = [
  {},
  { plies: 'last' },
  { where: 'status=checkmate' },
  { to: 'pgn', onError: 'skip' },
  { to: 'arrow', planes: 'pieces,halfmove,repetitions', history: 3, pov: 'mover' },
  { to: 'pgn', onError: 'skip', mark: 'here', where: 'captured != "" or count(mates(1)) > 0' },
  { to: 'jsonl', pov: 'mover', add: ['a=prev(move_to, 3)', 'b=next(signature)', 'c=ever(repetitions > 0)'] },
];

function ofGames(text: string, hints: object, tellingBytes = PGN_BYTES): Specimen {
  const plain = specimen(text, hints, tellingBytes);
  return {
    ...plain,
    options: (random) => ({ ...plain.options(random), ...(random.chance(0.5) && random.pick(GAME_JOBS)) }),
  };
}

/** Games in the other notations, games that were cut off, and the fields that exports have beside the moves. */
function formsOfGames(): Record<string, Specimen[]> {
  const [chess, xiangqi] = ['chess', 'xiangqi'].map((rules) => ({ rules, from: 'pgn' }));
  const promoting = from('7k/PP6/8/8/8/8/8/R3K3 w Q - 0 1');
  const soldiers = from('3k5/9/4P4/4P4/4P4/9/9/9/9/5K3 w - - 0 1');
  const whole = game('1. f3 {a} e5 2. g4 Qh4# 0-1', '[Result "0-1"]\n');
  const exported = [
    { variant: 'standard', moves: 'e4 e5' },
    { variant: 'fromPosition', moves: ';1. O-O Kd7', initialFen: ROOK },
    { variant: 'atomic', moves: 'e4', initialFen: null },
  ];
  return {
    'notations-chess': [
      ofGames(game('1. a8Л+ Крg7 2. b8=К Крg6 3. 0—0―0', promoting).repeat(2), { ...chess, letters: 'Кр,Ф,Л,С,К' }),
      ofGames(game('W1.e4 B1.e5 { [%eval 31,22] } W2.Sf3 B2.Sc60-0', '[Result "0-0"]\n'), {
        ...chess,
        letters: 'K,D,T,L,S',
      }),
    ],
    'notations-xiangqi': [
      ofGames(game('1. Che2 Hg7 2. c4 c5 3. cxc5 Rh9') + game('1.25=4 K4+1 2. 15.4 1-0', soldiers), xiangqi),
      ofGames(game('1. h3e3 h10g8 2. Hg3 Rh10').repeat(2), { ...xiangqi, firstRank: 1 }),
    ],
    joined: [
      ofGames([5, 20, 36, 44, 51].map((length) => whole.slice(0, length) + whole).join(''), chess),
      ofGames(`${whole}1. e4 e5\n\n1. d4 1-0\n1. c4 *\n`, chess),
    ],
    'game-fields': [
      ofGames(
        exported.map((record) => `${JSON.stringify(record)}\n`).join(''),
        { from: 'json', play: 'moves' },
        TEXT_BYTES,
      ),
      ofGames(
        `fen,moves,variant\n${ROOK},O-O Kd7,chess960\n,e4 e5,blitz\n`,
        { from: 'csv', play: 'moves' },
        TEXT_BYTES,
      ),
      ofGames(`fen,moves\n${ROOK},e4 e5 1-0\n${ROOK},d4\n`, { from: 'csv', field: false }, TEXT_BYTES),
    ],
  };
}

const sealed = (bytes: Uint8Array, sealedOutput: string, name = 'input'): Specimen => ({
  ...specimen(bytes, {}),
  name,
  options: () => ({ to: 'judge' }),
  sealedOutput,
});

/** By reader. */
export async function textSpecimens(): Promise<Record<string, Specimen[]>> {
  const awkward = (...names: string[]) =>
    DATASETS.filter(({ name }) => names.includes(name)).map((dataset) => specimen(textOf(dataset), dataset.hints));
  const tidy = (rules: string, to: string, more = {}) => generated({ rules, to, count: TIDY_RECORDS, ...more });
  const plain = (rules: string, from: string, more = {}) => specimen(tidy(rules, from, more), { rules, from });
  const games = (rules: string, text: string) =>
    [text, tidy(rules, 'pgn', { count: 1 })].map((pgn) => ofGames(pgn, { rules, from: 'pgn' }));
  const fens = linesOf(tidy('chess', 'fen'));
  const table = `id,fen,note\n${fens.map((fen, id) => `${id},${fen},a b\n`).join('')}`;
  const records = fens.map((fen, id) => ({ id, fen, tags: ['a', 'é'] }));
  const moves = { fen: ROOK, line: 'O-O Kd7 f1f7' };
  const csv = { from: 'csv', rules: 'chess' };
  const json = { from: 'json', rules: 'chess' };
  const boards = 'UUU/UPU/UUU\nUU/UU\n'.repeat(40);
  const answers = '4\n4\n'.repeat(40);
  return {
    fen: [
      ...awkward('fen'),
      plain('chess', 'fen'),
      plain('xiangqi', 'fen'),
      specimen(`position fen ${ROOK} moves h1h8 e8e7\nposition startpos moves e2e4\n`, { from: 'fen' }),
    ],
    grid: [...awkward('grid'), plain('chesscover', 'grid'), plain('chesscover', 'grid', { size: '70x19', count: 4 })],
    uva: [...awkward('uva'), plain('xiangqi', 'uva')],
    csv: [
      ...awkward('csv', 'tsv'),
      specimen(table, csv),
      specimen(Buffer.from(`\ufeff${table.slice(0, 600)}`, 'utf16le'), csv),
      specimen(`fen,line\n${`${moves.fen},${moves.line}\n`.repeat(4)}`, { ...csv, play: 'line' }),
    ],
    json: [
      ...awkward('a JSON array'),
      specimen(JSON.stringify(records), json),
      specimen(JSON.stringify({ data: records.slice(-5) }, null, 1), json),
    ],
    jsonl: [
      ...awkward('JSON Lines'),
      specimen(records.map((record) => JSON.stringify(record)).join('\n'), json),
      specimen(`${JSON.stringify(moves)}\n`.repeat(4), { ...json, play: 'line' }),
    ],
    'pgn-chess': games('chess', AWKWARD),
    'pgn-xiangqi': games('xiangqi', XIANGQI_GAMES),
    ...formsOfGames(),
    gzip: [
      sealed(gzipSync(boards), answers),
      specimen(Buffer.concat([gzipSync(table), gzipSync(`70,${ROOK},\n`)]), csv),
    ],
    zstd: [
      sealed(PACKED.bytes, '4\n2\n'.repeat(60_000)),
      ...[table, table.slice(0, 900)].map((text) =>
        specimen(Buffer.concat(zstdFrames(text, 200, text === table)), csv),
      ),
      specimen((await compressorFor('zstd'))(Buffer.from(table)), csv),
    ],
    zip: [
      sealed(zipOf({ 'a.txt': boards }), answers, 'input.zip'),
      { ...specimen(zipOf({ 'a.fen': ROOK, 'in/b.fen': ROOK }, false), {}), name: 'input.zip' },
    ],
  };
}

/**
 * Damages the specimen into a file in `folder`, and runs on it. Resolves to `read`, or to the code of a clean refusal.
 * With the chance `thoroughness`, other cuts must give the very same rows, rejects and refusal.
 */
export async function readDamaged(specimen: Specimen, random: Random, folder: string, thoroughness: number) {
  const bytes = specimen.damage(random, specimen.bytes);
  const options = specimen.options(random);
  const tuning = {
    chunkBytes: random.between(1, 80) * (specimen.sealedOutput ? 1000 : Math.ceil(bytes.length / 400)),
  };
  const isThorough = random.chance(thoroughness);
  const input = join(folder, specimen.name);
  writeFileSync(input, bytes);
  try {
    if (
      isThorough &&
      !['parquet', 'arrow'].includes(options.to) &&
      specimen.name === 'input' &&
      !specimen.sealedOutput
    ) {
      const outcomeOf = outcomes(folder);
      deepStrictEqual(await outcomeOf(bytes, options, tuning), await outcomeOf(bytes, options));
    }
    const { text } = await runToMemory({ inputs: [input], ...options });
    if (options.to === 'jsonl') parseJsonLines(text);
    if (text !== (specimen.sealedOutput ?? text)) throw new Error('the damage changed the rows, and was not noticed');
    return 'read';
  } catch (error) {
    if (error.name === 'InputError' || error.name === 'UsageError') return error.code;
    const setting = `${JSON.stringify(options)}, ${JSON.stringify(tuning)}`;
    throw new Error(`${error.message}\nwith ${setting}, on ${JSON.stringify(bytes.toString('latin1'))}`, {
      cause: error,
    });
  }
}
