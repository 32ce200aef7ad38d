// What the core is to do with a chunk, and the encoding of that which assembly/core/plan.ts reads.

import { CellType, type Input, LAST_PLY, Moves, Needs, Option, Output, Side, Want } from '../../assembly/abi.js';
import { type BoardSize, RULE_SETS, type RuleSet } from '../rules/index.js';
import { COLUMNS, columnNamed, type ResultColumn } from '../schema/columns.js';
import { isIn } from '../schema/names.js';
import { NUMBER_TYPES, type NumberType } from '../schema/number-types.js';
import { type AddedPlane, countLayers, type Plane, planeNamed } from '../schema/planes.js';
import { ROW_OFFSETS } from './binary.js';
import { type AddedSource, type Program, type Step, stepsBehind, strideOf, wantsOfStep } from './program.js';
import { fromUtf8, toUtf8 } from './utf8.js';

/** A result, the input's field of that number, an added column, or the members of a JSON record that the plan has no key for. */
type CellSource = ResultColumn | number | AddedSource | 'other fields';

export interface PlanCell {
  source: CellSource;
  name?: Uint8Array;
  /** Only for a field. */
  numberType?: NumberType;
}

/** Both ends included. `LAST_PLY` stands for each record's last. */
export interface PlyRange {
  first: number;
  last: number;
}

export interface Sample {
  /** Above 0, and at most 1. */
  share: number;
  seed: number;
}

export interface CorePlan {
  rules: RuleSet;
  input: Input;
  output: Output;
  /** Bits of `Option`. */
  options?: number;
  inputDelimiter?: number;
  outputDelimiter?: number;
  /** The input's fields: a table's names, or a JSON record's keys. */
  keys?: Uint8Array[];
  /** How many of them are that; by default, all. The rest are dotted paths into those, or EPD opcodes. */
  columnCount?: number;
  /** How many of them, at the end, have the name under which a result is written. Meeting one gives a warning. */
  shadowedCount?: number;
  boardField?: number;
  side?: Side;
  sideField?: number;
  wrapperDepth?: number;
  boardPath?: string[];
  moves?: Moves;
  movesField?: number;
  plies?: PlyRange;
  size?: BoardSize;
  heatSize?: BoardSize;
  /** `safe` is shifted down by this much to choose its bin in the report. */
  safeShift?: number;
  file?: string;
  planes?: (Plane | (AddedPlane & AddedSource))[];
  cells?: PlanCell[];
  program?: Program;
  sample?: Sample;
  /** Whether a `Sift` is to be given true keys. */
  wantsKeys?: boolean;
  /** Set when no row will be written, so that only what chooses them is computed. */
  onlyChooses?: boolean;
}

const NO_BYTES = new Uint8Array();

const padded = (length: number): number => (length + 3) & ~3;

function placeOf(field: string | undefined): number {
  const place = field === undefined ? 0 : ROW_OFFSETS[field];
  if (place === undefined) throw new Error(`the core's rows have no field ${field}`);
  return place;
}

function describeCell({
  source,
  numberType,
}: PlanCell): [type: CellType, place: number, needs: Needs, firstWord: number] {
  if (typeof source === 'number')
    return [numberType ? NUMBER_TYPES[numberType] : CellType.Field, source, Needs.Nothing, 0];
  if (source === 'other fields') return [CellType.OtherFields, 0, Needs.Nothing, 0];
  if (typeof source === 'object') return [source.type, 0, source.needs, 0];
  const { type, field, needs, list } = columnNamed(source);
  return [type, placeOf(field), needs, list?.first ?? 0];
}

function addedIn({ planes = [], cells = [] }: CorePlan): AddedSource[] {
  return [...planes, ...cells.map(({ source }) => source)].filter((source) => typeof source === 'object');
}

function stepsOf({ steps, recordTest, refusal, rowTest }: Program, added: AddedSource[]): Map<number, Step> {
  return stepsBehind(steps, [recordTest, refusal, rowTest, ...added.map(({ step }) => step)]);
}

/** The results that are read by a program's tests, and by those of its added columns that are written. */
export function resultsBehind(program: Program | undefined, added: AddedSource[]): ResultColumn[] {
  return program ? [...stepsOf(program, added).values()].flatMap(({ column }) => column ?? []) : [];
}

