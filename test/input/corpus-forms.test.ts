// The text files of the corpus's `forms/` that have no moves.
import { expect, it } from 'vitest';
import { corpusPath, describeCorpus } from '../support/corpus.js';
import { runToMemory } from '../support/product.js';
import { followRemedy, hasPrograms } from '../support/remedies.js';
import { linesOf } from '../support/rows.js';

const THREE = 'checkmate check none';

const runOnForm = (name, options = {}) =>
  runToMemory({ inputs: corpusPath(`forms/${name}`), columns: 'status', ...options });

describeCorpus('the forms that people bring', () => {
  it.each([
    ['lichess-underscores.txt', THREE],
    ['stockfish.plain', THREE, {}, 'skipped'],
    ['uci-position-fen.txt', THREE],
    ['wrapped-array-pretty.json', THREE],
    ['wrapped-array-bracket-on-first-line.json', THREE],
    ['array-of-arrays.json', THREE],
    ['texel-brackets.book', THREE, {}, 'comment'],
    ['texel-c9.epd', THREE, {}, 'comment'],
    ['texel-c9.epd', '1/2-1/2 1/2-1/2 1/2-1/2', { columns: 'c9' }],
    ['three-field-fen.fen', 'none checkmate'],
    ['startpos-above-bare-fens.epd', 'none check'],
    ['pgn-tags.fen', 'none none'],
    ['three-check-lichess.fen', 'none check', {}, 'variant'],
    ['side-in-a-column.csv', 'checkmate check', { side: 'turn' }],
    ['side-in-a-column.csv', 'illegal check', {}, '--side turn'],
    ['puzzles-ragged-10-11.csv', 'none check none', { names: 'a,b,c,d,e,f,g,h,i,j,k' }],
    ['castling-order.fen', '26,castling 26,castling', { columns: 'moves,flaw' }],
    ...[{}, { from: 'csv' }, { field: 'fen' }, { from: 'csv', field: 'fen' }, { header: true }, { rules: 'chess' }].map(
      (options) => ['fens-in-a-cell.csv', 'checkmate checkmate', options],
    ),
  ])('%s gives %s (%#)', async (name, rows, options, warning) => {
    const { text, warnings } = await runOnForm(name, options);
    expect(linesOf(text).slice(1).join(' ')).toBe(rows);
    expect(warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
  });

  it('suggests --names for ragged rows', async () => {
    await expect(runOnForm('puzzles-ragged-10-11.csv')).rejects.toThrow('--names');
  });

  for (const [name, form, program, count] of [
    ['fen-keys.json', 'keys are boards', 'jq', 3],
    ['pandas-default-orient.json', 'pandas', 'jq', 6],
    ['image-names-dashes.txt', 'dashes', 'grep', 3],
    ['book.epd.xz', 'xz archive', 'xz', 3],
  ]) {
    it.skipIf(!hasPrograms(program))(`refuses ${name} with a command that works`, async () => {
      const { message } = await runOnForm(name).catch((error) => error);
      expect(message).toContain(form);
      expect(followRemedy(message)).toHaveLength(count);
    });
  }
});
