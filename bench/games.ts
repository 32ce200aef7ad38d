// The group of `npm run bench` for games: generated PGN, laid out as a Lichess dump, against chessops and elephantops.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { Xiangqi } from 'elephantops/xiangqi';
import { speedRatio } from '../dist/src/commands/bench/result.js';
import { run } from '../dist/src/index.js';
import { relativeNotations } from '../test/reference/xiangqi-notation.mjs';
import { hasZstd } from './datasets.mjs';
import { PEERS } from './rivals.mjs';
import { ceiling } from './scaling.mjs';
import { againstRival, peakMegabytes, requireSameResults, rivalOf, runOf, target } from './targets.mjs';

/** About the positions of a generated game. */
export const POSITIONS_PER_GAME = 68;
/** A peer takes this share of the games, which is some seconds' work at the default count. */
export const PEER_SHARE = 1 / 60;
const PLAYING_PEER_SHARE = 1 / 12;
/** The notations are compared on this many games, repeated. */
const TRANSLATED_GAMES = 2000;

export const pgnOf = (datasets, rules, games) => datasets.generated({ rules, to: 'pgn' }, Math.ceil(games));

/** A shorter generated file is a prefix of a longer one. `flags` say which rows count as its boards. */
export async function peer(rules, input, flags, ...peerFlags) {
  const output = new Writable({ write: (_block, _encoding, done) => done() });
  const { boards } = await run({ inputs: input, output, ...flags });
  const script = fileURLToPath(new URL(`peers/${PEERS[rules]}-games.mjs`, import.meta.url));
  return {
    name: PEERS[rules],
    command: [process.execPath, script, input, ...peerFlags],
    prefix: { boards, bytes: statSync(input).size, lines: boards + 1 },
  };
}

function inChinese(game) {
  const position = Xiangqi.default();
  const pointOf = ([file, rank]) => file.charCodeAt(0) - 97 + 9 * Number(rank);
  return game.replace(/(?<=\. )([a-i]\d)([a-i]\d)/g, (_, from, to) => {
    const move = { from: pointOf(from), to: pointOf(to) };
    const pieces = Array.from({ length: 90 }, (_, point) => position.board.get(point));
    position.play(move);
    return relativeNotations(pieces, move).Chinese;
  });
}

/** The same games in ICCS and in Chinese. */
async function bothNotations(datasets, games) {
  const source = await pgnOf(datasets, 'xiangqi', Math.min(games, TRANSLATED_GAMES));
  const copies = Math.ceil(games / TRANSLATED_GAMES);
  const written = (notation, translate) =>
    datasets.kept(source.replace(/.*[/\\]|\.pgn$/g, '').concat(`-${notation}-x${copies}.pgn`), (path) => {
      const text = readFileSync(source, 'utf8')
        .split(/(?=\[Event )/)
        .map(translate)
        .join('');
      for (let copy = 0; copy < copies; copy++) writeFileSync(path, text, { flag: 'a', flush: copy === copies - 1 });
    });
  return [await written('iccs', (game) => game), await written('chinese', inChinese)];
}

/** A dump as Lichess packs it: how far it spreads over cores, and what two threads hold in memory. */
async function fromPzstd(gameCount, context) {
  const name = 'Chess PGN from pzstd';
  const packed = async (games) => context.datasets.pzstdCompressed(await pgnOf(context.datasets, 'chess', games));
  const [whole, tenth] = [await packed(2 * gameCount), await packed(gameCount / 5)];
  const workloads = [
    { name, input: whole },
    { name: `${name}, a tenth`, input: tenth },
  ].map((workload) => ({ ...workload, flags: {}, threads: [2], onlyWholeRuns: true }));
  const [peak, tenthPeak] = (await context.measure(workloads, { samples: 0 })).map((one) =>
    peakMegabytes(runOf(one, 2)),
  );
  return [
    ...(await ceiling(name, whole, {}, context)),
    target(`${name}: peak memory with its frames, two threads`, { value: peak }, ' MB'),
    target(`${name}: its growth from a tenth`, { value: peak - tenthPeak }, ' MB'),
  ];
}

export async function games(context) {
  const { count, datasets, measure } = context;
  const gameCount = Math.ceil(count / POSITIONS_PER_GAME);
  const workload = (name, input, flags, rivals) => ({
    name,
    input,
    flags,
    rivals,
    threads: [1],
    onlyWholeRuns: true,
    discardsOutput: true,
  });
  const prefixOf = (rules, share) => pgnOf(datasets, rules, gameCount * share);
  const chess = await pgnOf(datasets, 'chess', gameCount);
  const last = { plies: 'last' };
  const playing = await peer('chess', await prefixOf('chess', PLAYING_PEER_SHARE), last, '--only-play');
  const [inIccs, translated] = await bothNotations(datasets, gameCount / 2);

  const [all, lastOnly, iccs, chinese] = await measure([
    workload('Chess PGN, every position', chess, {}, [await peer('chess', await prefixOf('chess', PEER_SHARE), {})]),
    workload('Chess PGN, --plies last', chess, last, [
      { ...playing, name: 'chessops only playing', isUnchecked: true },
    ]),
    workload('Xiangqi PGN in ICCS', inIccs, {}, [
      await peer('xiangqi', await pgnOf(datasets, 'xiangqi', Math.min(gameCount * PEER_SHARE, TRANSLATED_GAMES)), {}),
    ]),
    workload('Xiangqi PGN in Chinese', translated, {}),
  ]);
  requireSameResults(iccs, chinese);
  return [
    ...againstRival(all, rivalOf(all, PEERS.chess), 50),
    ...againstRival(lastOnly, rivalOf(lastOnly, 'chessops only playing'), 23),
    ...againstRival(iccs, rivalOf(iccs, PEERS.xiangqi), 50),
    target('Xiangqi PGN: Chinese against ICCS', speedRatio(runOf(chinese, 1), runOf(iccs, 1)), '×', { least: 0.5 }),
    ...(hasZstd() ? await fromPzstd(gameCount, context) : []),
  ];
}