/** What the core must compute, as bits of `Want`. */
function wantsOf(plan: CorePlan): number {
  const { rules, output, options = 0, planes = [], cells = [] } = plan;
  let wants = 0;
  for (const step of plan.program ? stepsOf(plan.program, plan.onlyChooses ? [] : addedIn(plan)).values() : [])
    wants |= wantsOfStep(step, rules);
  if (plan.wantsKeys) wants |= Want.Key;
  // A ChessCover board's text is the same for all plans only once it has been tidied.
  if (options & Option.SampleByBoard && rules === 'chesscover') wants |= Want.BoardText;
  if (plan.onlyChooses) return wants;
  if (options & Option.Report) wants |= Want.Safe | Want.Maps | Want.Status | Want.Flaw;
  if (output === Output.Judge) wants |= rules === 'chesscover' ? Want.Safe : Want.Status;
  for (const plane of planes) wants |= planeNamed(plane).wants;
  for (const { source } of cells) if (isIn(COLUMNS, source)) wants |= COLUMNS[source].wants;
  return wants;
}

/** The most paths that can lie one inside another. */
function overlapOf(paths: Uint8Array[]): number {
  const depths = paths.map((path) => fromUtf8(path).split('.').length - 1).filter(Boolean);
  return Math.min(
    depths.length,
    depths.reduce((most, depth) => Math.max(most, depth), 0),
  );
}

type Item = number | Uint8Array;

/** Leaves out the steps that nothing uses. Returns what gives a step its number in the core, where 0 is none. */
function addProgram(items: Item[], plan: CorePlan): (step: number | undefined) => number {
  const { program = { steps: [] } } = plan;
  const added = addedIn(plan);
  const steps = stepsOf(program, added);
  const numbers = new Map<number | undefined, number>([...steps.keys()].map((place, index) => [place, index + 1]));
  const numberOf = (step: number | undefined): number => numbers.get(step) ?? 0;
  items.push(
    steps.size,
    added.length,
    [...steps.values()].reduce((sum, { op }) => sum + strideOf(op), 0),
  );
  for (const [place, { op, needs, orders = 0, operands = [], column, field = -1, constant = NO_BYTES }] of steps) {
    items.push(op, needs, orders, strideOf(op), numberOf(operands[0] ?? place), numberOf(operands[1] ?? place));
    items.push(...describeCell({ source: column ?? program.fields?.[field] ?? 0 }), constant);
  }
  items.push(...[program.recordTest, program.refusal, program.rowTest].map(numberOf));
  return numberOf;
}

export function encodePlan(plan: CorePlan): Uint8Array {
  const { keys = [], boardPath = [], planes = [], cells = [], plies, size, heatSize } = plan;
  const { columnCount = keys.length } = plan;
  const items: Item[] = [RULE_SETS[plan.rules].id, plan.input, plan.output, plan.options ?? 0];
  const addList = (list: readonly Item[]): void => {
    items.push(list.length);
    for (const item of list) items.push(item);
  };

  items.push(plan.inputDelimiter ?? 0, plan.outputDelimiter ?? 0, keys.length, columnCount);
  items.push(plan.shadowedCount ?? 0, plan.boardField ?? 0);
  items.push(
    plan.side ?? Side.Unknown,
    plan.sideField ?? 0,
    plan.wrapperDepth ?? 0,
    overlapOf(keys.slice(columnCount)),
  );
  items.push(plan.moves ?? Moves.None, plan.movesField ?? 0, plies?.first ?? LAST_PLY, plies?.last ?? LAST_PLY);
  items.push(size?.width ?? 0, size?.height ?? 0, heatSize?.width ?? 0, heatSize?.height ?? 0, plan.safeShift ?? 0);
  items.push(plan.sample?.seed ?? 0, Math.ceil((plan.sample?.share ?? 1) * 2 ** 32) - 1);
  items.push(wantsOf(plan), countLayers(planes, plan.rules), toUtf8(plan.file ?? ''));
  addList(keys);
  addList(boardPath.map(toUtf8));
  const numberOf = addProgram(items, plan);
  const stepOf = (source: CellSource | Plane): number => (typeof source === 'object' ? numberOf(source.step) : 0);
  addList(planes.map((plane) => planeNamed(plane).id));
  for (const plane of planes) {
    const { field, needs } = planeNamed(plane);
    items.push(
      CellType.Mask,
      placeOf(field),
      typeof plane === 'object' ? plane.needs : needs,
      0,
      NO_BYTES,
      stepOf(plane),
    );
  }
  items.push(cells.length);
  for (const cell of cells) items.push(...describeCell(cell), cell.name ?? NO_BYTES, stepOf(cell.source));

  let length = 0;
  for (const item of items) length += typeof item === 'number' ? 4 : 4 + padded(item.length);
  const bytes = new Uint8Array(length);
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (const item of items) {
    view.setUint32(at, typeof item === 'number' ? item : item.length, true);
    at += 4;
    if (typeof item === 'number') continue;
    bytes.set(item, at);
    at += padded(item.length);
  }
  return bytes;
}
