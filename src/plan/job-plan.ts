// The shape of one output, settled by the first input that has records, and the plan that fits each input to it.

import { CellType, MAX_HEAT_SIDE, Option, Output, SAFE_BINS, Want } from '../../assembly/abi.js';
import type { Core } from '../engine/core.js';
import { type CorePlan, encodePlan, resultsBehind } from '../engine/plan.js';
import { UsageError } from '../errors.js';
import { type ObjectShape, shapeOf } from '../formats/objects/reader.js';
import { feedFromParquet, ParquetColumns } from '../formats/parquet/schema.js';
import type { Dataset } from '../input/dataset.js';
import { holdsGames, type Layout } from '../input/layout.js';
import { readingPlan } from '../input/reading-plan.js';
import type { GroupPlan } from '../parquet/plan.js';
import { type BoardSize, RULE_SETS, type RuleSet } from '../rules/index.js';
import { COLUMNS, type ResultColumn } from '../schema/columns.js';
import { OUTPUT_FORMATS } from '../schema/formats.js';
import { checkAgreement } from './agreement.js';
import { cellsOf, cellsWithAllMembers, FieldTable, passesAllMembers } from './cells.js';
import { checkResult, chooseColumns, type OutputColumn, warnOfUnwritten } from './columns.js';
import type { Questions } from './expressions/program.js';
import { settleRules } from './rules.js';
import { type RowSettings, tableSettings } from './settings.js';
import { checkRulesFor } from './training.js';

/** What is to be done with every chunk of one input. */
export interface Work {
  plan: Uint8Array;
  /** For `--unique` and `--limit`: the plan that only finds the rows to choose from. */
  keysPlan?: Uint8Array;
  /** Whether the plan has `Option.StopAtFault`. */
  stopsAtFault?: boolean;
  /** For Parquet input: the fields that the plan has keys for. */
  fields?: number[];
  /** For Parquet output. */
  group?: GroupPlan;
  /** For objects. It stays on the main thread. */
  shape?: ObjectShape;
}

interface PlanContext {
  settings: RowSettings;
  hasReport: boolean;
  hasOneInput?: boolean;
  /** Of the file that is written, if there is one. */
  outputPath?: string;
  /** For an input without records: the rules of the run's other inputs. */
  fallbackRules?: RuleSet | null;
  /** The sizes of some of the first ChessCover boards. */
  sampleSizes?(): Promise<BoardSize[]>;
  /** Every input of the output in turn. Each is good until the next is asked for. */
  inputs?(): AsyncIterable<Dataset>;
  core: Core;
  warn(message: string): void;
}

/** The only fields of `fen` lines are the opcodes in their comments. */
const isOfComment = (column: OutputColumn): boolean =>
  'key' in column || ('result' in column && column.result === 'comment');

export class OutputPlan {
  readonly rules: RuleSet;
  readonly columns: OutputColumn[];
  /** The size of every board in `npy` output. */
  size: BoardSize = { width: 0, height: 0 };
  heatSize: BoardSize = { width: 1, height: 1 };
  safeShift = 0;
  /** For Parquet output. */
  parquet: ParquetColumns | undefined;
  readonly #context: PlanContext;
  readonly #lead: Dataset;
  readonly #questions: Questions | undefined;
  readonly #planes: NonNullable<CorePlan['planes']>;
  readonly #results: ResultColumn[];
  #last: { layout: string; work: Work } | undefined;

