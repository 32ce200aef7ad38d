// What the core is to do with a chunk, and its encoding as the memory image of assembly/core/plan.ts.

import {
  CellType,
  Input,
  LAST_PLY,
  MaskLayout,
  type Moves,
  type Needs,
  Op,
  Option,
  Output,
  Plane as PlaneId,
  type Side,
  Want,
} from '../../assembly/abi.js';
import { type BoardSize, RULE_SETS, type RuleSet } from '../rules/index.js';
import { COLUMNS, type ColumnSpec, columnNamed, type ResultColumn } from '../schema/columns.js';
import { isIn } from '../schema/names.js';
import { NUMBER_TYPES, type NumberType } from '../schema/number-types.js';
import { type AddedPlane, countLayers, type ListedPlane, planeNamed } from '../schema/planes.js';
import {
  type AddedSource,
  dependenciesOf,
  MASK_BYTES,
  OPS,
  type Program,
  type Step,
  strideOf,
  wantsOfStep,
  widestReach,
} from './program.js';
import { ImageWriter, offsetOf } from './structs.js';
import { fromUtf8, toUtf8 } from './utf8.js';

/** A result, an input field's number, an added column, or the members of a JSON record that the plan has no key for. */
type CellSource = ResultColumn | number | AddedSource | 'other fields';

export interface PlanCell {
  source: CellSource;
  name?: Uint8Array;
  /** Only for a field. */
  numberType?: NumberType;
}

export type PlanPlane = ListedPlane<AddedPlane & AddedSource>;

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

/** How an input spells its moves, where that is not the rule set's own way. */
export interface Notation {
  /** The letters for king, queen, rook, bishop and knight. */
  letters?: string[];
  /** The number of the bottom rank. */
  firstRank?: number;
}

export interface CorePlan extends Notation {
  rules: RuleSet;
  input: Input;
  output: Output;
  /** Bits of `Option`. */
  options?: number;
  inputDelimiter?: number;
  outputDelimiter?: number;
  /** The input's fields: a table's names, or a JSON record's keys. */
  keys?: Uint8Array[];
  /** How many of `keys` are columns; by default, all. The rest are dotted paths into those, or EPD opcodes. */
  columnCount?: number;
  /** How many of the last `keys` have the name of an output result. A record that has one gives a warning. */
  shadowedCount?: number;
  boardField?: number;
  side?: Side;
  sideField?: number;
  wrapperDepth?: number;
  boardPath?: string[];
  moves?: Moves;
  movesField?: number;
  /** The fields that may name a game's variant, and those that may hold its first position. */
  variantFields?: number[];
  startFields?: number[];
  plies?: PlyRange;
  size?: BoardSize;
  heatSize?: BoardSize;
  /** `safe` is shifted down by this much to choose its bin in the report. */
  safeShift?: number;
  file?: string;
  mark?: string;
  planes?: PlanPlane[];
  cells?: PlanCell[];
  program?: Program;
  sample?: Sample;
  /** Whether a `RowFilter` needs the rows' keys. */
  wantsKeys?: boolean;
  /** Set when no row will be written, so that only what selects rows is computed. */
  selectsOnly?: boolean;
}

/** The members that the core's `Plan` has under the same name. Their default is 0. */
// biome-ignore format: a list
const COPIED_FIELDS = [
  'input', 'output', 'options', 'inputDelimiter', 'outputDelimiter', 'shadowedCount', 'boardField', 'side', 'sideField',
  'wrapperDepth', 'moves', 'movesField', 'firstRank', 'safeShift',
] as const;

const NO_BYTES = new Uint8Array();

/** The fields of a `Cell` that say where its value is, and when it has one. */
type CellFields = { type: CellType; location?: number; needs?: Needs; firstWord?: number; plane?: PlaneId };

function offsetInRow({ field, piece }: Pick<ColumnSpec, 'field' | 'piece'>, rules: RuleSet): number {
  const element = piece ? RULE_SETS[rules].pieceKinds.indexOf(piece) : 0;
  return field ? offsetOf('DetailedRow', field) + element * MASK_BYTES : 0;
}

function describeCell({ source, numberType }: PlanCell, rules: RuleSet): CellFields {
  if (typeof source === 'number')
    return { type: numberType ? NUMBER_TYPES[numberType] : CellType.Field, location: source };
  if (source === 'other fields') return { type: CellType.OtherFields };
  if (typeof source === 'object') return { type: source.type, needs: source.needs };
  const column = columnNamed(source);
  return {
    type: column.type,
    location: offsetInRow(column, rules),
    needs: column.needs,
    firstWord: column.list?.first,
  };
}

