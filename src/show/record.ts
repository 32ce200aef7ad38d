// Finds one record of a dataset, with the chunks and the core that `run` uses, and reads no further.

import { Fault, Output } from '../../assembly/abi.js';
import type { Counts } from '../engine/core.js';
import { sumCounts } from '../engine/core.js';
import { encodePlan } from '../engine/plan.js';
import { ValuesReader } from '../engine/values.js';
import { InputError, UsageError } from '../errors.js';
import { type Dataset, RecordTooLarge, WHOLE } from '../input/dataset.js';
import { readingPlan } from '../input/reading-plan.js';
import { parseTest, planTest } from '../plan/where.js';
import type { ChunkBody } from '../run/chunk-task.js';
import { allChunks, scan } from '../run/scan.js';
import { describeFault, endsRun, type FaultDetails, faultCode } from '../schema/faults.js';
import type { InputFormat } from '../schema/formats.js';
import type { RuleSet } from '../schema/rule-sets.js';
import { plural } from '../text.js';

export interface BoardRecord {
  rules: RuleSet;
  format: InputFormat;
  /** The `board` and `comment` columns. */
  board: string;
  comment: string | null;
}

/** `index` counts from 1, as the column does. Bad records before it are passed over. */
export async function readRecord(
  dataset: Dataset<ChunkBody>,
  index: number,
  signal: AbortSignal,
): Promise<BoardRecord> {
  const { name: file, layout } = dataset;
  const rules = layout.rules ?? 'chesscover';
  const origin = await dataset.countBefore(WHOLE);
  let read: Counts = { lines: 0, records: 0 };
  const failure = (details: FaultDetails, line: number): InputError =>
    new InputError(faultCode(details.fault), describeFault(details, rules), { file, line: origin.lines + line + 1 });
  const plan = encodePlan({
    ...readingPlan(layout),
    output: Output.Values,
    cells: layout.format === 'fen' ? [{ source: 'board' }, { source: 'comment' }] : [{ source: 'board' }],
    tests: [planTest(parseTest(`index=${index}`))],
  });
  try {
    for await (const [{ output, badRecords, chunkCounts }, before] of scan(allChunks(dataset), plan, signal)) {
      const row = new ValuesReader(output);
      if (row.hasRow) {
        row.nextRow();
        const cell = (): string | null => (row.hasRow && row.nextCell() ? row.text() : null);
        return { rules, format: layout.format, board: cell() as string, comment: cell() };
      }
      const bad = badRecords.find(({ record, fault }) => before.records + record + 1 === index || endsRun(fault));
      if (bad) throw failure(bad, before.lines + bad.line);
      if (chunkCounts) read = sumCounts(before, chunkCounts);
    }
  } catch (error) {
    if (!(error instanceof RecordTooLarge)) throw error;
    throw failure({ fault: Fault.RecordTooLarge, found: 0, expected: 0, near: '' }, read.lines);
  }
  throw new UsageError(`${file}: there is no record ${index}; it holds ${plural(read.records, 'record')}`, 'no-input');
}
