// The programs that attackmap is held against.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { median } from '../dist/src/commands/bench/statistics.js';
import { timeProcess } from '../dist/src/commands/solver/child.js';
import { withScratch } from '../dist/src/commands/solver/scratch.js';

export const BASELINE = 'plain C++';
export const PEERS = { chess: 'chessops', xiangqi: 'elephantops' };
/** The most of a peer's time that may be its start-up. */
export const START_UP_SHARE = 0.02;
const PREFIX_STEP = 50_000;
/** A prefix is this much longer than it need be, since a peer speeds up after the short trial that sizes it. */
const PREFIX_MARGIN = 3;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const compiled = new Set();

/** The versions of the rivals that have been used so far. */
export const rivalVersions = {};

export function baseline(problem, input) {
  const program = here(`build/${problem}`);
  if (!compiled.has(problem)) {
    mkdirSync(here('build'), { recursive: true });
    execFileSync('g++', ['-O3', '-march=native', '-std=c++17', '-o', program, here(`baselines/${problem}.cpp`)]);
    rivalVersions['g++'] = execFileSync('g++', ['--version'], { encoding: 'utf8' }).split('\n')[0];
    compiled.add(problem);
  }
  return { name: BASELINE, command: [program, input] };
}

/**
 * A rule set's peer, on no more of the `count` generated positions than it takes to dwarf its start-up; and the same
 * peer on one position, which shows that start-up. A shorter generated file is a prefix of a longer one.
 */
export async function peerRivals(rules, count, { datasets, signal }) {
  const name = PEERS[rules];
  rivalVersions[name] = JSON.parse(readFileSync(here(`../node_modules/${name}/package.json`), 'utf8')).version;
  const on = async (boards) => {
    const input = await datasets.generated({ rules, to: 'fen' }, boards);
    const prefix = { boards, bytes: statSync(input).size, lines: boards + 1 };
    return { name, command: [process.execPath, here(`peers/${name}.mjs`), input], prefix };
  };
  const time = async (rival) => (await withScratch((folder) => timeProcess(rival, folder, signal))).seconds;

  const idle = { ...(await on(1)), name: `${name} start-up`, isUnchecked: true };
  if (count <= PREFIX_STEP) return [await on(count), idle];
  const startUp = median([await time(idle), await time(idle), await time(idle)]);
  const stepSeconds = Math.max((await time(await on(PREFIX_STEP))) - startUp, startUp);
  const steps = Math.ceil((PREFIX_MARGIN * startUp) / START_UP_SHARE / stepSeconds);
  return [await on(Math.min(steps * PREFIX_STEP, count)), idle];
}
