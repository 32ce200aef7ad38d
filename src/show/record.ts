// Finds one record of a dataset, with the chunks and the core that `run` uses, and reads no further.

import { setImmediate } from 'node:timers/promises';
import { Column, Fault, Output } from '../../assembly/abi.js';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { encodePlan } from '../engine/plan.js';
import { ValuesReader } from '../engine/values.js';
import { InputError, UsageError } from '../errors.js';
import { type Dataset, RecordTooLarge, WHOLE } from '../input/dataset.js';
import { readingPlan } from '../input/text-dataset.js';
import { bodyFrom } from '../io/body.js';
import type { InputFormat, RuleSet } from '../names.js';
import { parseTest, planTest } from '../plan/where.js';
import { type PieceResult, runPiece } from '../run/task.js';
import { describeFault, endsRun, type FaultDetails, faultCode, plural } from '../schema/faults.js';

export interface BoardRecord {
  rules: RuleSet;
  format: InputFormat;
  /** The `board` and `comment` columns. */
  board: string;
  comment: string | null;
}

const CHUNK_BYTES = 256 << 10;

/** The results for each part of the dataset in turn, in which only record `index` has a row. */
async function* scan(dataset: Dataset, index: number): AsyncIterable<PieceResult> {
  const core = new Core(coreModule());
  const columns = dataset.layout.format === 'fen' ? [Column.Board, Column.Comment] : [Column.Board];
  const plan = encodePlan({
    ...readingPlan(dataset.layout),
    output: Output.Values,
    cells: columns.map((column) => ({ column })),
    tests: [planTest(parseTest(`index=${index}`))],
  });
  let firstIndex = 1;
  for await (let { body, isLast } of dataset.chunks(WHOLE, CHUNK_BYTES)) {
    for (;;) {
      const piece = { plan, body, isLast, firstIndex };
      const result = await runPiece(core, piece, (found) => ({ ...found, output: Buffer.from(found.output) }));
      yield result;
      firstIndex += result.records;
      if (result.consumed >= body.length) break;
      body = bodyFrom(body, result.consumed);
    }
  }
}

/** `index` counts from 1, as the column does. Bad records before it are passed over. */
export async function readRecord(dataset: Dataset, index: number, signal: AbortSignal): Promise<BoardRecord> {
  const { name: file, layout } = dataset;
  const rules = layout.rules ?? 'chesscover';
  let { lines, records } = await dataset.countBefore(WHOLE);
  const failure = (details: FaultDetails, line: number): InputError =>
    new InputError(faultCode(details.fault), describeFault(details, rules), { file, line: lines + line + 1 });
  try {
    for await (const result of layout.hasRecords ? scan(dataset, index) : []) {
      const row = new ValuesReader(result.output);
      if (row.hasRow) {
        row.nextRow();
        const cell = (): string | null => (row.hasRow && row.nextCell() ? row.text() : null);
        return { rules, format: layout.format, board: cell() as string, comment: cell() };
      }
      const bad = result.badRecords.find(({ record, fault }) => records + record + 1 === index || endsRun(fault));
      if (bad) throw failure(bad, bad.line);
      lines += result.lines;
      records += result.records;
      // Lets a signal through.
      await setImmediate();
      signal.throwIfAborted();
    }
  } catch (error) {
    if (!(error instanceof RecordTooLarge)) throw error;
    throw failure({ fault: Fault.RecordTooLarge, found: 0, expected: 0, near: '' }, 0);
  }
  throw new UsageError(`${file}: there is no record ${index}; it holds ${plural(records, 'record')}`, 'no-input');
}
