// Makes one output from its inputs.

import { AbortError } from '../errors.js';
import { RecordTooLarge } from '../input/dataset.js';
import { bytesIn } from '../io/body.js';
import type { Progress } from '../output/checkpoint.js';
import type { JobOutput } from '../output/job-output.js';
import type { RejectsFile, Spool } from '../output/rejects.js';
import { emptyTotals, type Totals } from '../output/totals.js';
import { Table } from '../plan/output-plan.js';
import type { Target } from '../plan/targets.js';
import { formatCount } from '../schema/faults.js';
import { createContainer } from './containers.js';
import type { RunContext } from './context.js';
import { openOutput } from './open-output.js';
import { Opener } from './opener.js';
import { Ledger, Reading } from './result-writer.js';
import { Conveyor } from './scheduler.js';
import type { PieceResult } from './task.js';

export class Job {
  spool: Spool | undefined;
  /** Whether an earlier run had finished it. */
  wasFinished = false;
  readonly #target: Target;
  readonly #context: RunContext;
  readonly #opener: Opener;
  readonly #conveyor: Conveyor;
  #output: JobOutput | undefined;
  #progress: Progress = {
    position: { input: 0, offset: null, lines: 0, records: 0 },
    totals: emptyTotals(),
    rejectsBytes: 0,
    finishedAt: null,
  };
  #saving: Promise<void> | undefined;
  #savedAt = 0;
  /** Whether a later run could make use of a checkpoint of part of the output. */
  #canCarryOn = true;

  constructor(target: Target, context: RunContext) {
    const { core, pool, signal, mostTasks, tuning } = context;
    const onFailure = (error: unknown): void => context.fail(error);
    this.#target = target;
    this.#context = context;
    this.#opener = new Opener(target.portions, context.openOptions);
    this.#conveyor = new Conveyor({
      core,
      pool,
      signal,
      mostTasks,
      onFailure,
      taskBytes: tuning.chunkBytes / 2,
      onlyWorkers: tuning.onlyWorkers,
    });
  }

  get totals(): Totals {
    return this.#progress.totals;
  }

  /** Writes the whole output, but does not publish it. */
  async write(rejects: RejectsFile | undefined): Promise<void> {
    const context = this.#context;
    const output = await openOutput(this.#target, context);
    this.#output = output;
    this.spool = rejects && (output.spool ?? rejects.newSpool());
    this.#takeUpEarlierRun(output);
    if (this.wasFinished) return;

    const { settings, core } = context;
    const lead = await this.#opener.openLead();
    const table = await Table.create(lead, {
      recipe: settings,
      hasReport: Boolean(settings.report),
      hasOneInput: this.#target.portions.length === 1,
      core,
      warn: (message) => context.warn(message),
    });
    const container = await createContainer(settings, table);
    const ledger = new Ledger(context, table, container, output, this.spool, this.#progress);
    this.totals.rules = lead.layout.rules ? [lead.layout.rules] : [];
    this.totals.hasStatus = table.hasStatus;
    this.totals.sawBoard ||= lead.layout.hasBoard;
    if (output.resumption?.kind !== 'partial') await ledger.write(container.head());
    this.#canCarryOn = !container.tail;
    await this.#writeRows(table, ledger);
    if (container.tail) await ledger.write(container.tail());
    if (container.finalHead) output.overwriteHead?.(container.finalHead(this.totals.written));
  }

  #takeUpEarlierRun({ resumption }: JobOutput): void {
    const { destination } = this.#target;
    if (!resumption || resumption.kind === 'new' || !('path' in destination)) return;
    const { counts } = this.#context;
    if (resumption.kind === 'restart') {
      this.#context.warn(`${destination.path}: starting again, because ${resumption.reason}`);
      return;
    }
    this.#progress = resumption.progress;
    this.wasFinished = resumption.kind !== 'partial';
    counts.boards += this.totals.boards;
    counts.rejected += this.totals.rejected;
    counts.bytes += this.totals.bytesIn;
    if (!this.wasFinished)
      this.#context.warn(`${destination.path}: resuming after ${formatCount(this.totals.boards)} boards`);
  }

  async #writeRows(table: Table, ledger: Ledger): Promise<void> {
    const { signal } = this.#context;
    const { position } = structuredClone(this.#progress);
    this.#savedAt = performance.now();
    try {
      for (const [index, { share }] of this.#target.portions.entries()) {
        if (!share || index < position.input) continue;
        const reading = new Reading(index, await this.#opener.open(index), share);
        await this.#read(reading, table, ledger, index === position.input ? position : undefined);
      }
      await this.#conveyor.drain();
    } catch (error) {
      // What went wrong earlier in the input comes first.
      if (!signal.aborted && ledger.isSettled)
        await this.#conveyor.drain().catch((earlier) => this.#context.fail(earlier));
      this.#context.fail(error);
      await this.#conveyor.settle();
      await this.#saving;
      if (signal.reason instanceof AbortError && ledger.isSettled) await this.#save();
    }
    await this.#saving;
    signal.throwIfAborted();
  }

  async #read(
    reading: Reading,
    table: Table,
    ledger: Ledger,
    resumed: Progress['position'] | undefined,
  ): Promise<void> {
    const context = this.#context;
    const { dataset, share, index } = reading;
    const { gzip, report, threads } = context.settings;
    const work = table.workFor(dataset);
    for (const warning of dataset.layout.warnings) context.warn(warning);
    this.totals.sawBoard ||= dataset.layout.hasBoard;
    this.#opener.openAhead(index, threads - 1);

    const isNumbered = table.uses('index');
    let nextIndex = 1 + (isNumbered ? (await reading.origin()).records + (resumed?.records ?? 0) : 0);
    try {
      for await (const chunk of dataset.chunks(share, context.tuning.chunkBytes, resumed?.offset ?? undefined)) {
        const piece = {
          body: chunk.body,
          isLast: chunk.isLast,
          firstIndex: nextIndex,
          gzip,
          wantsSums: Boolean(report),
          ...work,
        };
        if (isNumbered) nextIndex += dataset.countRecords(chunk);
        context.pool.expect(bytesIn(chunk.body));
        const letGo = dataset.hold?.(chunk);
        const deliver = async (result: PieceResult): Promise<void> => {
          await ledger.addChunk(reading, chunk, piece, result);
          letGo?.();
          this.#saveIfDue();
        };
        await this.#conveyor.add({ piece, deliver });
      }
    } catch (error) {
      if (!(error instanceof RecordTooLarge)) throw error;
      await this.#conveyor.drain();
      throw await ledger.tooLarge(reading);
    }
    this.#conveyor.afterwards(() => {
      ledger.endInput(reading);
      this.#opener.close(index);
    });
  }

  /** The sync runs beside the work. */
  #saveIfDue(): void {
    const isDue = performance.now() - this.#savedAt >= this.#context.tuning.checkpointMilliseconds;
    if (!isDue || this.#saving) return;
    this.#saving = this.#save().finally(() => {
      this.#saving = undefined;
    });
  }

  async #save(): Promise<void> {
    this.#savedAt = performance.now();
    if (!this.#canCarryOn) return;
    await this.#output?.checkpoint?.(this.#progress).catch((error) => this.#context.fail(error));
  }

  async publish(): Promise<void> {
    const started = performance.now();
    await this.#output?.publish?.(this.#progress);
    this.#context.seconds.write += (performance.now() - started) / 1000;
    this.release();
  }

  release(): void {
    this.#opener.closeAll();
    this.spool?.close();
    this.#output?.release();
    this.#output = undefined;
  }
}
