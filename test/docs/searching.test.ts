// The patterns of docs/guides/searching.md, on a game that has each and on the corpus.

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { commandsWith, readersFolder, runShell } from '../support/manual.js';
import { runToMemory } from '../support/product.js';
import { linesOf, parseJsonLines } from '../support/rows.js';

const PATH = 'docs/guides/searching.md';
const [TACTICS, MATES] = ['skewer', 'anastasia'].map((text) => commandsWith(PATH, text));

const game = (moves: string, placement: string) => `[FEN "${placement} w - - 0 1"]\n\n${moves} *\n\n`;

const GAMES = [
  game('Nc7+ Kd7 Nxa8', 'q3k3/8/8/3N4/8/8/8/4K3'),
  game('Rh8+ Kd7 Rxa8', 'r3k3/8/8/8/8/8/8/4K2R'),
  game('Nf6+', '4k3/8/8/8/4N3/8/8/4RK2'),
  game('Ra8#', '6k1/5ppp/8/8/8/8/8/R3K3'),
  game('Nf7#', '6rk/6pp/7N/8/8/8/8/4K3'),
  game('Rh1#', '8/4N1pk/8/8/8/8/4K3/R7'),
  game('Rh7#', '7k/R7/5N2/8/8/8/8/4K3'),
  game('Re8#', 'R7/4kp2/5N2/4P3/8/8/8/4K3'),
  game('Ba6#', '2kr4/3p4/8/8/5B2/8/8/4KB2'),
].join('');

it.each([
  ['tactic', TACTICS, ['1,1,fork', '2,1,skewer', '3,1,discovered_check,double_check']],
  ['mate', MATES, ['4,back_rank', '5,smothered', '6,anastasia', '7,arabian', '8,hook', '9,two_bishops']],
])('finds each %s', (_, command, expected) => {
  const { stdout, stderr } = runShell(command.replace('data/example-', ''), readersFolder({ 'games.pgn': GAMES }));
  const [names = [], ...rows] = linesOf(stdout).map((line) => line.split(','));
  const named = rows.map((cells) =>
    cells.flatMap((cell, at) => (cell === 'false' ? [] : cell === 'true' ? names[at] : cell)).join(),
  );
  expect(named, stderr).toEqual(expected);
});

describeCorpus('the table of motifs', () => {
  it('has the counts of the puzzles', async () => {
    const table = linesOf(readFileSync(PATH, 'utf8'))
      .filter((line) => /^\| `\w+` \| `.*\d \|$/.test(line))
      .map((line) => line.replaceAll('`', '').slice(2, -2).split(' | '));
    const [tactics, mates] = [TACTICS, MATES].map((code) =>
      [...code.matchAll(/--add '(.*?)'/g)].map(([, text]) => text),
    );
    const flags = table.map(([name]) =>
      tactics.some((text) => text.startsWith(`${name}=`))
        ? `has_${name}=ever(ply > 0 and ply % 2 == 0 and ${name})`
        : `has_${name}=status == "checkmate" and ${name}`,
    );
    const options = { play: 'Moves', pov: 'mover', add: [...tactics, ...mates, ...flags], to: 'jsonl' };
    const puzzles = parseJsonLines(
      (await runToMemory({ inputs: corpusPath('chess/lichess-puzzles.csv'), ...options })).text,
    );
    const counted = table.map(([name, tags]) => {
      const isTagged = ({ Themes }) => tags.split(', ').some((tag) => Themes.split(' ').includes(tag));
      const flagged = puzzles.filter((puzzle) => puzzle[`has_${name}`]);
      const found = flagged.filter(isTagged).length;
      return [name, tags, ...[puzzles.filter(isTagged).length, found, flagged.length - found].map(String)];
    });
    expect([counted, table.length]).toEqual([table, 10]);
  });
});
