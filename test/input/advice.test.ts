// What a message advises must work.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { attackmap, runToMemory, scratch } from '../support/product.js';
import { followRemedy, hasPrograms } from '../support/remedies.js';
import { failureOf, rowsOf } from '../support/rows.js';
import { MATE, ROOK } from '../support/samples.js';

const CHECK = '4k3/8/8/8/1b6/8/8/4K2R w K - 0 20';
const FENS = [ROOK, MATE, CHECK];
const STATUSES = ['none', 'checkmate', 'check'];
const RECORDS = FENS.map((fen, id) => ({ id, fen }));

async function refusalOf(path) {
  const error = await runToMemory({ inputs: [path], onError: 'skip' }).catch((thrown) => thrown);
  expect(error.code).toBe('not-boards');
  return error.message;
}

describe.skipIf(!hasPrograms('jq'))('a form of JSON that is not read', () => {
  const by = (keys, values) => Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  const ids = ['a1', 'b2', 'c3'];
  const objects = [
    ['keys are boards', by(FENS, [{ best: ROOK }, { best: ROOK }, null])],
    ['by columns', { n: { ...[1, 2, 3] }, fen: { ...FENS } }],
    ['by columns', { fen: by(ids, FENS), n: by(ids, [1, 2, 3]) }],
    ['object of records', by(ids, RECORDS)],
    ['several arrays', { "train's set": RECORDS.slice(0, 2), 2024: { test: [] }, more: { test: RECORDS.slice(2) } }],
  ];

  it.each([
    ...objects.flatMap(([form, value]) => [0, 1].map((indent) => [form, JSON.stringify(value, null, indent)])),
    ['by columns', JSON.stringify({ fen: { ...FENS } }).replaceAll('/', '\\/')],
    ['object of boards', JSON.stringify(by(ids, FENS), null, 1)],
    ['span lines', RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['several JSON arrays', `${JSON.stringify(RECORDS.slice(0, 2))}\n${JSON.stringify(RECORDS.slice(2))}\n`],
    ['inside its records', RECORDS.map((record) => JSON.stringify({ lines: [record] })).join('\n')],
  ])('is named, %s, with a command that reads it (%#)', async (form, text) => {
    const message = await refusalOf(join(scratch({ "it's $HOME.json": text }), "it's $HOME.json"));
    expect(message).toContain(form);
    expect(followRemedy(message)).toEqual(STATUSES);
  });

  it('gets a command that suits an archive or a pipe', async () => {
    const input = JSON.stringify(objects[0][1]);
    expect(followRemedy(await refusalOf(join(scratch({ 'a.json.gz': gzipSync(input) }), 'a.json.gz')))).toEqual(
      STATUSES,
    );
    expect(followRemedy(attackmap(['run'], { input }).stderr, { input })).toEqual(STATUSES);
  });
});

describe('an archive that is not read', () => {
  for (const [name, program, script] of [
    ['a.fen.xz', 'xz', 'xz a.fen'],
    ['a.fen.bz2', 'bzip2', 'bzip2 a.fen'],
    ['a.tar', 'tar', 'tar -cf a.tar a.fen'],
    ['a.tar.gz', 'tar', 'tar -czf a.tar.gz a.fen'],
    ['a.tgz', 'tar', 'tar -czf a.tgz a.fen'],
    ['a.tar.xz', 'xz', 'tar -cf a.tar a.fen && xz a.tar'],
  ]) {
    it.skipIf(!hasPrograms(program))(`${name} gets a pipe that works`, async () => {
      const cwd = scratch({ 'a.fen': FENS.join('\n') });
      execFileSync('sh', ['-c', script], { cwd });
      expect(followRemedy(await refusalOf(join(cwd, name)))).toEqual(STATUSES);
    });
  }
});

describe('other advice', () => {
  it('turns the names of pictures into boards', async () => {
    const names = FENS.map((fen) => `train/${fen.split(' ')[0].replaceAll('/', '-')}.jpeg\n`).join('');
    expect(followRemedy(await refusalOf(join(scratch({ names }), 'names')))).toEqual(['none', 'illegal', 'check']);
  });

  it('names flags as they are typed', async () => {
    expect((await failureOf(ROOK, { onError: '' })).message).toBe('--on-error is empty');
    expect((await failureOf(ROOK, { inputs: '' })).code).toBe('no-input');
  });

  it("leads to a field that has a result's name, or another field's", async () => {
    const text = `fen,fen,comment\n${ROOK},${MATE},hello\n`;
    expect((await failureOf(text)).message).toContain('--field and its number');
    expect((await failureOf(text, { field: 2, columns: 'comment' })).message).toContain('input_comment');
    expect(await rowsOf(text, { field: 2, columns: 'board,input_comment' })).toEqual([
      { board: MATE, input_comment: 'hello' },
    ]);
  });
});
