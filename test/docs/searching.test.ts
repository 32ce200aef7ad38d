// Runs each command in docs/guides/searching.md as it is printed, and checks its table against the corpus.

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { blocksOf, readersFolder, runShell } from '../support/manual.js';
import { runToMemory } from '../support/product.js';
import { linesOf, parseJsonLines } from '../support/rows.js';

const PAGE = readFileSync('docs/guides/searching.md', 'utf8');
const COMMANDS = blocksOf(PAGE).map(({ code }) => code);

const game = (moves: string, fen?: string) => `[Event "?"]\n${fen ? `[FEN "${fen} w - - 0 1"]\n` : ''}\n${moves} *\n\n`;

const GAMES = [
  game('Nf3 Nf6 Ng1 Ng8 e4 c5'),
  game('Kxe2 Kd7 Kd2', 'r3k3/8/8/8/8/8/P3p3/4K2R'),
  game('e4 e6 d4 d5 Nc3 Nf6 e5 Nfd7 Nf3 Bb4 Bd3 O-O Bxh7+ Kxh7 Ng5+'),
  game('d4 e6 Nc3 Nf6 Bf4 Be7 Qd2 a6 O-O-O O-O'),
  game('Nc7+ Kd7 Nxa8', 'q3k3/8/8/3N4/8/8/8/4K3'),
  game('Qxd8+ Kxd8', '3qk3/8/8/8/8/8/8/3QK3'),
  game('f3 e5 g4 {[%eval -9.0] [%clk 0:00:30]} d6 {[%eval -1.5] [%clk 0:00:04]}'),
  game('Rh8+ Kd7 Rxa8', 'r3k3/8/8/8/8/8/8/4K2R'),
  game('Nf6+', '4k3/8/8/8/4N3/8/8/4RK2'),
  game('Ra8#', '6k1/5ppp/8/8/8/8/8/R3K3'),
  game('Nf7#', '6rk/6pp/7N/8/8/8/8/4K3'),
  game('Rh1#', '8/4N1pk/8/8/8/8/4K3/R7'),
  game('Rh7#', '7k/R7/5N2/8/8/8/8/4K3'),
  game('Re8#', 'R7/4kp2/5N2/4P3/8/8/8/4K3'),
  game('Ba6#', '2kr4/3p4/8/8/5B2/8/8/4KB2'),
].join('');

const PUZZLES = `PuzzleId,FEN,Moves,Themes
one,6k1/1p3ppp/8/8/8/8/8/R5K1 b - - 0 1,b7b6 a1a8,mateIn1
two,6k1/1p3ppp/8/8/8/8/8/R2R2K1 b - - 0 1,b7b6 a1a8,mateIn1
`;

/** For each command, its rows. Of the columns of truth, they have the names of those that are true. */
const ANSWERS = [
  ['1,6'],
  ['3,7'],
  ['2,1'],
  ['3,14'],
  ['4,9'],
  ['5,1'],
  ['5,2'],
  ['7,3,d8h4'],
  ['two,a1a8 d1d8'],
  ['7,3,d6,750,4'],
  ['5,1,fork', '8,1,skewer', '9,1,discovered_check,double_check'],
  ['10,back_rank', '11,smothered', '12,anastasia', '13,arabian', '14,hook', '15,two_bishops'],
];

it.each(COMMANDS.map((code, index) => [index + 1, code]))('answers question %i', (number, code) => {
  const { stdout, stderr } = runShell(code, readersFolder({ 'games.pgn': GAMES, 'puzzles.csv': PUZZLES }));
  const [names = [], ...rows] = linesOf(stdout).map((line) => line.split(','));
  const named = rows.map((cells) =>
    cells.flatMap((cell, at) => (cell === 'false' ? [] : cell === 'true' ? names[at] : cell)).join(),
  );
  expect(named, stderr).toEqual(ANSWERS[number - 1]);
});

describeCorpus('the table of motifs', () => {
  it('has the counts of the puzzles', async () => {
    const table = linesOf(PAGE)
      .filter((line) => /^\| `\w+` \| `.*\d \|$/.test(line))
      .map((line) => line.replaceAll('`', '').slice(2, -2).split(' | '));
    const [tactics, mates] = COMMANDS.slice(-2).map((code) =>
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
