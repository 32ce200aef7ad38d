// The shape of one output, settled by the first input that has records, and the plan that fits each input to it.

import { Column, MAX_HEAT_SIDE, Option, Output, SAFE_BINS } from '../../assembly/abi.js';
import { coverSize } from '../engine/analyze.js';
import type { Core } from '../engine/core.js';
import { encodePlan, type PlanCell } from '../engine/plan.js';
import { ValuesReader } from '../engine/values.js';
import { InputError } from '../errors.js';
import type { Dataset } from '../input/dataset.js';
import { listNames } from '../input/detect/board-field.js';
import type { Layout } from '../input/layout.js';
import { readingPlan } from '../input/text-dataset.js';
import {
  BOARD_SIZES,
  type BoardSize,
  isOneOf,
  type OutputFormat,
  PLANES,
  RESULT_COLUMNS,
  type ResultColumn,
  RULE_SETS,
  type RuleSet,
} from '../names.js';
import type { GroupPlan } from '../parquet/plan.js';
import { runPiece, type Work } from '../run/task.js';
import { checkResult, chooseColumns, keysOf, type OutputColumn, RENAMED, resultsOf } from './columns.js';
import { checkTypes, feedFromParquet, groupColumns } from './parquet-columns.js';
import type { Recipe } from './settings.js';
import { planTest } from './where.js';

const OUTPUTS: Record<OutputFormat, Output> = {
  csv: Output.Delimited,
  tsv: Output.Delimited,
  jsonl: Output.JsonLines,
  parquet: Output.Values,
  npy: Output.Planes,
  judge: Output.Judge,
};
const STATUS_COLUMNS: ResultColumn[] = ['status', 'moves', 'checkers', 'pinned', 'flaw'];

export interface TableContext {
  recipe: Recipe;
  hasReport: boolean;
  hasOneInput?: boolean;
  core: Core;
  warn(message: string): void;
}

/** The sizes of the ChessCover boards among an input's first records. */
async function sampleSizes(dataset: Dataset, core: Core): Promise<BoardSize[]> {
  if (!dataset.layout.hasRecords) return [];
  const plan = encodePlan({ ...readingPlan(dataset.layout), output: Output.Values, cells: [{ column: Column.Board }] });
  const { body, isLast } = await dataset.firstChunk();
  const rows = await runPiece(core, { plan, body, isLast }, ({ output }) => new ValuesReader(Buffer.from(output)));
  const sizes: BoardSize[] = [];
  while (rows.hasRow) {
    rows.nextRow();
    rows.nextCell();
    sizes.push(coverSize(rows.text()));
  }
  return sizes;
}

export class Table {
  readonly rules: RuleSet;
  readonly columns: OutputColumn[];
  /** The size of every board in `npy` output. */
  size: BoardSize = { width: 0, height: 0 };
  heatSize: BoardSize = { width: 1, height: 1 };
  safeShift = 0;
  readonly #context: TableContext;
  readonly #lead: Dataset;
  readonly #results: ResultColumn[];
  #last: { layout: string; work: Work } | undefined;

  private constructor(lead: Dataset, context: TableContext) {
    const { recipe } = context;
    const tested = recipe.tests.map(({ column }) => column);
    const isPositionColumn = (name: string): boolean =>
      isOneOf(RESULT_COLUMNS, name) && !resultsOf('chesscover').includes(name);
    // An empty input suits whatever was asked of it.
    this.rules =
      lead.layout.rules ?? ([...tested, ...(recipe.columns ?? [])].some(isPositionColumn) ? 'chess' : 'chesscover');
    this.columns = chooseColumns(recipe, this.rules, lead.layout, context.warn);
    for (const column of tested) checkResult('--where', column, this.rules, lead.layout);
    this.#results = [...tested, ...this.columns.flatMap((column) => ('result' in column ? [column.result] : []))];
    this.#context = context;
    this.#lead = lead;
  }

