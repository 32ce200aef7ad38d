// A job makes one output from its inputs.

import { allowManyListeners, loadFileSystem } from '#platform';
import { AbortError, type AttackmapError, InputError } from '../errors.js';
import { bytesIn, type ChunkBody } from '../input/chunk-body.js';
import { type Dataset, RecordTooLarge } from '../input/dataset.js';
import { holdsGames, type Layout } from '../input/layout.js';
import { namingInput } from '../input/names.js';
import type { OpenOptions } from '../input/open-text.js';
import { InputOpener } from '../input/opener.js';
import { optionsWith } from '../options/table.js';
import type { JobState, Position, Resumption } from '../output/checkpoint.js';
import type { JobOutput } from '../output/job-output.js';
import type { InputTally } from '../output/log.js';
import type { RejectsFile, Spool } from '../output/rejects.js';
import { emptyTotals, type Totals } from '../output/totals.js';
import { OutputPlan } from '../plan/output-plan.js';
import { hasExpressions } from '../plan/rules.js';
import type { Settings } from '../plan/settings.js';
import type { Target } from '../plan/target.js';
import type { RuleSet } from '../rules/index.js';
import type { InputFormat } from '../schema/formats.js';
import { pick } from '../schema/names.js';
import { formatCount } from '../text.js';
import { chunkBytesFor } from './chunk-size.js';
import type { ProgressMeter } from './progress.js';
import { InputCursor, type OpenShare, ResultWriter } from './result-writer.js';
import { RowSelector } from './row-selector.js';
import { sampleSizes } from './scan.js';
import { Scheduler } from './scheduler.js';
import { SelectionStage } from './selection-stage.js';
import { prescannerOn } from './solve-chunk.js';
import type { Threads } from './threads.js';
import type { ResolvedTuning } from './tuning.js';
import type { Warnings } from './warnings.js';

/** The stages that take a job's chunks to its output. */
interface Stages {
  plan: OutputPlan;
  selection: SelectionStage | undefined;
  scheduler: Scheduler;
  writer: ResultWriter;
}

/** What a run gives each of its jobs. */
export interface JobContext {
  settings: Settings;
  tuning: ResolvedTuning;
  threads: Threads;
  warnings: Warnings;
  progress: ProgressMeter;
  /** The signal in these options is the run's. */
  openOptions: OpenOptions;
  /** Whether the user named the run's one input, so that a usage error need not. */
  hasOneNamedInput: boolean;
  /** The formats of which an input has been sampled for the fields that expressions read as numbers. */
  sampledFormats: Set<InputFormat>;
  /** The rules of the run's first input that tells any. */
  firstRules(): Promise<RuleSet | null>;
}

/** Everything but the inputs that decides the bytes of an output. */
function resumeKeyOf({ settings, tuning }: JobContext): unknown {
  const { outputs, shard, rejects, report } = settings;
  const options = pick(settings, optionsWith({ scope: 'rows' }));
  // Rejects and the report's sums are gathered only when asked for.
  return [{ ...options, to: outputs[0].name }, shard, Boolean(rejects), Boolean(report), tuning.chunkBytes];
}

export class Job {
  readonly target: Target;
  spool: Spool | undefined;
  /** Whether an earlier run had finished the output. */
  wasFinished = false;
  isPublished = false;
  failure: AttackmapError | undefined;
  /** Set when every input was skipped, so that there is no output: the reason for the first. */
  skipReason: InputError | undefined;
  readonly #context: JobContext;
  /** This is aborted, with the failure as its reason, as soon as the job or the whole run fails. */
  readonly #controller = new AbortController();
  readonly #opener: InputOpener;
  readonly #state: JobState;
  #output: JobOutput | undefined;
  #saving: Promise<void> | undefined;
  #savedAt = 0;
  /** Whether a later run could use a checkpoint of an unfinished output. */
  #isResumable = true;
  readonly #fail = (error: unknown): void => this.#controller.abort(error);