  private constructor(lead: Dataset, context: PlanContext, rules: RuleSet, questions?: Questions) {
    const { settings } = context;
    this.rules = rules;
    checkRulesFor(settings, rules);
    this.columns = chooseColumns(settings, rules, lead.layout, questions?.added ?? new Map(), context.warn);
    warnOfUnwritten(this.columns, lead.layout, context.outputPath ?? '', context.warn);
    for (const warning of questions?.warnings ?? []) context.warn(warning);
    this.#planes = settings.planes.map((plane) => {
      if (typeof plane === 'string') return plane;
      const source = questions?.added.get(plane.added);
      if (source?.type !== CellType.Mask) throw new UsageError(`--planes: the added column ${plane.added} is no mask`);
      return { ...plane, ...source };
    });
    const added = [
      ...this.#planes.filter((plane) => typeof plane === 'object'),
      ...this.columns.flatMap((column) => ('added' in column ? [column.added] : [])),
    ];
    const written = this.columns.flatMap((column) => ('result' in column ? [column.result] : []));
    this.#results = [...written, ...resultsBehind(questions?.program, added)];
    this.#questions = questions;
    this.#context = context;
    this.#lead = lead;
  }

  static async create(lead: Dataset, given: PlanContext): Promise<OutputPlan> {
    const context = { ...given, settings: tableSettings(given.settings) };
    const [rules, questions] = await settleRules(lead.layout, context.settings, context.fallbackRules);
    const plan = new OutputPlan(lead, context, rules, questions);
    if (context.settings.to === 'parquet')
      plan.parquet = await ParquetColumns.create(plan, lead, context, plan.#keepsAllRows);
    if (plan.rules !== 'chesscover') {
      plan.size = plan.heatSize = RULE_SETS[plan.rules].size;
    } else if (context.hasReport || context.settings.planes.length) {
      const sizes = (await context.sampleSizes?.()) ?? [];
      const largest = (side: keyof BoardSize): number => sizes.reduce((most, size) => Math.max(most, size[side]), 1);
      plan.size = sizes[0] ?? plan.size;
      plan.heatSize = {
        width: Math.min(largest('width'), MAX_HEAT_SIDE),
        height: Math.min(largest('height'), MAX_HEAT_SIDE),
      };
      plan.safeShift = Math.max(Math.ceil(Math.log2((largest('width') * largest('height')) / (SAFE_BINS - 2))), 0);
    }
    return plan;
  }

  uses(column: ResultColumn): boolean {
    return this.#results.includes(column);
  }

  get isSifted(): boolean {
    const { unique, limit } = this.#context.settings;
    return unique || limit !== undefined;
  }

  /** Whether each record gives one row, or else the run fails. The planes of a whole row group may not fit in memory. */
  get #keepsAllRows(): boolean {
    const { onError, where, sample, labels } = this.#context.settings;
    const dropsRows = onError === 'skip' || where.length > 0 || sample !== undefined || this.isSifted;
    return !dropsRows && !labels && !holdsGames(this.#lead.layout);
  }

  get hasStatus(): boolean {
    const { settings, hasReport } = this.#context;
    return (
      this.rules !== 'chesscover' &&
      (hasReport || settings.to === 'judge' || this.#results.some((column) => COLUMNS[column].wants & Want.Status))
    );
  }

  get #fieldsRead(): string[] {
    return this.#questions?.fieldKeys ?? [];
  }

  #options(layout: Layout): number {
    const { settings, hasReport } = this.#context;
    const isTable = OUTPUT_FORMATS[settings.to].columns === 'fixed';
    const options: [Option, boolean][] = [
      [Option.StopAtFault, settings.onError === 'fail'],
      [Option.KeepFaults, settings.onError === 'keep'],
      [Option.GuardFormulas, settings.escapeFormulas],
      [Option.Report, hasReport],
      [Option.RefuseNewKeys, isTable && !settings.columns],
      [Option.OmitAbsent, passesAllMembers(layout, settings)],
      [Option.WarnOfComments, layout.format === 'fen' && !this.columns.some(isOfComment)],
      [Option.FixedSize, settings.planes.length > 0 && this.rules === 'chesscover'],
      [Option.MoverView, settings.pov === 'mover'],
      [Option.Sample, settings.sample !== undefined],
      [Option.SampleByBoard, settings.sample !== undefined && layout.format === 'parquet'],
    ];
    return options.reduce((bits, [option, isOn]) => (isOn ? bits | option : bits), layout.options);
  }

  /** Inputs that are alike in turn share one plan, which the core then need not load again. */
  #coreWorkFor(dataset: Dataset): Work {
    const { layout } = dataset;
    const { settings } = this.#context;
    const file = this.uses('file') ? dataset.name : '';
    const { boardField, side, movesField } = layout;
    const { keys: _, ...reading } = readingPlan(layout);
    const description = JSON.stringify([file, reading, layout.fields.map(({ name }) => name)]);
    if (this.#last?.layout === description) return this.#last.work;
    if (layout.hasRecords && dataset !== this.#lead) {
      const { rules, columns } = this;
      checkAgreement(dataset, { lead: this.#lead, settings, rules, columns, fieldsRead: this.#fieldsRead });
      if (this.uses('comment')) checkResult('comment', rules, layout);
    }
    const isToParquet = settings.to === 'parquet';
    const fields = new FieldTable(layout);
    const cells = passesAllMembers(layout, settings)
      ? cellsWithAllMembers(this.columns, fields, layout, this.#fieldsRead)
      : cellsOf(this.columns, fields);
    const read = this.#fieldsRead.map((key) => fields.numberOf(key));
    const mayHaveLateFields = layout.format === 'json' && layout.mayHaveMoreFields;
    const shadowedCount = mayHaveLateFields && settings.columns ? fields.addShadowed(this.columns) : 0;
    const needed = [side, movesField, ...read].filter((field) => typeof field === 'number');
    const fed = layout.format === 'parquet' ? feedFromParquet(cells, boardField, isToParquet, needed) : undefined;
    const options = this.#options(layout);
    const plan: CorePlan = {
      ...reading,
      cells,
      keys: fields.keys,
      shadowedCount,
      ...(fed && {
        ...fed,
        columnCount: undefined,
        sideField: fed.fields.indexOf(side as number),
        movesField: fed.fields.indexOf(movesField as number),
      }),
      rules: this.rules,
      output: settings.isForObjects ? Output.Members : OUTPUT_FORMATS[settings.to].writer,
      options,
      outputDelimiter: OUTPUT_FORMATS[settings.to].delimiter.charCodeAt(0) || 0,
      size: this.size,
      heatSize: this.heatSize,
      safeShift: this.safeShift,
      file,
      planes: this.#planes,
      program: this.#questions && {
        ...this.#questions.program,
        fields: fed ? read.map((field) => fed.fields.indexOf(field)) : read,
      },
      sample: settings.sample,
      wantsKeys: settings.unique,
    };
    const keysPlan = this.isSifted
      ? encodePlan({ ...plan, options: options & ~Option.Report, onlyChooses: true })
      : undefined;
    const stopsAtFault = settings.onError === 'fail';
    const work = {
      plan: encodePlan(plan),
      keysPlan,
      stopsAtFault,
      fields: fed?.fields,
      shape: settings.isForObjects && shapeOf(plan),
    };
    if (layout.hasRecords) this.#last = { layout: description, work };
    return work;
  }

  workFor(dataset: Dataset): Work {
    const group = this.parquet?.groupFor(dataset);
    if (group && holdsGames(dataset.layout)) group.keepsAllRows = false;
    return { ...this.#coreWorkFor(dataset), group };
  }

  planFor(dataset: Dataset): Uint8Array {
    return this.workFor(dataset).plan;
  }

  /** The header row, for the formats that have one. */
  header(): Uint8Array {
    const { core } = this.#context;
    core.setPlan(this.planFor(this.#lead));
    return core.header().slice();
  }
}
