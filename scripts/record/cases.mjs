// The commands and library calls to record. Inputs are in inputs/, and files are written to written/, or to unkept/
// where their contents are no promise.

const RESULTS = 'safe,safe_map,status,white_attacks,black_attacks,moves,checkers,pinned,hanging,flaw';
const PIECES = 'side,key,legal_moves,pins,white_pieces,black_pieces,own_pieces,enemy_pieces,occupied,kings';
const CHESS_PIECES = `${PIECES},pawns,knights,bishops,rooks,queens`;
const XIANGQI_PIECES = `${PIECES},soldiers,horses,elephants,chariots,cannons,advisors,generals`;
const GAME_COLUMNS = 'index,ply,plies,board,move,move_index,last_move,eval,mate,clock,comment';
const TABLE_FLAGS = '--rules chess --from csv --delimiter ; --no-header --field 3';
const NAMED_FLAGS = '--names id,a,b --field b --side w --encoding utf-8';
const TRAINING_FLAGS = '--pov mover --unique --sample 0.1 --seed 7 --limit 12';
const BENCH_FLAGS = `--exclude x --columns id,n --types id:int --where safe>0 --add n=safe+1 --reject-if safe>64 --no-escape-formulas --on-error skip --max-errors 9 --report r.html`;
const BENCH_ONCE = '--samples 1 --threads 1';
const FORMATS = ['csv', 'tsv', 'jsonl', 'parquet', 'csv.gz', 'csv.zst'];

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
  `run inputs/games.pgn -o written/training.npy --planes counts,pieces,side,castling,en_passant,hanging,near --add near=around(kings) --labels written/training.csv --columns index,ply,key,move_index ${TRAINING_FLAGS}`,
  'run inputs/games-xiangqi.pgn --plies last -o written/xiangqi.npy --planes attacks,pieces --labels written/labels.parquet',
  'run inputs/annotated.pgn --plies 1 -o written/legal.npy --planes legal --labels written/legal.jsonl.gz',
  `run inputs/annotated.pgn -o written/games.parquet --columns Event,WhiteElo,${GAME_COLUMNS},move_san,${CHESS_PIECES}`,
  'run inputs/moves.csv -o written/typed.parquet --types auto --plies 3 --add half=rating/2 --add long=plies>50',
  'run inputs/folder -o written/logged/ --exclude deep --log written/log.jsonl',
  'run inputs/played.csv --play solution --plies 1- --reject-if status=checkmate --on-error keep',
  `run inputs/two-boards.csv ${NAMED_FLAGS}`,
  `run inputs/two-boards.csv ${TABLE_FLAGS}`,
  'run inputs/table.tsv --header --no-escape-formulas -q',
  'run inputs/chess.fen --where status=check,checkmate --where safe>9',
  'run < inputs/table.csv.gz',
  'run inputs/bad/fen.fen',
  'run inputs/chess.fen --nonesuch',
  'run inputs/chess.fen -o inputs/chess.fen/x.csv',
  `show inputs/two-boards.csv ${TABLE_FLAGS} --index 6 --svg unkept/board.svg`,
  `show inputs/two-boards.csv ${NAMED_FLAGS}`,
  'show inputs/played.csv --play solution --ply 2 --html unkept/game.html',
  'show 2 1 4 G 10 5 R 6 4',
  'show UU/UX',
  'show inputs/chess.fen --index 0',
  'generate --rules chesscover --count 3 --seed 2 --size 4x3 --to grid --output unkept/boards.grid',
  'generate --rules chess',
  'check false --problem uva1589 --count 9 --seed 2 --timeout 9 --save unkept/failing.in',
  'check false',
  `bench --from uva --count 9 ${BENCH_ONCE} --against false --timeout 9`,
  `bench inputs/two-boards.csv ${BENCH_ONCE} ${NAMED_FLAGS} ${BENCH_FLAGS} --to jsonl`,
  `bench inputs/played.csv ${BENCH_ONCE} --play solution --plies all --output x.npy --planes pieces --labels x.csv ${TRAINING_FLAGS}`,
  'bench --compare inputs/chess.fen --max-slowdown 5',
  'queue status',
  'queue submit inputs/chess.fen -o written/job.csv --shards 2 --wait',
  'queue work --root nowhere --threads 1 --quiet',
  'nonesuch',
];