  constructor(target: Target, context: JobContext) {
    const { signal } = this.#controller;
    allowManyListeners(signal);
    this.target = target;
    this.#context = context;
    this.#opener = new InputOpener(
      target.shares,
      { ...context.openOptions, signal },
      context.settings.onError !== 'fail',
    );
    this.#state = {
      position: { input: 0, offset: null, lines: 0, records: 0 },
      totals: emptyTotals(),
      tallies: target.shares.map(() => ({ boards: 0, rejected: 0 })),
      rejectsBytes: 0,
      outputBytes: context.settings.outputs.map(() => 0),
      finishedAt: null,
    };
  }

  get totals(): Totals {
    return this.#state.totals;
  }

  get tallies(): readonly InputTally[] {
    return this.#state.tallies;
  }

  /** Writes the whole output, but does not publish it. */
  async write(rejects: RejectsFile | undefined): Promise<void> {
    const { threads, openOptions } = this.#context;
    const { signal } = openOptions;
    const stop = (): void => this.#fail(signal.reason);
    signal.addEventListener('abort', stop);
    threads.busyJobs++;
    try {
      const output = await this.#openOutput(signal);
      this.#output = output;
      this.spool = rejects && (output.checkpoints?.spool ?? rejects.newSpool());
      if (output.checkpoints) this.#resume(output.checkpoints.resumption);
      if (!this.wasFinished) await this.#writeTo(output);
    } catch (error) {
      // An input that is being rewritten can look like bad input.
      if (error instanceof InputError) this.#opener.assertUnchanged();
      throw error;
    } finally {
      threads.busyJobs--;
      signal.removeEventListener('abort', stop);
    }
  }

  async #openOutput(signal: AbortSignal): Promise<JobOutput> {
    const { destination } = this.target;
    if (destination.kind === 'objects') return destination.open(signal);
    const resumeKey = this.#context.settings.resume && resumeKeyOf(this.#context);
    return (await loadFileSystem()).openOutput({ ...this.target, destination }, resumeKey, signal);
  }

  #resume(resumption: Resumption): void {
    if (resumption.kind === 'new') return;
    const [path] = this.target.paths;
    const { counts } = this.#context.progress;
    const { warn } = this.#context.warnings;
    if (resumption.kind === 'restart') {
      warn(`${path}: starting again, because ${resumption.reason}`);
      return;
    }
    Object.assign(this.#state, resumption.state);
    this.wasFinished = resumption.kind !== 'partial';
    counts.boards += this.totals.boards;
    counts.rejected += this.totals.rejected;
    counts.bytes += this.totals.bytesIn;
    if (!this.wasFinished) warn(`${path}: resuming after ${formatCount(this.totals.boards)} boards`);
  }

  async #writeTo(output: JobOutput): Promise<void> {
    const context = this.#context;
    const { settings } = context;
    const opener = this.#opener;
    const lead = await opener.openLead();
    if (!lead) {
      for (const index of this.target.shares.keys()) this.#noteSkipped(index);
      this.skipReason = opener.skipped.get(0);
      return;
    }
    const plan = await OutputPlan.create(lead, {
      settings,
      hasOneInput: this.target.shares.length === 1,
      outputPath: this.target.paths[0],
      fallbackRules: lead.layout.rules ? null : await context.firstRules(),
      sampleSizes: () => sampleSizes(lead, opener, this.#controller.signal),
      inputs: () => opener.peekAtFiles(),
      warn: context.warnings.warn,
    }).catch((error) => this.#throwFor(lead, error));
    if (hasExpressions(settings) && !settings.quiet && lead.layout.hasRecords) await this.#checkNumberFields(lead);
    const writer = new ResultWriter(context, plan, output.sinks, this.spool, this.#state);
    this.totals.rules = lead.layout.rules ? [lead.layout.rules] : [];
    this.totals.hasStatus = plan.hasStatus;
    this.totals.sawBoard ||= lead.layout.hasBoard;
    if (output.checkpoints?.resumption.kind !== 'partial') writer.writeHeaders();
    await writer.written;
    // A checkpoint cannot hold the keys that `--unique` has seen, since they are too many.
    this.#isResumable = !plan.containers.some(({ footer }) => footer) && !settings.unique;
    await this.#writeRows(this.#stagesFor(plan, writer, lead.layout));
    await writer.finish();
  }

  #throwFor({ name }: Dataset, error: unknown): never {
    throw this.#context.hasOneNamedInput ? error : namingInput(name, error);
  }

  /** Samples one input of each format, since sampling all would double the work on a folder of small files. */
  async #checkNumberFields(lead: Dataset<ChunkBody>): Promise<void> {
    const { settings, threads, warnings, sampledFormats } = this.#context;
    if (sampledFormats.has(lead.layout.format)) return;
    sampledFormats.add(lead.layout.format);
    const { numberFieldWarnings } = await import('./number-fields.js');
    for (const warning of await numberFieldWarnings(lead, settings, threads.core)) warnings.warn(warning);
  }

  #prepare(plan: OutputPlan, dataset: Dataset): ReturnType<OutputPlan['prepare']> {
    try {
      return plan.prepare(dataset);
    } catch (error) {
      return this.#throwFor(dataset, error);
    }
  }

  #stagesFor(plan: OutputPlan, writer: ResultWriter, layout: Layout): Stages {
    const { threads, tuning, settings } = this.#context;
    const { core, pool, maxBatches, prescanner } = threads;
    const options = {
      core,
      pool,
      signal: this.#controller.signal,
      maxBatches,
      batchBytes: chunkBytesFor(layout, settings, tuning.chunkBytes) / 2,
      onlyWorkers: tuning.onlyWorkers,
      onFailure: this.#fail,
    };
    const scheduler = new Scheduler({ ...options, written: () => writer.written });
    if (!plan.selectsRows) return { plan, selection: undefined, scheduler, writer };
    const rowsLeft = (settings.limit ?? Number.POSITIVE_INFINITY) - this.totals.written;
    const selector = new RowSelector(
      settings.unique,
      rowsLeft,
      tuning.maxSpareBytes,
      settings.outputs[0].format.hasGames,
    );
    const keyLister = prescanner && new Scheduler({ ...options, written: () => undefined });
    return { plan, selection: new SelectionStage(selector, scheduler, keyLister), scheduler, writer };
  }

  #noteSkipped(index: number): void {
    const { code, message } = this.#opener.skipped.get(index) as InputError;
    (this.#state.tallies[index] as InputTally).skipped = { code, message };
    this.#context.warnings.warn(`${message} (skipped)`);
  }

  async #writeRows(stages: Stages): Promise<void> {
    const { selection, scheduler, writer } = stages;
    const { signal } = this.#controller;
    const position = structuredClone(this.#state.position);
    this.#savedAt = performance.now();
    try {
      for (const [index, { range }] of this.target.shares.entries()) {
        if (selection?.isFull) break;
        if (!range || index < position.input) continue;
        const dataset = await this.#opener.open(index);
        const resumed = index === position.input ? position : undefined;
        if (dataset) await this.#read({ index, dataset, range }, stages, resumed);
        else this.#noteSkipped(index);
      }
      await scheduler.drain();
    } catch (error) {
      // A failure earlier in the input takes precedence, so the chunks before this one are finished first.
      if (!signal.aborted && (writer.isBetweenChunks || scheduler.isBusy)) await scheduler.drain().catch(this.#fail);
      this.#fail(error);
      await selection?.idle();
      await scheduler.idle();
      // The rows before the failure still reach a stream.
      await writer.written?.catch(() => {});
      await this.#saving;
      if (signal.reason instanceof AbortError && writer.isBetweenChunks) await this.#save();
    }
    await this.#saving;
    signal.throwIfAborted();
  }

  async #read(share: OpenShare, stages: Stages, resumed: Position | undefined): Promise<void> {
    const { plan, selection, scheduler, writer } = stages;
    const { settings, tuning, threads, warnings } = this.#context;
    const { prescanner } = threads;
    const { dataset, range, index } = share;
    const { work, encodings } = this.#prepare(plan, dataset);
    const cursor = new InputCursor(share, encodings);
    dataset.layout.warnings.forEach(warnings.warn);
    this.totals.sawBoard ||= dataset.layout.hasBoard;
    if (holdsGames(dataset.layout)) this.totals.hasGames = true;
    this.#opener.openAhead(index, threads.count - 1);

    const isNumbered = plan.uses('index');
    let firstIndex = 1 + (isNumbered ? (await cursor.origin(prescanner)).records + (resumed?.records ?? 0) : 0);
    const resumeAt = resumed?.offset == null ? undefined : { ...resumed, offset: resumed.offset };
    // On one thread, each chunk has been counted by the time that the next starts.
    const wantsCounts = isNumbered && prescanner !== undefined;
    const chunkBytes = chunkBytesFor(dataset.layout, settings, tuning.chunkBytes);
    const chunks = dataset.chunks(range, chunkBytes, {
      resumeAt,
      wantsCounts,
      prescanner: prescanner ?? prescannerOn(threads.core),
    });
    try {
      for await (const chunk of selection?.untilFull(chunks) ?? chunks) {
        let { counts } = chunk;
        threads.pool.announceInput(bytesIn(chunk.body));
        const release = dataset.hold?.(chunk);
        const task = { body: chunk.body, isLast: chunk.isLast, firstIndex, ...work };
        await (selection ?? scheduler).add(task, async (part, isShared) => {
          await writer.add(cursor, chunk, part, isShared);
          if (!part.chunkCounts) return;
          counts = part.chunkCounts;
          release?.();
          this.#saveIfDue();
        });
        firstIndex += counts?.records ?? 0;
      }
    } catch (error) {
      if (!(error instanceof RecordTooLarge)) throw error;
      await scheduler.drain();
      throw await writer.tooLarge(cursor);
    }
    scheduler.afterDelivery(() => {
      this.#opener.assertUnchanged([index]);
      writer.endInput(cursor);
      this.#opener.close(index);
    });
  }

  /** Saves a checkpoint now and then, without waiting for its sync. */
  #saveIfDue(): void {
    const isDue = performance.now() - this.#savedAt >= this.#context.tuning.checkpointMilliseconds;
    if (!isDue || this.#saving) return;
    this.#saving = this.#save().finally(() => {
      this.#saving = undefined;
    });
  }

  async #save(): Promise<void> {
    this.#savedAt = performance.now();
    // The limit may have been reached in the middle of a chunk, where no run can resume.
    if (this.totals.written === this.#context.settings.limit) return;
    if (this.#isResumable) await this.#output?.checkpoints?.save(this.#state).catch(this.#fail);
  }

  /** Does every write that can fail for want of space, so that `publish` only renames. */
  async finish(): Promise<void> {
    const started = performance.now();
    await this.#output?.finish?.(this.#state);
    this.#context.progress.seconds.write += (performance.now() - started) / 1000;
  }

  async publish(): Promise<void> {
    await this.#output?.publish?.();
    this.isPublished = true;
    this.release();
  }

  release(): void {
    this.#opener.closeAll();
    this.spool?.close();
    this.#output?.release();
    this.#output = undefined;
  }
}
