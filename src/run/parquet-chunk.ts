// A piece with Parquet at either end. It takes many calls of the core, and the thread may pause between them.

import { STATUS_COUNT, Sums } from '../../assembly/abi.js';
import type { Core } from '../engine/core.js';
import { bodyFrom, type TextBody } from '../io/body.js';
import { ByteList } from '../parquet/bytes.js';
import type { RowsBody } from '../parquet/plan.js';
import { RowReader } from '../parquet/read/rows.js';
import { GroupWriter } from '../parquet/write/group.js';
import { type Pause, pauseFor } from '../pause.js';
import { endsRun } from '../schema/faults.js';
import { type Piece, type PieceResult, solveText } from './task.js';

/** Past either of these a piece stops early, as the core does. */
const MOST_OUTPUT_BYTES = 48 << 20;
const MOST_BAD_RECORDS = 1 << 16;
/** Enough for the rows of a whole chunk of text, since going round again means copying the rest of it again. */
const TEXT_OUTPUT_LIMIT = 32 << 20;

/** What a thread reuses from piece to piece. Pieces take turns with it. */
interface Workshop {
  reader: RowReader;
  output: ByteList;
  turn: Promise<unknown>;
}

const workshops = new WeakMap<Core, Workshop>();

class ParquetPiece {
  readonly #core: Core;
  readonly #piece: Piece;
  readonly #workshop: Workshop;
  readonly #pause: Pause;
  readonly #total: PieceResult;
  #writer: GroupWriter | undefined;
  /** Whether a bad record has ended the run, so that the output no longer matters. */
  #hasFailed = false;

  constructor(core: Core, piece: Piece, workshop: Workshop, pause: Pause) {
    this.#core = core;
    this.#piece = piece;
    this.#workshop = workshop;
    this.#pause = pause;
    this.#total = {
      consumed: 0,
      lines: 0,
      records: 0,
      written: 0,
      warnings: 0,
      statuses: new Array(STATUS_COUNT).fill(0),
      badRecords: [],
      output: new Uint8Array(),
      sums: piece.wantsSums ? new Uint32Array(Sums.End) : undefined,
      seconds: { read: 0, kernel: 0, write: 0 },
    };
  }

  async solve(): Promise<PieceResult> {
    const { body } = this.#piece;
    const { output, reader } = this.#workshop;
    const total = this.#total;
    output.length = 0;
    await (body.kind === 'rows' ? this.#solveRows(body) : this.#solveText(body));
    const started = performance.now();
    const rowGroup = this.#hasFailed ? undefined : await this.#writer?.finish(output, this.#pause);
    total.seconds.write += (performance.now() - started) / 1000;
    if (body.kind === 'rows' && body.start + total.consumed === body.group.rows) reader.close();
    return { ...total, output: output.contents, rowGroup, warnings: total.warnings | (this.#writer?.warnings ?? 0) };
  }

  get #goesOn(): boolean {
    if (this.#hasFailed || this.#total.consumed >= this.#piece.body.length) return false;
    const outputBytes = this.#writer?.length ?? this.#workshop.output.length;
    const hasRoom = outputBytes < MOST_OUTPUT_BYTES && this.#total.badRecords.length < MOST_BAD_RECORDS;
    return hasRoom || Boolean(this.#writer?.needsAllRows);
  }

  async #solveText(body: TextBody): Promise<void> {
    this.#writer = this.#piece.group && new GroupWriter(this.#piece.group);
    do {
      const part = this.#callCore(bodyFrom(body, this.#total.consumed), 0, TEXT_OUTPUT_LIMIT);
      this.#count(part, part.consumed);
      await this.#pause();
    } while (this.#goesOn);
  }

  async #solveRows(body: RowsBody): Promise<void> {
    const { group, fields = [] } = this.#piece;
    const { reader } = this.#workshop;
    const total = this.#total;
    this.#writer = group && new GroupWriter(group, { body, reader });
    await reader.open(body, fields, this.#writer?.fields ?? []);
    while (this.#goesOn) {
      const started = performance.now();
      const row = body.start + total.consumed;
      const lines = reader.jsonLines(row, await reader.nextBatch(row, this.#pause));
      total.seconds.read += (performance.now() - started) / 1000;
      const part = this.#callCore({ kind: 'memory', parts: [lines], length: lines.length }, row);
      const badRecords = part.badRecords.map((record) => reader.restate(record, row));
      this.#count({ ...part, badRecords, lines: part.records }, part.records);
      await this.#pause();
    }
  }

  /** Uses the output at once, since other pieces may have the core during a pause. */
  #callCore(body: TextBody, firstRow: number, outputLimit?: number): PieceResult {
    const firstIndex = (this.#piece.firstIndex ?? 1) + this.#total.records;
    const part = solveText(this.#core, { ...this.#piece, firstIndex }, body, outputLimit);
    const started = performance.now();
    if (this.#writer) this.#writer.add(part.output, part.written, firstRow);
    else this.#workshop.output.add(part.output);
    part.seconds.write += (performance.now() - started) / 1000;
    return part;
  }

  #count(part: PieceResult, consumed: number): void {
    const total = this.#total;
    for (const bad of part.badRecords) {
      total.badRecords.push({ ...bad, record: total.records + bad.record, line: total.lines + bad.line });
      this.#hasFailed ||= Boolean(this.#piece.stopsAtFault) || endsRun(bad.fault);
    }
    total.consumed += consumed;
    total.warnings |= part.warnings;
    for (const name of ['lines', 'records', 'written'] as const) total[name] += part[name];
    for (const stage of ['read', 'kernel', 'write'] as const) total.seconds[stage] += part.seconds[stage];
    total.statuses = total.statuses.map((count, status) => count + (part.statuses[status] as number));
    total.sums = total.sums?.map((sum, slot) => sum + (part.sums?.[slot] ?? 0));
  }
}

/** As `runPiece`. */
export async function runParquetPiece<Used>(
  core: Core,
  piece: Piece,
  use: (result: PieceResult) => Used,
  signal: AbortSignal | undefined,
): Promise<Awaited<Used>> {
  const workshop = workshops.get(core) ?? { reader: new RowReader(), output: new ByteList(), turn: Promise.resolve() };
  workshops.set(core, workshop);
  // Wrapped, so that the turn ends without waiting for what `use` starts.
  const turn = workshop.turn.then(async () => {
    signal?.throwIfAborted();
    return { used: use(await new ParquetPiece(core, piece, workshop, pauseFor(signal)).solve()) };
  });
  workshop.turn = turn.catch(() => workshop.reader.close());
  return await (await turn).used;
}
