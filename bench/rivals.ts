// The programs that attackmap is compared with: C++ baselines, and peers built on JavaScript libraries.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { fileURLToPath } from 'node:url';
import type { WorkloadResult } from '../dist/src/commands/bench/result.js';
import { estimate, median, ratio, scaled } from '../dist/src/commands/bench/statistics.js';
import type { Rival, WorkloadFlags } from '../dist/src/commands/bench/workload.js';
import { run } from '../dist/src/index.js';
import type { GameRules } from '../dist/src/rules/index.js';
import type { Session } from './session.js';
import { rivalOf, type Target, target } from './targets.js';

type Peer = Rival & Required<Pick<Rival, 'prefix'>> & { command: string[] };

export const BASELINE = 'plain C++';
export const PEERS: Record<GameRules, string> = { chess: 'chessops', xiangqi: 'elephantops' };
/** The share of the games that a peer labels, which is some seconds' work at the default count. */
export const PEER_SHARE = 1 / 60;
const MAX_START_UP_SHARE = 0.02;
const PREFIX_STEP = 50_000;
/** A prefix is this much longer than it need be, since a peer speeds up after the short run that sizes it. */
const PREFIX_MARGIN = 3;

/** Resolves a path from bench/build/, where this code runs. */
export const inBuild = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const compiled = new Set<string>();

/** The versions of the rivals that have been used so far. */
export const rivalVersions: Record<string, string | undefined> = {};

export function baseline(problem: 'chesscover' | 'uva', input: string): Rival {
  const program = inBuild(problem);
  if (!compiled.has(problem)) {
    execFileSync('g++', ['-O3', '-march=native', '-std=c++17', '-o', program, inBuild(`../baselines/${problem}.cpp`)]);
    rivalVersions['g++'] = execFileSync('g++', ['--version'], { encoding: 'utf8' }).split('\n')[0];
    compiled.add(problem);
  }
  return { name: BASELINE, command: [program, input] };
}

function peerOn(name: string, script: string, input: string, boards: number): Peer {
  rivalVersions[name] = JSON.parse(readFileSync(inBuild(`../../node_modules/${name}/package.json`), 'utf8')).version;
  const command = [process.execPath, inBuild(`peers/${script}.js`), input];
  return { name, command, prefix: { boards, bytes: statSync(input).size, lines: boards + 1 } };
}

/** A rule set's peer on a PGN file. `flags` say which rows count as its boards. */
export async function gamePeer(rules: GameRules, input: string, flags: WorkloadFlags = {}): Promise<Peer> {
  const { boards } = await run({ ...flags, inputs: input, output: devNull });
  return peerOn(PEERS[rules], `${PEERS[rules]}-games`, input, boards);
}

/**
 * A rule set's peer, on no more of the `count` generated FENs than it takes to dwarf its start-up; and the same peer on
 * one FEN, which measures that start-up.
 */
export async function fenPeers(rules: GameRules, count: number, session: Session): Promise<[Peer, Peer]> {
  const name = PEERS[rules];
  const on = async (boards: number): Promise<Peer> =>
    peerOn(name, name, await session.datasets.generated({ rules, to: 'fen' }, boards), boards);
  const idle = { ...(await on(1)), name: `${name} start-up`, isUnchecked: true };
  if (count <= PREFIX_STEP) return [await on(count), idle];
  const timeIdle = session.rivalTimer(idle);
  const startUp = median([await timeIdle(), await timeIdle(), await timeIdle()]);
  const stepSeconds = Math.max((await session.rivalTimer(await on(PREFIX_STEP))()) - startUp, startUp);
  const steps = Math.ceil((PREFIX_MARGIN * startUp) / MAX_START_UP_SHARE / stepSeconds);
  return [await on(Math.min(steps * PREFIX_STEP, count)), idle];
}

/** The share of its time that a peer of `fenPeers` spent on start-up. */
export function peerStartUp(workload: WorkloadResult, name: string): Target {
  const share = ratio(
    estimate(rivalOf(workload, `${name} start-up`).seconds),
    estimate(rivalOf(workload, name).seconds),
  );
  return target(`${name}: start-up's share of its time`, scaled(share, 100), '%', { max: 100 * MAX_START_UP_SHARE });
}
