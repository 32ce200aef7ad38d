// Imports run one way, and each table has a row for every id.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { Fault, Flaw, Output, Plane, Rules, Status, WORD_BYTES, Words } from '../../dist/assembly/abi.js';
import { OUTPUT_FORMATS } from '../../dist/src/formats/index.js';
import { ALL_RULES, RULE_SETS } from '../../dist/src/rules/index.js';
import { resultsOf } from '../../dist/src/schema/columns.js';
import { PLANES } from '../../dist/src/schema/planes.js';
import { WORD_LISTS } from '../../dist/src/schema/words.js';
import { generated, runToMemory, scratch } from '../support/product.ts';

/** Each layer may import those before it. A file belongs to the layer with the longest prefix of its path. */
const LAYERS = [
  'assembly/abi assembly/output/batch-layout assembly/parquet/abi assembly/zstd/abi src/text src/limits src/schema/names',
  'src/rules',
  'src/schema',
  'src/errors',
  'src/engine src/paths src/vendor',
  'src/io',
  'src/codecs',
  'src/input src/parquet',
  'src/formats',
  'src/options',
  'src/output',
  'src/plan',
  'src/render/svg. src/rules/presentation src/rules/chess/presentation src/rules/chess/piece-art src/rules/chesscover/presentation src/rules/xiangqi/presentation',
  'src/render',
  'src/run src/platform',
  'src/library',
  'src/rules/problem src/rules/chesscover/problem src/rules/xiangqi/uva',
  'src/commands',
  'src/page src/cli src/index',
].map((prefixes) => prefixes.split(' '));

function layerOf(file) {
  const lengths = LAYERS.map((layer) =>
    Math.max(...layer.map((prefix) => `${file}.`.startsWith(prefix) && prefix.length)),
  );
  return Math.max(...lengths) ? lengths.indexOf(Math.max(...lengths)) : -1;
}

const importsOf = new Map(
  globSync(['src/**/*.ts', 'assembly/**/*.ts']).map((file) => [
    file.replace(/(?:\.d)?\.ts$/, ''),
    ts
      .preProcessFile(readFileSync(file, 'utf8'))
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
      .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, ''))),
  ]),
);

describe('imports', () => {
  it('lead only to earlier layers of the host', () => {
    const wrong = [...importsOf]
      .filter(([file]) => file.startsWith('src/'))
      .flatMap(([file, imports]) =>
        imports.filter((other) => layerOf(other) < 0 || layerOf(other) > layerOf(file)).map((other) => [file, other]),
      );
    expect(wrong.join('\n')).toBe('');
  });

  it('never go round in a circle', () => {
    const cleared = new Set();
    const visit = (file, way) => {
      expect(way, `a circle through ${file}`).not.toContain(file);
      if (!cleared.has(file)) for (const other of importsOf.get(file)) visit(other, [...way, file]);
      cleared.add(file);
    };
    for (const file of importsOf.keys()) visit(file, []);
  });

  it('leave the engine free of Node', () => {
    const options = { bundle: true, platform: 'browser', globalName: 'engine', write: false };
    const [{ text }] = buildSync({ entryPoints: ['dist/src/library/analyze.js'], ...options }).outputFiles;
    const question = "engine.analyze('6k1/5ppp/8/8/8/8/5PPP/r5K1 w - - 0 1').status";
    expect(runInNewContext(`${text};${question}`, { TextEncoder, TextDecoder, atob })).toBe('checkmate');
  });
});

describe('the tables', () => {
  const idsOf = (ids) => Object.values(ids).filter(Number.isInteger);

  it.each([
    ['Rules', Rules, Object.values(RULE_SETS).map(({ id }) => id)],
    ['Plane', Plane, [...Object.values(PLANES).map(({ id }) => id), Plane.Number, Plane.History]],
    ['Output', Output, [...Object.values(OUTPUT_FORMATS).map(({ writer }) => writer), Output.Members]],
  ])('have a row for each id of %s', (_, all, ids) => {
    expect(new Set(ids)).toEqual(new Set(idsOf(all)));
  });

  it.each([
    ['status', Status],
    ['flaw', Flaw],
    ['fault', Fault],
  ])('have a word for each %s, and room for it', (name, all) => {
    const { first, hasEmpty, words } = WORD_LISTS[name];
    const count = idsOf(all).length;
    expect(words.length + Number(hasEmpty)).toBe(count);
    expect(first + count).toBeLessThanOrEqual(Math.min(...idsOf(Words).filter((start) => start > first)));
    expect(Math.max(...words.map((word) => word.length))).toBeLessThan(WORD_BYTES);
  });

  it.each(ALL_RULES)('give each column of %s the same value alone as among all the others', async (rules) => {
    const inputs = join(scratch({ boards: generated({ rules, count: 100 }) }), 'boards');
    const rowsOf = async (columns) =>
      (await runToMemory({ inputs, columns, to: 'jsonl' })).text.trimEnd().split('\n').map(JSON.parse);
    const all = await rowsOf(resultsOf(rules));
    for (const column of resultsOf(rules))
      expect(await rowsOf([column])).toEqual(all.map((row) => ({ [column]: row[column] })));
  });
});
