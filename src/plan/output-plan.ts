// The shape of one job's rows, settled by the first input that has records, and the core's plan for each input.

import { Input, MAX_HEAT_SIDE, Option, Output, SAFE_BINS, Want } from '../../assembly/abi.js';
import { type CorePlan, encodePlan, type PlanCell, resultsReadBy } from '../engine/plan.js';
import { sharedCore } from '../engine/shared-core.js';
import type { Container, InputEncoding, OutputColumn, OutputShape } from '../formats/container.js';
import type { Dataset } from '../input/dataset.js';
import { holdsGames, type Layout } from '../input/layout.js';
import { readingPlan } from '../input/reading-plan.js';
import { type BoardSize, isGame, RULE_SETS, type RuleSet } from '../rules/index.js';
import { COLUMNS, type ResultColumn } from '../schema/columns.js';
import type { Compression } from '../schema/formats.js';
import { countLayers } from '../schema/planes.js';
import { cellsOf, cellsWithAllMembers, FieldTable, passesAllMembers } from './cells.js';
import { checkResult, chooseColumns, warnOfUnwritten } from './columns.js';
import { checkCompatible } from './compatibility.js';
import type { CompiledExpressions } from './expressions/program.js';
import { tableOf } from './outputs.js';
import { resolvePlanes } from './planes.js';
import { checkOneSize, checkRulesFor, chooseRules } from './rules.js';
import type { Settings } from './settings.js';
import { tagCells } from './tags.js';

/** What a thread does with every chunk of one input. It is plain data, since it is sent to workers. */
export interface ChunkWork {
  plan: Uint8Array;
  /** For `--unique` and `--limit`: the plan that only finds the rows to choose from. */
  keysPlan?: Uint8Array;
  /** Whether the plan has `Option.StopAtFault`. */
  stopsAtFault?: boolean;
  /** What becomes of the core's bytes for each output file. By default they are left as they are. */
  outputs?: { format: string; hasPlanes?: boolean; compression: Compression | null; encoderOptions?: unknown }[];
  wantsSums?: boolean;
}

interface PlanContext {
  settings: Settings;
  hasOneInput?: boolean;
  /** The path of the first output file, if there is one. */
  outputPath?: string;
  /** For an input without records: the rules of the run's other inputs. */
  fallbackRules?: RuleSet | null;
  /** The sizes of some of the first ChessCover boards. */
  sampleSizes?(): Promise<BoardSize[]>;
  /** Opens every input of the job in turn. Each is valid until the next is asked for. */
  inputs?(): AsyncIterable<Dataset>;
  warn(message: string): void;
}

/** The only fields of `fen` lines are the opcodes in their comments. */
const isOfComment = (column: OutputColumn): boolean =>
  'key' in column || ('result' in column && column.result === 'comment');

export class OutputPlan implements OutputShape {
  readonly rules: RuleSet;
  readonly columns: OutputColumn[];
  readonly lead: Dataset;
  readonly hasNamedColumns: boolean;
  readonly hasOneInput: boolean;
  readonly isShard: boolean;
  readonly keepsAllRows: boolean;
  readonly keepsBadRecords: boolean;
  readonly inputs: OutputShape['inputs'];
  readonly warn: OutputShape['warn'];
  /** A container for each output file. */
  readonly containers: Container[] = [];
  planeShape = { layers: 0, width: 0, height: 0 };
  heatSize: BoardSize = { width: 1, height: 1 };
  safeShift = 0;
  readonly #settings: Settings;
  readonly #expressions: CompiledExpressions | undefined;
  readonly #planes: NonNullable<CorePlan['planes']>;
  readonly #results: ResultColumn[];
  #last: { description: string; plan: CorePlan; work: ChunkWork } | undefined;

