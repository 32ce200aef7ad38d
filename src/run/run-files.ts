// What a run does with files besides its rows: it finds the inputs, makes folders, and writes the side files.

import { asAttackmapError } from '../errors.js';
import type { InputFile } from '../input/input-file.js';
import type { LeftOutFile } from '../input/left-out.js';
import { STANDARD_INPUT } from '../input/names.js';
import type { AtomicFile } from '../io/sink.js';
import { openAtomicFile, writeFileAtomically } from '../io/staged-file.js';
import { fileIdOf } from '../io/stat.js';
import { formatLog, type LogEntry } from '../output/log.js';
import { RejectsFile } from '../output/rejects.js';
import type { Summary } from '../output/summary.js';
import type { Totals } from '../output/totals.js';
import type { Settings } from '../plan/settings.js';
import type { Target } from '../plan/target.js';
import { type FoundInputs, findInputs, findTargets, outputPaths } from '../plan/targets.js';
import { plural } from '../text.js';
import { makeFolders, removeStaleParts } from './output-folder.js';
import type { Warnings } from './warnings.js';

async function writeSideFile(file: AtomicFile | undefined, text: () => string | Promise<string>): Promise<void> {
  await file?.write(Buffer.from(await text()));
  await file?.sync?.();
}

/** Writes `--log` for a run that is refused before it has jobs, since yesterday's log must not pass for today's. */
export async function logEarlyFailure(settings: Settings, thrown: unknown): Promise<never> {
  const { log, inputs, rejects, summary, report } = settings;
  const failure = asAttackmapError(thrown);
  const entries = inputs.map((file): LogEntry => ({ file, outcome: 'failed', boards: 0, rejected: 0, failure }));
  const others = [...inputs, ...outputPaths(settings), rejects, summary, report];
  const taken = others.flatMap((path) => (path && fileIdOf(path === STANDARD_INPUT ? 0 : path)) || []);
  if (log && !taken.includes(fileIdOf(log) ?? '')) await writeFileAtomically(log, formatLog(entries)).catch(() => {});
  throw failure;
}

export class RunFiles {
  /** Every input of the run, including those that other shards read. */
  readonly inputs: InputFile[];
  readonly targets: Target[];
  rejects: RejectsFile | undefined;
  readonly #settings: Settings;
  readonly #leftOut: LeftOutFile[];
  #summary: AtomicFile | undefined;
  #report: AtomicFile | undefined;
  #log: AtomicFile | undefined;
  #folders: { release(): void } | undefined;

  private constructor(settings: Settings, { inputs, leftOut }: FoundInputs) {
    this.#settings = settings;
    this.#leftOut = leftOut;
    this.inputs = inputs;
    this.targets = findTargets(settings, inputs);
  }

  static async find(settings: Settings, { warn }: Warnings, listed: InputFile[] | undefined): Promise<RunFiles> {
    try {
      const warnings: string[] = [];
      const found = listed
        ? { inputs: listed, leftOut: [] }
        : await findInputs(settings, (message) => warnings.push(message));
      const files = new RunFiles(settings, found);
      warnings.forEach(warn);
      return files;
    } catch (error) {
      return logEarlyFailure(settings, error);
    }
  }

  /** Makes the folders and locks the side files, so that a wrong path fails before the work and not after it. */
  async open(signal: AbortSignal, writesReport: boolean): Promise<void> {
    const { destination, log, rejects, summary, report } = this.#settings;
    if (destination.kind === 'folder') this.#folders = makeFolders(this.targets);
    if (log) this.#log = await openAtomicFile(log, signal);
    if (rejects) this.rejects = await RejectsFile.open(rejects, signal);
    if (summary) this.#summary = await openAtomicFile(summary, signal);
    if (report && writesReport) this.#report = await openAtomicFile(report, signal);
  }

  removeStaleParts({ warn }: Warnings): void {
    const stale = removeStaleParts(this.#settings, this.inputs, this.targets);
    if (stale[0])
      warn(`removed ${plural(stale.length, 'part')} of an earlier run that other parts replace, such as ${stale[0]}`);
  }

  async writeReportAndSummary(summary: Summary, totals: Totals, log: LogEntry[]): Promise<void> {
    const inputs = log.flatMap(({ file, skipped }) => (skipped ? [] : [file]));
    await writeSideFile(this.#report, async () =>
      (await import('../render/report.js')).renderReport({ inputs, summary, totals }),
    );
    await writeSideFile(this.#summary, () => `${JSON.stringify(summary, null, 2)}\n`);
  }

  async publish(): Promise<void> {
    for (const file of [this.rejects, this.#report, this.#summary]) await file?.publish();
  }

  async publishLog(log: LogEntry[]): Promise<void> {
    await writeSideFile(this.#log, () => formatLog(log, this.#leftOut));
    await this.#log?.publish();
  }

  release(): void {
    for (const held of [this.#log, this.rejects, this.#summary, this.#report, this.#folders]) held?.release();
  }
}
