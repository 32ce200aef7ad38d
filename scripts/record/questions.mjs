// What a release is asked. Inputs are in inputs/, and files are written to written/, or to unkept/ where
// their contents are no promise.

const RESULTS = 'safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw';
const TABLE_FLAGS = '--rules chess --from csv --delimiter ; --no-header --field 3';
const FORMATS = ['csv', 'tsv', 'jsonl', 'parquet', 'csv.gz'];

export const COMMANDS = [
  ...FORMATS.map((format) => `run inputs/chess.fen -o written/chess.${format}`),
  `run inputs/xiangqi.fen -o written/xiangqi.parquet --columns file,index,board,${RESULTS}`,
  `run inputs/bad/fen.fen -o written/kept.parquet --on-error keep --columns index,board,${RESULTS},error`,
  'run inputs/table.parquet -o written/table.parquet',
  'run inputs/lines.jsonl -o written/lines.parquet',
  'run inputs/chess.fen -o written/chess.npy --planes counts,attacks,pieces',
  'run inputs/cover.txt --output written/cover.npy',
  'run inputs/cases.in -o written/cases.txt --to judge --threads 2 --quiet',
  'run inputs/folder -o written/folder/ --to jsonl',
  'run inputs/table.csv -o written/shards/ --shard 1/2',
  'run inputs/bad/fen.fen --on-error skip --max-errors 9 --rejects written/rejects.jsonl --summary written/summary.json --report unkept/report.html -o unkept/rows.csv --resume',
  `run inputs/two-boards.csv ${TABLE_FLAGS}`,
  'run inputs/table.tsv --header --no-escape-formulas -q',
  'run inputs/chess.fen --where status=check,checkmate --where safe>9',
  'run < inputs/table.csv.gz',
  'run inputs/bad/fen.fen',
  'run inputs/chess.fen --nonesuch',
  'run inputs/chess.fen -o inputs/chess.fen/x.csv',
  `show inputs/two-boards.csv ${TABLE_FLAGS} --index 6 --svg unkept/board.svg`,
  'show 2 1 4 G 10 5 R 6 4',
  'show UU/UX',
  'show inputs/chess.fen --index 0',
  'generate --rules chesscover --count 3 --seed 2 --size 4x3 --to grid --output unkept/boards.grid',
  'generate --rules chess',
  'bench --from uva --count 9 --samples 1 --threads 1 --against false',
  'bench --compare inputs/chess.fen --max-slowdown 5',
  'queue status',
  'queue submit inputs/chess.fen -o written/job.csv --shards 2 --wait',
  'queue work --root nowhere --threads 1 --quiet',
  'nonesuch',
];

/** Asked once; the test gives it `--compare`. */
export const BENCH = `bench inputs/two-boards.csv ${TABLE_FLAGS} --samples 3 --threads 1 --json bench.json --svg unkept/bench.svg`;

/** Stopped part-way, alone and on the queue. The archive takes several chunks, and all but a few rows are dropped. */
export const LONG_FLAGS = '--columns id,index,status --where safe<64 --on-error skip';

const run = (name, options) => ['run', { inputs: [`inputs/${name}`], ...options }];

/** `inputs` is the result of `makeInputs`. */
export function libraryCalls(inputs) {
  const linesOf = (name) => inputs[name].trim().split('\n');
  const names = [...Object.keys(inputs), 'table.parquet'].filter((name) => name !== 'frames.csv.zst');
  const allResults = { columns: `file,index,board,${RESULTS},error` };
  return [
    ...names.map((name) => run(name)),
    ...names.filter((name) => name.startsWith('bad/')).map((name) => run(name, { onError: 'keep', to: 'jsonl' })),
    ...['chess.fen', 'xiangqi.fen', 'flaws.fen', 'cases.in'].map((name) => run(name, allResults)),
    ...['flaws.fen', 'xiangqi.fen', 'cover.txt'].map((name) => run(name, { to: 'judge' })),
    ...['table.csv', 'lines.jsonl', 'table.parquet'].flatMap((name) => ['jsonl', 'tsv'].map((to) => run(name, { to }))),
    ...['flaw=', 'flaw!=', 'moves<=5', 'index>=7', 'checkers=0', 'status!=none,illegal'].map((where) =>
      run('flaws.fen', { where, columns: ['index'] }),
    ),
    ...['0/3', '1/3', '2/3'].flatMap((shard) =>
      ['table.csv', 'array.json', 'cases.in', 'cover.txt', 'table.csv.gz'].map((name) =>
        run(name, { shard, columns: 'index,safe' }),
      ),
    ),
    ...Object.entries({
      grid: 'cover.txt',
      fen: 'tags.txt',
      uva: 'cases.in',
      tsv: 'table.tsv',
      json: 'strings.json',
      parquet: 'table.parquet',
    }).map(([from, name]) => run(name, { from, columns: 'safe' })),
    run('cover.txt', { columns: ['safe_map', 'attacks'], to: 'jsonl' }),
    run('comments.epd', { columns: 'comment,safe' }),
    run('table.tsv', { columns: 'input_safe,safe,sum_2', escapeFormulas: false }),
    run('array.json', { field: 'puzzle.FEN', columns: 'id,board' }),
    run('two-boards.csv', { field: 2, delimiter: 'semicolon', header: false, rules: 'chess', threads: 2, quiet: true }),
    run('frames.csv.zst', { where: ['safe<64'], columns: 'index,id' }),
    run('folder', { columns: 'file,index' }),
    run('folder/**/*.fen*', { columns: 'file,index' }),
    run('nowhere.fen'),
    run('chess.fen', { inputs: ['inputs/chess.fen', 'inputs/xiangqi.fen'] }),
    run('chess.fen', { inputs: [] }),
    run('chess.fen', { columns: 'attacks' }),
    run('chess.fen', { nonesuch: 1 }),
    run('chess.fen', { signal: 'aborted' }),
    run('chess.fen', { output: 'nowhere/x.csv' }),
    run('chess.fen', { rules: 'xiangqi', from: 'fen', onError: 'skip' }),
    run('bad/fen.fen', { onError: 'skip', maxErrors: 1 }),
    run('cover-lines.txt', { output: 'mixed.npy' }),
    ...['chess.fen', 'xiangqi.fen', 'flaws.fen'].flatMap(linesOf).map((fen) => ['analyze', fen]),
    ['analyze', `${linesOf('chess.fen')[0]} a comment`, { rules: 'chess' }],
    ['analyze', linesOf('chess.fen')[0], { rules: 'xiangqi' }],
    ['analyze', 'UUU/UPU/UUU'],
    ['analyze', ['UQU', 'KUU']],
    ['analyze', 7],
    ['getSafe', ['UUU', 'UPU', 'UUU']],
    ['getSafe', ['UU', 'U']],
  ];
}