  private constructor(lead: Dataset, context: PlanContext, rules: RuleSet, expressions?: CompiledExpressions) {
    const { settings, warn } = context;
    const { layout } = lead;
    this.rules = rules;
    checkRulesFor(settings, rules, layout);
    this.columns = chooseColumns({ settings, rules, layout, added: expressions?.added ?? new Map(), warn });
    if (!tableOf(settings).format.hasGames) warnOfUnwritten(this.columns, layout, context.outputPath ?? '', warn);
    for (const warning of expressions?.warnings ?? []) warn(warning);
    this.#planes = resolvePlanes(settings.planes, rules, expressions?.planes);
    const added = [
      ...this.#planes.filter((plane) => typeof plane === 'object'),
      ...this.columns.flatMap((column) => ('added' in column ? [column.added] : [])),
    ];
    const written = this.columns.flatMap((column) => ('result' in column ? [column.result] : []));
    this.#results = [...written, ...resultsReadBy(expressions?.program, added)];
    this.#expressions = expressions;
    this.#settings = settings;
    this.lead = lead;
    this.hasNamedColumns = settings.columns !== undefined;
    this.hasOneInput = context.hasOneInput ?? false;
    this.isShard = settings.shard !== undefined;
    const dropsRows = settings.onError === 'skip' || settings.where.length || settings.sample || this.selectsRows;
    // The planes of a whole row group may not fit in memory.
    this.keepsAllRows = !dropsRows && !settings.planes.length && !holdsGames(layout);
    this.keepsBadRecords = settings.onError === 'keep';
    this.inputs = context.inputs ?? (() => []);
    this.warn = warn;
  }

  static async create(lead: Dataset, context: PlanContext): Promise<OutputPlan> {
    const { settings } = context;
    const [rules, expressions] = await chooseRules(lead.layout, settings, context.fallbackRules);
    const plan = new OutputPlan(lead, context, rules, expressions);
    for (const { format, compression } of settings.outputs)
      plan.containers.push(await (await format.load()).createContainer(plan, compression));
    const { size } = RULE_SETS[rules];
    if (size) plan.#setSizes([size]);
    else if (settings.report || settings.planes.length) plan.#setSizes((await context.sampleSizes?.()) ?? []);
    return plan;
  }