  static async create(lead: Dataset, context: TableContext): Promise<Table> {
    const table = new Table(lead, context);
    if (table.rules !== 'chesscover') {
      table.size = table.heatSize = BOARD_SIZES[table.rules];
    } else if (context.hasReport || context.recipe.to === 'npy') {
      const sizes = await sampleSizes(lead, context.core);
      const largest = (side: keyof BoardSize): number => sizes.reduce((most, size) => Math.max(most, size[side]), 1);
      table.size = sizes[0] ?? table.size;
      table.heatSize = {
        width: Math.min(largest('width'), MAX_HEAT_SIDE),
        height: Math.min(largest('height'), MAX_HEAT_SIDE),
      };
      table.safeShift = Math.max(Math.ceil(Math.log2((largest('width') * largest('height')) / (SAFE_BINS - 2))), 0);
    }
    return table;
  }

  uses(column: ResultColumn): boolean {
    return this.#results.includes(column);
  }

  get hasStatus(): boolean {
    const { recipe, hasReport } = this.#context;
    return (
      this.rules !== 'chesscover' &&
      (hasReport || recipe.to === 'judge' || STATUS_COLUMNS.some((column) => this.uses(column)))
    );
  }

  /** Whether JSON records keep the members that the sample did not show. */
  #passesAllMembers(layout: Layout): boolean {
    return layout.format === 'json' && this.#context.recipe.to === 'jsonl' && !this.#context.recipe.columns;
  }

  /** JSON records may lack any field, unless that leaves their rows without the board that the lead's rows have. */
  #mayLack(layout: Layout, key: string): boolean {
    if (layout.format !== 'json') return false;
    const { fields, boardField } = this.#lead.layout;
    return key !== keysOf(fields)[boardField] || (this.#passesAllMembers(layout) && layout.fields.length > 0);
  }

  #checkAgreement(dataset: Dataset): void {
    const { name, layout } = dataset;
    const differ = (how: string, advice: string): InputError =>
      new InputError('inputs-differ', `${how}; ${advice}, or write an output for each input with -o DIR/`, {
        file: name,
      });
    if (layout.rules !== this.rules) {
      throw differ(
        `it holds ${layout.rules} boards, but ${this.#lead.name} holds ${this.rules} boards`,
        'run them apart',
      );
    }
    const keys = keysOf(layout.fields);
    const wanted = this.columns.flatMap((column) => ('key' in column ? [column.key] : []));
    const { columns, to } = this.#context.recipe;
    const writesAllFields = !columns && to !== 'judge' && to !== 'npy';
    const missing = wanted.filter((key) => !keys.includes(key) && !this.#mayLack(layout, key));
    const extra = writesAllFields && !this.#passesAllMembers(layout) ? keys.filter((key) => !wanted.includes(key)) : [];
    const ways = [missing.length && `lacks ${listNames(missing)}`, extra.length && `adds ${listNames(extra)}`].filter(
      Boolean,
    );
    if (ways.length)
      throw differ(
        `its fields differ from those of ${this.#lead.name}: it ${ways.join(' and ')}`,
        'pick shared ones with --columns',
      );
    if (to === 'parquet') checkTypes(this.columns, this.rules, dataset, this.#lead);
    if (this.uses('comment')) checkResult('--columns', 'comment', this.rules, layout);
  }

  /** The cells, and the input's fields together with any that only later JSON records may have. */
  #cellsFor(layout: Layout): { cells: PlanCell[]; keys: Uint8Array[] } {
    const fieldKeys = keysOf(layout.fields);
    const keys = layout.fields.map(({ bytes }) => bytes);
    const fieldCell = (key: string, name: Uint8Array): PlanCell => {
      if (!fieldKeys.includes(key)) {
        const plain = key.slice(RENAMED.length);
        fieldKeys.push(key);
        keys.push(Buffer.from(key.startsWith(RENAMED) && isOneOf(RESULT_COLUMNS, plain) ? plain : key));
      }
      return { column: Column.Field, field: fieldKeys.indexOf(key), name };
    };
    const cells = this.columns.map((column): PlanCell => {
      const name = column.heading.bytes;
      return 'key' in column ? fieldCell(column.key, name) : { column: RESULT_COLUMNS.indexOf(column.result), name };
    });
    if (!this.#passesAllMembers(layout)) return { cells, keys };

    // Members that the table lacks go after its fields, renamed where a result has their name.
    const clashing = this.columns.flatMap((column) => ('result' in column ? [RENAMED + column.result] : []));
    const written = this.columns.flatMap((column) => ('key' in column ? [column.key] : []));
    const others = [...new Set([...fieldKeys, ...clashing])].filter((key) => !written.includes(key));
    cells.splice(written.length, 0, ...others.map((key) => fieldCell(key, Buffer.from(key))), {
      column: Column.OtherFields,
    });
    return { cells, keys };
  }

  #options(layout: Layout): number {
    const { recipe, hasReport } = this.#context;
    const isTable = recipe.to === 'csv' || recipe.to === 'tsv' || recipe.to === 'parquet';
    const options: [Option, boolean][] = [
      [Option.StopAtFault, recipe.onError === 'fail'],
      [Option.KeepFaults, recipe.onError === 'keep'],
      [Option.GuardFormulas, recipe.escapeFormulas],
      [Option.Report, hasReport],
      [Option.RefuseNewKeys, isTable && !recipe.columns],
      [Option.OmitAbsent, this.#passesAllMembers(layout)],
      [Option.FixedSize, recipe.to === 'npy' && this.rules === 'chesscover'],
    ];
    return options.reduce((bits, [option, isOn]) => (isOn ? bits | option : bits), 0);
  }

  /** Inputs that are alike in turn share one plan, which the core then need not load again. */
  workFor(dataset: Dataset): Work {
    const { layout } = dataset;
    const { recipe } = this.#context;
    const file = this.uses('file') ? dataset.name : '';
    const { reader, rules, delimiter, boardField, boardPath, fields } = layout;
    const description = JSON.stringify([
      file,
      reader,
      rules,
      delimiter,
      boardField,
      boardPath,
      fields.map(({ name }) => name),
      dataset.fieldTypes,
    ]);
    if (this.#last?.layout === description) return this.#last.work;
    if (layout.hasRecords && dataset !== this.#lead) this.#checkAgreement(dataset);
    const isToParquet = recipe.to === 'parquet';
    const allCells = this.#cellsFor(layout);
    const fed = layout.format === 'parquet' ? feedFromParquet(allCells.cells, boardField, isToParquet) : undefined;
    const plan = encodePlan({
      ...readingPlan(layout),
      ...(fed ?? allCells),
      rules: RULE_SETS.indexOf(this.rules),
      output: OUTPUTS[recipe.to],
      options: this.#options(layout),
      outputDelimiter: (recipe.to === 'tsv' ? '\t' : ',').charCodeAt(0),
      size: this.size,
      heatSize: this.heatSize,
      safeShift: this.safeShift,
      file,
      planes: recipe.planes.map((plane) => PLANES.indexOf(plane)),
      tests: recipe.tests.map(planTest),
    });
    const keepsAllRows = recipe.onError !== 'skip' && !recipe.tests.length;
    const group = isToParquet ? { columns: this.groupColumns(dataset), keepsAllRows } : undefined;
    const work = { plan, stopsAtFault: recipe.onError === 'fail', fields: fed?.fields, group };
    if (layout.hasRecords) this.#last = { layout: description, work };
    return work;
  }

  groupColumns(dataset = this.#lead): GroupPlan['columns'] {
    return groupColumns(this.columns, this.rules, dataset, this.#context.hasOneInput);
  }

  planFor(dataset: Dataset): Uint8Array {
    return this.workFor(dataset).plan;
  }

  /** The header row, for the formats that have one. */
  header(): Uint8Array {
    const { core } = this.#context;
    core.setPlan(this.planFor(this.#lead));
    return Buffer.from(core.header());
  }
}
