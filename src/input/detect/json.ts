// Finds where the records of JSON are: on its lines, in one array, or in an array inside an object.

import { Input } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import { isCoverRow } from '../../rules/chesscover/index.js';
import { type Hints, type Layout, layoutOf } from '../layout.js';
import { describeRecords } from './json-fields.js';
import { refuseArrays, refuseObject } from './json-refusals.js';
import { parseSampleText, splitElements, walkMembers } from './json-text.js';
import { FIRST_SAMPLE_BYTES, type Sample } from './sample.js';

const MAX_ARRAYS = 64;

/** Whether the input is one array of records, and not lines that are arrays. */
function isOneArray(sample: Sample): boolean {
  const [first = '', second] = sample.lines(2);
  if (!first.startsWith('[')) return false;
  if (second !== undefined) return parseSampleText(first) === undefined;
  const rows = /^\[\s*"/.test(first) && parseSampleText(first);
  return !(Array.isArray(rows) && rows.every((row) => typeof row === 'string' && isCoverRow(row)));
}

/** The texts of the sample's records, and where the first starts. */
export function splitRecords(sample: Sample): { isArray: boolean; dataStart: number; texts: string[] } {
  const isArray = isOneArray(sample);
  const dataStart = isArray ? sample.text.indexOf('[') + 1 : sample.start;
  const texts = isArray ? splitElements(sample.text, dataStart) : sample.lines(Number.POSITIVE_INFINITY);
  return { isArray, dataStart, texts };
}

function jsonLayout(sample: Sample, reader: Input, dataStart: number, found: Partial<Layout>): Layout {
  const linesBefore = sample.linesBefore(dataStart);
  return layoutOf('json', reader, { mayHaveMoreFields: !sample.isWhole, dataStart, linesBefore, ...found });
}

function detectRecords(sample: Sample, hints: Hints): Layout | null {
  const { isArray, dataStart, texts } = splitRecords(sample);
  const isEmpty = isArray && sample.isWhole && /^[\s\0]*\][\s\0]*$/.test(sample.text.slice(dataStart));
  const found = isEmpty ? { rules: hints.rules ?? null, hasRecords: false } : describeRecords(sample, texts, hints);
  return found && jsonLayout(sample, isArray ? Input.JsonArray : Input.JsonLines, dataStart, found);
}

function orUsageError(find: () => Layout | null): Layout | UsageError | null {
  try {
    return find();
  } catch (error) {
    if (error instanceof UsageError) return error;
    throw error;
  }
}

/** The array of records in the object that the input starts with. */
function detectWrapped(sample: Sample, hints: Hints): Layout | UsageError | null {
  const { text } = sample;
  const found = new Map<string[], Layout>();
  const errors: UsageError[] = [];
  let arrays = 0;
  for (const { path, at } of walkMembers(text, text.indexOf('{'))) {
    if (text[at] !== '[') continue;
    const layout = orUsageError(() => {
      const records = describeRecords(sample, splitElements(text, at + 1, at + FIRST_SAMPLE_BYTES), hints);
      return records && jsonLayout(sample, Input.JsonArray, at + 1, { ...records, wrapperDepth: path.length });
    });
    if (layout instanceof UsageError) errors.push(layout);
    else if (layout?.hasBoard) found.set(path, layout);
    if (++arrays === MAX_ARRAYS) break;
  }
  if (found.size > 1) throw refuseArrays(sample, [...found.keys()]);
  return [...found.values()][0] ?? errors.find(({ code }) => code === 'ambiguous-input') ?? errors.at(-1) ?? null;
}

/** Returns null when no field holds boards. */
export function detectJson(sample: Sample, hints: Hints): Layout | null {
  const [first = '', second] = sample.lines(2);
  const isOneLine = second === undefined;
  if (!first.startsWith('{') || (!isOneLine && parseSampleText(first) !== undefined))
    return detectRecords(sample, hints);
  const asLines = orUsageError(() => detectRecords(sample, hints));
  const hasBoard = !(asLines instanceof UsageError) && asLines?.hasBoard;
  // A line is one record if it has a board of its own, which only its end can show.
  const mayBeRecord =
    isOneLine && (hasBoard || (!asLines && !sample.isWhole && sample.text.length <= MAX_RECORD_BYTES));
  const layout = (mayBeRecord ? null : detectWrapped(sample, hints)) ?? asLines;
  if (!(layout instanceof UsageError)) return layout;
  throw (hints.field === undefined && refuseObject(sample)) || layout;
}
