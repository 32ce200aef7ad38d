// Finds one record of an input, with the chunks and the core that `run` uses, and reads no further.

import { Fault, isFatalFault, LAST_PLY, Op, Order, Output } from '../../../assembly/abi.js';
import { type Counts, sumCounts } from '../../engine/core.js';
import { encodePlan, type PlyRange } from '../../engine/plan.js';
import { type Program, StepList } from '../../engine/program.js';
import { ValuesReader } from '../../engine/values.js';
import { InputError, UsageError } from '../../errors.js';
import { RecordTooLarge } from '../../input/dataset.js';
import type { InputFile } from '../../input/discover.js';
import type { Hints } from '../../input/layout.js';
import { openDataset } from '../../input/open.js';
import { readingPlan } from '../../input/reading-plan.js';
import type { RuleSet } from '../../rules/index.js';
import { allChunks, scan } from '../../run/scan.js';
import { type ResultColumn, resultsOf, storageOf } from '../../schema/columns.js';
import { describeFault, type FaultDetails, faultCode } from '../../schema/faults.js';
import type { InputFormat } from '../../schema/formats.js';
import { isOneOf } from '../../schema/names.js';
import { formatCount, plural } from '../../text.js';

/** An input, and how to read it. */
export interface InputSource {
  file: InputFile;
  hints: Hints;
}

/** A position, under the names of its columns. A board without moves is at ply 0 of 0. */
export interface BoardRecord {
  rules: RuleSet;
  format: InputFormat;
  board: string;
  side?: 'w' | 'b';
  comment: string | null;
  ply: number;
  plies: number;
  last_move: string | null;
  move_san?: string | null;
  /** The `move_san` of the ply before. Only `readGame` sets it. */
  lastSan?: string | null;
}

/** The PGN tags that identify a game. */
const TAGS = [
  'White',
  'Red',
  'Black',
  'WhiteElo',
  'BlackElo',
  'Event',
  'Date',
  'UTCDate',
  'Opening',
  'Result',
] as const;
export type Tag = (typeof TAGS)[number];

export interface Game {
  /** The position at each ply. */
  positions: [BoardRecord, ...BoardRecord[]];
  tags: Partial<Record<Tag, string>>;
}

const BOARD_COLUMNS: ResultColumn[] = ['board', 'side'];
const GAME_COLUMNS: ResultColumn[] = ['board', 'comment', 'ply', 'plies', 'last_move', 'side', 'move_san'];
/** More plies than the rules of chess allow, and few enough for a browser to list. */
const MAX_PLIES = 20_000;

function indexFilter(index: number): Program {
  const list = new StepList();
  const operands = [list.add({ op: Op.Number, column: 'index' }), list.number(index)];
  return { steps: list.steps, rowTest: list.add({ op: Op.CompareNumbers, operands, orders: Order.Equal }) };
}

/** Only the `side` column tells what `--side` made of a FEN that is a bare placement. */
function withSide(record: BoardRecord): BoardRecord {
  return record.side === 'b' && !/\s/.test(record.board) ? { ...record, board: `${record.board} b` } : record;
}

/** `index` counts from 1, as the column does. Without a `ply`, a game's last position is meant. */
export interface Selection {
  index: number;
  ply?: number;
}

/**
 * Yields a record's positions within `plies`, by default its last, and fills in `tags`. Earlier bad records are
 * skipped. The caller must stop at the position that it wants, since the end of the input is an error.
 */
async function* positionsOf(
  { file: input, hints }: InputSource,
  { index, ply = 0 }: Selection,
  plies: PlyRange | undefined,
  signal: AbortSignal,
  tags: Game['tags'] = {},
): AsyncGenerator<BoardRecord, never> {
  const dataset = await openDataset(input, { hints, signal });
  const { name: file, layout } = dataset;
  const reading = readingPlan(layout);
  const { rules } = reading;
  let read: Counts = { lines: 0, records: 0 };
  const failure = (details: FaultDetails, line: number): InputError =>
    new InputError(faultCode(details.fault), describeFault(details, rules), {
      file,
      line: layout.linesBefore + line + 1,
    });
  const columns = (layout.moves ? GAME_COLUMNS : BOARD_COLUMNS).filter((name) => resultsOf(rules).includes(name));
  const tagFields = layout.fields.flatMap(({ name }, field) =>
    layout.format === 'pgn' && isOneOf(TAGS, name) ? [{ name, field }] : [],
  );
  try {
    const cells = [...columns, ...tagFields.map(({ field }) => field)].map((source) => ({ source }));
    const plan = encodePlan({ ...reading, output: Output.Values, cells, plies, program: indexFilter(index) });
    for await (const [
      {
        outputs: [output = new Uint8Array()],
        badRecords,
        chunkCounts,
      },
      before,
    ] of scan(allChunks(dataset), plan, signal)) {
      for (const row = new ValuesReader(output); row.hasRow; ) {
        row.nextRow();
        const values = Object.fromEntries(columns.map((name) => [name, row.nextValue(storageOf(name, rules))]));
        for (const { name } of tagFields) if (row.nextCell()) tags[name] ??= row.text();
        const record = { rules, format: layout.format, comment: null, ply: 0, plies: 0, ...values } as BoardRecord;
        if (record.plies < ply)
          throw new UsageError(`${file}: record ${index} has no ply ${ply}; its last is ${record.plies}`, 'no-input');
        yield withSide(record);
      }
      const bad = badRecords.find(({ record, fault }) => before.records + record + 1 === index || isFatalFault(fault));
      if (bad) throw failure(bad, before.lines + bad.line);
      if (chunkCounts) read = sumCounts(before, chunkCounts);
    }
  } catch (error) {
    if (!(error instanceof RecordTooLarge)) throw error;
    throw failure({ fault: Fault.RecordTooLarge, found: 0, expected: 0, near: '' }, read.lines);
  } finally {
    dataset.close();
  }
  throw new UsageError(`${file}: there is no record ${index}; it holds ${plural(read.records, 'record')}`, 'no-input');
}

export async function readRecord(source: InputSource, selection: Selection, signal: AbortSignal): Promise<BoardRecord> {
  const { ply } = selection;
  let found!: BoardRecord;
  for await (found of positionsOf(source, selection, ply === undefined ? undefined : { first: 0, last: ply }, signal))
    if (found.ply === (ply ?? found.plies)) break;
  return found;
}

/** Every position of a record. Throws if the record ends before the ply that is asked for. */
export async function readGame({ file, hints }: InputSource, selection: Selection, signal: AbortSignal): Promise<Game> {
  const source = { file, hints: { ...hints, askedFields: [...(hints.askedFields ?? []), ...TAGS] } };
  const positions: BoardRecord[] = [];
  const tags: Game['tags'] = {};
  for await (const position of positionsOf(source, selection, { first: 0, last: LAST_PLY }, signal, tags)) {
    if (position.plies > MAX_PLIES) {
      const counts = `${formatCount(position.plies)} plies, and a page holds at most ${formatCount(MAX_PLIES)}`;
      throw new UsageError(`${file.path}: record ${selection.index} has ${counts}`, 'no-input');
    }
    positions.push({ ...position, lastSan: positions.at(-1)?.move_san });
    if (position.ply === position.plies) break;
  }
  return { positions: positions as Game['positions'], tags };
}
