// Finds one record of a dataset, with the chunks and the core that `run` uses, and reads no further.

import { Fault, Op, Order, Output } from '../../assembly/abi.js';
import type { Counts } from '../engine/core.js';
import { sumCounts } from '../engine/core.js';
import { encodePlan } from '../engine/plan.js';
import { type Program, StepList } from '../engine/program.js';
import { ValuesReader } from '../engine/values.js';
import { InputError, UsageError } from '../errors.js';
import { type Dataset, RecordTooLarge, WHOLE } from '../input/dataset.js';
import { readingPlan } from '../input/reading-plan.js';
import type { ChunkBody } from '../run/chunk-task.js';
import { allChunks, scan } from '../run/scan.js';
import { type ResultColumn, storageOf } from '../schema/columns.js';
import { describeFault, endsRun, type FaultDetails, faultCode } from '../schema/faults.js';
import type { InputFormat } from '../schema/formats.js';
import type { RuleSet } from '../schema/rule-sets.js';
import { plural } from '../text.js';

export interface BoardRecord {
  rules: RuleSet;
  format: InputFormat;
  /** The columns of these names. A board without moves is at ply 0 of 0. */
  board: string;
  side?: 'w' | 'b';
  comment: string | null;
  ply: number;
  plies: number;
  last_move: string | null;
}

/** `index` counts from 1, as the column does. Without a `ply`, a game's last position is meant. */
export interface Place {
  index: number;
  ply: number | undefined;
}

const GAME_COLUMNS = ['board', 'comment', 'ply', 'plies', 'last_move'] as const;

function onlyRecord(index: number): Program {
  const list = new StepList();
  const operands = [list.add({ op: Op.Number, column: 'index' }), list.number(index)];
  return { steps: list.steps, rowTest: list.add({ op: Op.CompareNumbers, operands, orders: Order.Equal }) };
}

/** Only the `side` column tells what `--side` made of a FEN that is a bare placement. */
function withSide(record: BoardRecord): BoardRecord {
  return record.side === 'b' && !/\s/.test(record.board) ? { ...record, board: `${record.board} b` } : record;
}

/** Bad records before the one that is wanted are passed over. */
export async function readRecord(
  dataset: Dataset<ChunkBody>,
  { index, ply }: Place,
  signal: AbortSignal,
): Promise<BoardRecord> {
  const { name: file, layout } = dataset;
  const rules = layout.rules ?? 'chesscover';
  const origin = await dataset.countBefore(WHOLE);
  let read: Counts = { lines: 0, records: 0 };
  const failure = (details: FaultDetails, line: number): InputError =>
    new InputError(faultCode(details.fault), describeFault(details, rules), { file, line: origin.lines + line + 1 });
  const columns: ResultColumn[] = layout.moves ? [...GAME_COLUMNS] : ['board'];
  if (rules !== 'chesscover') columns.push('side');
  const plan = encodePlan({
    ...readingPlan(layout),
    output: Output.Values,
    cells: columns.map((source) => ({ source })),
    plies: ply === undefined ? undefined : { first: 0, last: ply },
    program: onlyRecord(index),
  });
  try {
    for await (const [{ output, badRecords, chunkCounts }, before] of scan(allChunks(dataset), plan, signal)) {
      for (const row = new ValuesReader(output); row.hasRow; ) {
        row.nextRow();
        const cells = Object.fromEntries(columns.map((name) => [name, row.nextValue(storageOf(name, rules))]));
        const record = { rules, format: layout.format, comment: null, ply: 0, plies: 0, ...cells } as BoardRecord;
        if (ply === undefined || record.ply === ply) return withSide(record);
        if (record.plies < ply)
          throw new UsageError(`${file}: record ${index} has no ply ${ply}; its last is ${record.plies}`, 'no-input');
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
