// A tidy record is read quickly and copied whole. Spelled so that the careful way must read it, it gives the same row.
import { expect, it } from 'vitest';
import { generated, runToMemory } from '../support/product.js';
import { Random } from '../support/random.js';
import { inputFile } from '../support/rows.js';

const FENS = generated({ rules: 'chess', count: 400, seed: 5 }).trim().split('\n');
const ODD_BOARDS = ['', ' ', '8/8', ` ${FENS[0]}`, `${FENS[1]} bm e4`];
const ODD_TEXTS = ['', '=A1', '-5', '+f(x)', '@a|b', '-a!', 'e8=Q', 'é', ' ', 'a\tb', 'a;b', 'x'.repeat(200)];

const boardOf = (random, fen) => (random.chance(0.05) ? random.pick(ODD_BOARDS) : fen);
const textOf = (random) => (random.chance(0.1) ? random.pick(ODD_TEXTS) : 'w'.repeat(random.between(0, 70)));

async function expectSame(quick, careful, options) {
  const outputs = [];
  for (const text of [quick, careful])
    outputs.push((await runToMemory({ inputs: [inputFile(text)], onError: 'keep', ...options })).text);
  expect(outputs[0].split('\n').length).toBeGreaterThan(50);
  expect(outputs[0]).toBe(outputs[1]);
}

it.each([
  [',', '\n', {}],
  [',', '\r\n', { where: 'n > 100', add: ['again=last'] }],
  [',', '\n', { columns: 'first,fen,n,safe' }],
  ['\t', '\n', { to: 'tsv' }],
  ['|', '\n', {}],
  [',', '\n', { to: 'jsonl' }],
])('reads rows parted by %j and %j as it reads quoted ones, with %j', async (delimiter, lineBreak, options) => {
  const random = new Random(1);
  const rows = FENS.map((fen, n) => {
    const cells = [textOf(random), boardOf(random, fen), String(n), textOf(random), 'surplus'];
    return cells.slice(0, n > 50 && random.chance(0.05) ? random.pick([2, 3, 5]) : 4);
  }).filter((cells) => !cells.some((cell) => cell.includes(delimiter)));
  const tableOf = (spell) =>
    [['first', 'fen', 'n', 'last'], ...rows.map((cells) => cells.map(spell))]
      .map((cells) => cells.join(delimiter))
      .join(lineBreak);
  await expectSame(
    tableOf((cell) => cell),
    tableOf((cell) => `"${cell}"`),
    options,
  );
});

it.each([{ to: 'jsonl' }, { to: 'jsonl', where: 'n > 100' }, { to: 'jsonl', columns: 'id,fen,safe' }, { to: 'csv' }])(
  'reads JSON keys that it expects as it reads escaped ones, with %j',
  async (options) => {
    const random = new Random(2);
    const space = () => (random.chance(0.02) ? ' ' : '');
    const lines = FENS.map((fen, n) => {
      const odd = ['null', 'NaN', '-1.5e3', '123456789012', '[1, {"a":NaN}]', '{"n":[]}', '"\\n\\""', '01', '1.'];
      const members = [
        ['id', JSON.stringify(textOf(random))],
        ['fen', JSON.stringify(n ? boardOf(random, fen) : fen)],
        ['n', n],
        ['a key of more than sixteen bytes', n && random.chance(0.2) ? random.pick(odd) : '7'],
      ];
      if (n && random.chance(0.1)) members.splice(random.between(1, 3), random.pick([0, 1]), random.pick(members));
      if (n && random.chance(0.05)) members.pop();
      const spelled = members.map(([key, value]) => `${space()}"${key}"${space()}:${space()}${value}${space()}`);
      return `{${spelled.join()}}`;
    });
    await expectSame(lines.join('\n'), lines.map((line) => line.replace('"id"', '"\\u0069d"')).join('\n'), options);
  },
);

it.each(['chess', 'xiangqi'])('writes the usual results of %s as it writes them among others', async (rules) => {
  const inputs = [inputFile(generated({ rules, count: 200, seed: 3 }))];
  const usual = await runToMemory({ inputs });
  const among = await runToMemory({ inputs, columns: 'index,board,safe,status,white_attacks,black_attacks,side' });
  expect(among.text.replace(/^\w+,|,\w+$/gm, '')).toBe(usual.text);
});

it.each(['chess', 'xiangqi'])('reads bare FENs of %s, sound or not, as it reads untidy ones', async (rules) => {
  const random = new Random(4);
  const fens = generated({ rules, count: 2000, seed: 6 }).trim().split('\n');
  const lines = fens.map((fen, n) => {
    const at = random.between(1, fen.length - 1);
    const edited = fen.slice(0, at) + random.pick(['', ...'/18pKe3-']) + fen.slice(at + random.between(0, 1));
    const passed = fen.replace(
      / - (\d+ \d+)$/,
      ` ${random.pick(['e3', 'a6', 'h9', 'i3', 'e'])}${random.pick(['', ' $1'])}`,
    );
    return n < 50 ? fen : random.pick([fen, edited, passed]);
  });
  const untidy = lines.map((line) => ` ${line.replace(' ', '\t')} `);
  await expectSame(lines.join('\r\n'), untidy.join('\n'), { rules, from: 'fen', columns: 'key,flaw,moves' });
});