function describePlane(planes: PlanPlane[], index: number, rules: RuleSet): CellFields {
  const plane = planes[index] as PlanPlane;
  if (typeof plane === 'object') {
    const { type, needs } = plane;
    return { type, needs, plane: type === CellType.Mask ? PlaneId.Mask : PlaneId.Number };
  }
  const row = planeNamed(plane);
  const location = plane === 'history' ? index + 1 - planes.indexOf(plane) : offsetInRow(row, rules);
  return { type: CellType.Mask, plane: row.id, location, needs: row.needs };
}

function addedIn({ planes = [], cells = [] }: CorePlan): AddedSource[] {
  return [...planes, ...cells.map(({ source }) => source)].filter((source) => typeof source === 'object');
}

function stepsOf({ steps, recordTest, refusal, rowTest }: Program, added: AddedSource[]): Map<number, Step> {
  return dependenciesOf(steps, [recordTest, refusal, rowTest, ...added.map(({ step }) => step)]);
}

/** The results that are read by a program's tests, and by those of its added columns that are written. */
export function resultsReadBy(program: Program | undefined, added: AddedSource[]): ResultColumn[] {
  return program ? [...stepsOf(program, added).values()].flatMap(({ column }) => column ?? []) : [];
}

/** The steps that the core will run. */
function runStepsOf(plan: CorePlan): Step[] {
  return plan.program ? [...stepsOf(plan.program, plan.selectsOnly ? [] : addedIn(plan)).values()] : [];
}

/** What the core must compute for each row that is written, as bits of `Want`. */
function writtenWantsOf({ rules, output, planes = [], cells = [], selectsOnly }: CorePlan): number {
  if (selectsOnly) return 0;
  let wants = 0;
  if (output === Output.Judge) wants |= RULE_SETS[rules].sides === 1 ? Want.Safe : Want.Status;
  for (const plane of planes) wants |= planeNamed(plane).wants;
  for (const { source } of cells) if (isIn(COLUMNS, source)) wants |= COLUMNS[source].wants;
  return wants;
}

/** All that the core may have to compute, as bits of `Want`. */
function wantsOf(plan: CorePlan): number {
  const { rules, output, options = 0 } = plan;
  const { size } = RULE_SETS[rules];
  let wants = writtenWantsOf(plan);
  for (const step of runStepsOf(plan)) wants |= wantsOfStep(step);
  if (plan.wantsKeys) wants |= Want.Key;
  // The text of a board of rows is the same for all plans only once it has been normalised.
  if (options & Option.SampleByBoard && !size) wants |= Want.BoardText;
  // Every row then has a ply, and is a copy that leaves its record as it was read.
  if (output === Output.Pgn) wants |= Want.Ply;
  if (options & Option.Report && !plan.selectsOnly) wants |= Want.Safe | Want.Maps | Want.Status | Want.Flaw;
  return wants;
}

/** The most paths that can lie one inside another. */
function maxPathOverlap(paths: Uint8Array[]): number {
  const depths = paths.map((path) => fromUtf8(path).split('.').length - 1).filter(Boolean);
  return Math.min(
    depths.length,
    depths.reduce((deepest, depth) => Math.max(deepest, depth), 0),
  );
}

/** Writes the steps that the plan uses. Returns the plan's pointers to them, and the offset of each by its index. */
function writeProgram(image: ImageWriter, plan: CorePlan): [Record<string, number | undefined>, Map<unknown, number>] {
  const { rules, program = { steps: [] } } = plan;
  const steps = stepsOf(program, addedIn(plan));
  const stepAt = image.allocate('Step', steps.size);
  const offsets = new Map<unknown, number>([...steps.keys()].map((index, rank) => [index, stepAt(rank)]));
  for (const [index, step] of steps) {
    const { op, needs, orders, distance, operands = [], column, field = -1, constant } = step;
    const [first, second, third] = [0, 1, 2].map((place) => offsets.get(operands[place] ?? index));
    const cell = image.allocate('Cell', 1)(0);
    image.set('Cell', cell, describeCell({ source: column ?? program.fields?.[field] ?? 0 }, rules), {});
    const span = constant && image.text(constant);
    const values = span && (op === Op.TextConstant ? image.pointers(span) : span[0]);
    const pointers = { first, second, third, cell, values };
    const isNumber = Number(OPS[op].result === 'number');
    image.set(
      'Step',
      offsets.get(index) as number,
      { op, needs, wants: wantsOfStep(step), orders, distance, isNumber, stride: strideOf(op) },
      pointers,
    );
  }
  const [recordTest, refusal, rowTest] = [program.recordTest, program.refusal, program.rowTest].map((test) =>
    offsets.get(test),
  );
  return [{ steps: stepAt(0), stepsEnd: stepAt(steps.size), recordTest, refusal, rowTest }, offsets];
}

