// Names the forms of JSON that are not read, each with the jq program that makes records of it.

import { MAX_JSON_DEPTH } from '../../../assembly/abi.js';
import type { InputError } from '../../errors.js';
import { listNames, quoteForShell } from '../../text.js';
import { pipeThrough, refusal } from './advice.js';
import { firstValueIn, parseSampleText, walkMembers } from './json-text.js';
import { type Sample, textOf } from './sample.js';
import { boardShape } from './shapes.js';

const MAX_BOARDS = 64;
const MAX_PROGRAM_LENGTH = 300;
/** This is more than the longest FEN takes. */
const BOARD_BYTES = 160;

function refuseWithJq(sample: Sample, form: string, program: string, flags?: string): InputError {
  return refusal(sample, `${form}; ${pipeThrough(sample, `jq -c ${quoteForShell(program)}`, flags)}`);
}

function jqPath(path: string[]): string {
  const step = (key: string): string => (/^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `."${textOf(key)}"`);
  return path
    .map(step)
    .join('')
    .replace(/\p{Cc}/gu, '?');
}

export function refuseArrays(sample: Sample, paths: string[][]): InputError {
  const names = listNames(paths.map((path) => textOf(path.join('.'))));
  const program = paths.map((path) => `${jqPath(path)}[]`).join(', ');
  const short = program.length > MAX_PROGRAM_LENGTH ? '.. | arrays | .[]' : program;
  return refuseWithJq(sample, `JSON with several arrays of records (${names})`, short);
}

/** The error for an input that is one object whose members are its records or its columns, or else null. */
export function refuseObject(sample: Sample): InputError | null {
  const { text } = sample;
  const [first = '', second] = sample.lines(2);
  if (!first.startsWith('{') || (second !== undefined && parseSampleText(first) !== undefined)) return null;
  const boards: string[][] = [];
  for (const { path, at } of walkMembers(text, text.indexOf('{'))) {
    if (path.length === 1 && boardShape((path[0] as string).replaceAll('\\/', '/')))
      return refuseWithJq(sample, 'JSON whose keys are boards', 'to_entries[] | {fen: .key, value}', ' --field fen');
    const [, value = ''] = /^"([^"]*)"/.exec(text.slice(at, at + BOARD_BYTES)) ?? [];
    if (boardShape(value.replaceAll('\\/', '/')) && boards.push(path) === MAX_BOARDS) break;
  }
  const keysAt = (depth: number): string[] => [...new Set(boards.map((path) => path[depth] ?? ''))];
  const [outer, inner] = [keysAt(0), keysAt(1)];
  const areRows = (keys: string[]): boolean =>
    keys.length > 2 || (keys.length > 1 && keys.every((key) => /^\d+$/.test(key)));
  if (boards.every((path) => path.length === 2) && areRows(inner) && inner.length >= outer.length) {
    const program = '. as $table | first(.[]) | keys_unsorted[] as $row | $table | map_values(.[$row])';
    return refuseWithJq(sample, 'a table stored by columns, as pandas writes without orient="records"', program);
  }
  if (!areRows(outer)) return null;
  if (boards.every((path) => path.length > 1))
    return refuseWithJq(sample, 'a JSON object of records', 'to_entries[] | {key} + (.value | objects)');
  return second === undefined && boards.length < MAX_BOARDS
    ? null
    : refuseWithJq(sample, 'a JSON object of boards', 'to_entries[]');
}

function holdsBoard(value: unknown, throughArrays: boolean, depth = 0): boolean {
  if (typeof value === 'string') return boardShape(value) !== null;
  if (typeof value !== 'object' || !value || depth > MAX_JSON_DEPTH || (Array.isArray(value) && !throughArrays))
    return false;
  return Object.values(value).some((member) => holdsBoard(member, throughArrays, depth + 1));
}

/** The error for JSON that holds boards in a form that we can name, or else null. */
export function refuseJsonForm(sample: Sample): InputError | null {
  const asObject = refuseObject(sample);
  if (asObject) return asObject;
  const text = firstValueIn(sample.text.slice(sample.start));
  const value = parseSampleText(text);
  if (value === undefined) return null;
  if (/[\r\n]/.test(text) && holdsBoard(value, false)) return refuseWithJq(sample, 'JSON objects that span lines', '.');
  const isOfRecords = Array.isArray(value) && value.some((element) => holdsBoard(element, false));
  if (isOfRecords) return refuseWithJq(sample, 'several JSON arrays', '.[]');
  const program = '.. | strings | select(test("^([1-9A-Za-z]+/){7}"))';
  return holdsBoard(value, true)
    ? refuseWithJq(sample, 'JSON with boards in arrays inside its records', program)
    : null;
}