/** The recorded benchmark, which the test repeats with `--compare`. */
export const BENCH = `bench inputs/two-boards.csv ${TABLE_FLAGS} --samples 3 --threads 1 --json bench.json --svg unkept/bench.svg`;

/** For the jobs that are stopped part-way. Their archive takes several chunks, and these drop all but a few rows. */
export const LONG_FLAGS = '--columns id,index,status --where safe<64 --on-error skip';

/** The queued jobs, by their folders: each one's files in `inputs/`, its shards, and the one that is left half done. */
export const QUEUED_JOBS = {
  // The archive lies between two tables, and shards are cut inside all three.
  queued: {
    inputs: { 'a.csv': 'bad/record.csv', 'b.csv.zst': 'frames.csv.zst', 'c.csv': 'bad/record.csv' },
    flags: `${LONG_FLAGS} --rejects rejects.jsonl --summary summary.json --report report.html --log log.jsonl`,
    shards: 9,
    unfinished: 4,
  },
  'queued-games': {
    inputs: { 'a.pgn': 'games.pgn' },
    flags: '--to npy --planes side,pins --labels labels.csv --columns index,ply,key --sample 0.2 --where ply>9',
    shards: 3,
    unfinished: 1,
  },
};

const EXPRESSIONS = [
  'count(attackers(kings)) > 3 and not checkers or material(own_pieces) < material(enemy_pieces) - 9',
  'attacks(own_pieces & ~kings) & xrays(enemy_pieces) & (file_e | rank_4 ^ around(e5))',
  'key % 10 == 3 and has(Event, "Rated") and WhiteElo / 2 >= 450 and Result != "*"',
];

const run = (name, options) => ['run', { inputs: [`inputs/${name}`], ...options }];

/** `inputs` is the result of `makeInputs`. */
export function libraryCalls(inputs) {
  const linesOf = (name) => inputs[name].trim().split('\n');
  const names = [...Object.keys(inputs), 'table.parquet'].filter((name) => !/^(?:frames|games)/.test(name));
  const rows = (name, options) => ['rows', run(name, options)[1]];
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
    ...['games.pgn', 'games-xiangqi.pgn'].flatMap((name) => [
      run(name, { plies: '40-41' }),
      run(name, { sample: 0.05, seed: 3, pov: 'mover', columns: `${GAME_COLUMNS},key` }),
      run(name, { plies: '0-2', unique: true, limit: 9, columns: 'index,ply,key', to: 'jsonl' }),
      run(name, { shard: '1/2', plies: 'last' }),
      ...EXPRESSIONS.map((where) => run(name, { where, columns: 'index,ply' })),
      run(name, { plies: 30, add: EXPRESSIONS.map((text, index) => `e${index}=${text}`), to: 'jsonl' }),
      rows(name, { plies: 'last', columns: `White,${GAME_COLUMNS},${PIECES},${RESULTS}` }),
    ]),
    run('annotated.pgn', { columns: `Event,WhiteElo,${GAME_COLUMNS},move_san,legal_moves`, to: 'jsonl' }),
    ...['chess.fen', 'flaws.fen'].map((name) => run(name, { columns: CHESS_PIECES })),
    run('xiangqi.fen', { columns: XIANGQI_PIECES }),
    ...['table.csv', 'table.parquet', 'lines.jsonl', 'cover.txt'].map((name) => run(name, { sample: 0.5, seed: 1 })),
    run('no-side.csv', { side: 'turn' }),
    run('latin-1.csv', { encoding: 'latin1' }),
    run('moves.csv', { plies: 'last', types: 'rating:int', where: 'rating > 2000', to: 'jsonl' }),
    run('chess.fen', { rejectIf: 'status == "check"' }),
    run('chess.fen', { where: 'saef > 1' }),
    ...['table.csv', 'lines.jsonl', 'table.parquet', 'cover.txt', 'bad/games.pgn'].map((name) => rows(name)),
    ['rows', { boards: [linesOf('chess.fen')[0], '8/8'], onError: 'keep' }],
    ['rows', { data: '1. e4 e5 *', add: 'near=around(kings)' }],
    ['rows', { data: '1. e4 *', to: 'csv' }],
    ['squares', '0x8100000000000010', 'chess'],
    ['squares', '0x11', 'xiangqi'],
    ['analyze', 'startpos', { moves: 'f3 e5 g4 Qh4#' }],
    ['analyze', 'startpos', { rules: 'xiangqi', moves: ['炮二平五', 'H8+7'] }],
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