/** Writes the cells of the planes and then of the columns, and returns the plan's pointers to them. */
function writeCells(image: ImageWriter, plan: CorePlan, steps: Map<unknown, number>): Record<string, number> {
  const { rules, planes = [], cells = [] } = plan;
  const all = [
    ...planes.map((source, index) => ({ source, name: NO_BYTES, fields: describePlane(planes, index, rules) })),
    ...cells.map((cell) => ({ ...cell, fields: describeCell(cell, rules) })),
  ];
  const cellAt = image.allocate('Cell', all.length);
  for (const [index, { source, name = NO_BYTES, fields }] of all.entries()) {
    const [nameStart, nameEnd] = image.text(name);
    const step = typeof source === 'object' ? steps.get(source.step) : undefined;
    image.set('Cell', cellAt(index), fields, { nameStart, nameEnd, step });
  }
  return { planeCells: cellAt(0), cells: cellAt(planes.length), cellsEnd: cellAt(all.length) };
}

/** The fields that the plan reads, with the board's first. Only these are in the records of `Input.Cells`. */
function cellFieldsOf(plan: CorePlan): number[] {
  const { input, boardField = 0, sideField, movesField, variantFields, startFields, cells = [], program } = plan;
  const written = cells.map(({ source }) => source);
  const sources = [boardField, sideField, movesField, variantFields, startFields, written, program?.fields].flat();
  return input === Input.Cells ? [...new Set(sources.filter((source) => typeof source === 'number'))] : [];
}

/** Reads the result of `cellFieldsOf` back from an encoded plan. */
export function cellFieldsIn(image: Uint8Array): number[] {
  const words = new Int32Array(image.buffer, image.byteOffset, image.length / 4);
  const [start = 0, count = 0] = ['cellFields', 'cellFieldCount'].map((field) => words[offsetOf('Plan', field) / 4]);
  return [...words.subarray(start / 4, start / 4 + count)];
}

const packed = (numbers: number[] = []): Uint8Array => new Uint8Array(Int32Array.from(numbers).buffer);

export function encodePlan(plan: CorePlan): Uint8Array {
  const { keys = [], columnCount = keys.length, boardPath = [], planes = [], plies, heatSize, sample } = plan;
  const { id, sides, size, hasNumberMasks } = RULE_SETS[plan.rules];
  const cellFields = cellFieldsOf(plan);
  const reach = widestReach(runStepsOf(plan));
  const history = plan.selectsOnly ? 0 : planes.filter((plane) => plane === 'history').length;
  const numbers = {
    ...Object.fromEntries(COPIED_FIELDS.map((field) => [field, plan[field]])),
    width: plan.size?.width,
    height: plan.size?.height,
    rules: id,
    sides,
    maskLayout: hasNumberMasks ? MaskLayout.Bits64 : size ? MaskLayout.Bits90 : MaskLayout.Indirect,
    fieldCount: keys.length,
    columnCount,
    pathLength: boardPath.length,
    pathOverlap: maxPathOverlap(keys.slice(columnCount)),
    firstPly: plies?.first ?? LAST_PLY,
    lastPly: plies?.last ?? LAST_PLY,
    pliesBefore: Math.max(reach.before, history),
    pliesAfter: reach.after,
    heatWidth: heatSize?.width,
    heatHeight: heatSize?.height,
    sampleSeed: sample?.seed,
    sampleBound: Math.ceil((sample?.share ?? 1) * 2 ** 32) - 1,
    wants: wantsOf(plan),
    writtenWants: writtenWantsOf(plan),
    cellFieldCount: cellFields.length,
    letterCount: plan.letters?.length,
    planeCount: planes.length,
    layerCount: countLayers(planes, plan.rules),
  };
  const image = new ImageWriter();
  image.allocate('Plan', 1);
  const [programPointers, steps] = writeProgram(image, plan);
  image.set('Plan', 0, numbers, {
    ...programPointers,
    ...writeCells(image, plan, steps),
    file: image.texts([toUtf8(plan.file ?? '')]),
    mark: image.texts([toUtf8(plan.mark ?? '')]),
    keys: image.texts(keys),
    path: image.texts(boardPath.map(toUtf8)),
    letters: image.texts((plan.letters ?? []).map(toUtf8)),
    cellFields: image.text(packed(cellFields))[0],
    variantFields: image.texts([packed(plan.variantFields)]),
    startFields: image.texts([packed(plan.startFields)]),
  });
  return image.finish();
}