  /** Fits the planes to the first board, and the report to the largest. */
  #setSizes(sizes: BoardSize[]): void {
    checkOneSize(this.#settings, sizes);
    const largest = (side: keyof BoardSize): number => sizes.reduce((max, size) => Math.max(max, size[side]), 1);
    const [width, height] = [largest('width'), largest('height')];
    this.planeShape = { ...this.planeShape, ...sizes[0], layers: countLayers(this.#planes, this.rules) };
    this.heatSize = { width: Math.min(width, MAX_HEAT_SIDE), height: Math.min(height, MAX_HEAT_SIDE) };
    this.safeShift = Math.max(Math.ceil(Math.log2((width * height) / (SAFE_BINS - 2))), 0);
  }

  uses(column: ResultColumn): boolean {
    return this.#results.includes(column);
  }

  get selectsRows(): boolean {
    const { unique, limit } = this.#settings;
    return unique || limit !== undefined;
  }

  get hasStatus(): boolean {
    const isJudged = tableOf(this.#settings).format.writer === Output.Judge;
    const isAsked = this.#results.some((column) => COLUMNS[column].wants & Want.Status);
    return isGame(this.rules) && (Boolean(this.#settings.report) || isJudged || isAsked);
  }

  get #fieldsRead(): string[] {
    return this.#expressions?.fieldKeys ?? [];
  }

  #options(layout: Layout): number {
    const settings = this.#settings;
    const { columns, hasGames } = tableOf(settings).format;
    const options: [Option, boolean][] = [
      [Option.StopAtFault, settings.onError === 'fail'],
      [Option.KeepFaults, settings.onError === 'keep'],
      [Option.GuardFormulas, settings.escapeFormulas],
      [Option.Report, Boolean(settings.report)],
      [Option.RefuseNewKeys, columns === 'fixed' && !settings.columns],
      [Option.OmitAbsent, passesAllMembers(layout, settings)],
      [Option.WarnOfComments, layout.format === 'fen' && !hasGames && !this.columns.some(isOfComment)],
      [Option.FixedSize, settings.planes.length > 0 && !RULE_SETS[this.rules].size],
      [Option.PovMover, settings.pov === 'mover'],
      [Option.Sample, settings.sample !== undefined],
      [Option.SampleByBoard, settings.sample !== undefined && layout.format === 'parquet'],
    ];
    return options.reduce((bits, [option, isOn]) => (isOn ? bits | option : bits), layout.options);
  }

  #cellsFor(layout: Layout, fields: FieldTable): PlanCell[] {
    if (tableOf(this.#settings).format.hasGames) return tagCells(layout, fields, this.#fieldsRead);
    return passesAllMembers(layout, this.#settings)
      ? cellsWithAllMembers(this.columns, fields, layout, this.#fieldsRead)
      : cellsOf(this.columns, fields);
  }

  /** Consecutive inputs with the same layout share one plan, which the core then need not load again. */
  #planFor(dataset: Dataset): { plan: CorePlan; work: ChunkWork } {
    const { layout } = dataset;
    const settings = this.#settings;
    const { format } = tableOf(settings);
    const file = this.uses('file') ? dataset.name : '';
    const reading = readingPlan(layout);
    const description = JSON.stringify([file, { ...reading, keys: undefined }, layout.fields.map(({ name }) => name)]);
    if (this.#last?.description === description) return this.#last;
    if (layout.hasRecords && dataset !== this.lead) {
      const { rules, columns } = this;
      checkCompatible(dataset, { lead: this.lead, settings, rules, columns, fieldsRead: this.#fieldsRead });
      if (this.uses('comment')) checkResult('comment', rules, layout);
    }
    const fields = new FieldTable(layout);
    const cells = this.#cellsFor(layout, fields);
    const read = this.#fieldsRead.map((key) => fields.numberOf(key));
    const mayHaveLateFields = layout.format === 'json' && layout.mayHaveMoreFields;
    const shadowedCount = mayHaveLateFields && settings.columns ? fields.addShadowed(this.columns) : 0;
    // A columnar format takes the fields of Parquet input itself, unless the core is to make numbers of them.
    const bypassesCore = ({ source, numberType }: PlanCell): boolean =>
      Boolean(format.isColumnar) && layout.reader === Input.Cells && typeof source === 'number' && !numberType;
    const options = this.#options(layout);
    const plan: CorePlan = {
      ...reading,
      cells: cells.filter((cell) => !bypassesCore(cell)),
      keys: fields.keys,
      shadowedCount,
      rules: this.rules,
      output: format.writer,
      options,
      outputDelimiter: format.delimiter?.charCodeAt(0),
      size: this.planeShape,
      heatSize: this.heatSize,
      safeShift: this.safeShift,
      file,
      mark: settings.mark,
      planes: this.#planes,
      program: this.#expressions && { ...this.#expressions.program, fields: read },
      sample: settings.sample === undefined ? undefined : { share: settings.sample, seed: settings.seed },
      wantsKeys: settings.unique,
    };
    const keysPlan = this.selectsRows
      ? encodePlan({ ...plan, options: options & ~Option.Report, selectsOnly: true })
      : undefined;
    const stopsAtFault = settings.onError === 'fail';
    const work = { plan: encodePlan(plan), keysPlan, stopsAtFault };
    if (layout.hasRecords) this.#last = { description, plan, work };
    return { plan, work };
  }

  /** What the threads are to do with an input's chunks, and how each output file takes the results. */
  prepare(dataset: Dataset): { work: ChunkWork; encodings: InputEncoding[] } {
    const { plan, work } = this.#planFor(dataset);
    const encodings = this.containers.map((container) => container.prepare?.(dataset, plan) ?? {});
    const outputs = this.#settings.outputs.map(({ name, format: { hasPlanes }, compression }, index) => {
      return { format: name, hasPlanes, compression, encoderOptions: encodings[index]?.encoderOptions };
    });
    return { work: { outputs, wantsSums: Boolean(this.#settings.report), ...work }, encodings };
  }

  headerRow(): Uint8Array {
    const core = sharedCore();
    core.setPlan(this.#planFor(this.lead).work.plan);
    return core.header().slice();
  }
}
