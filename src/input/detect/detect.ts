// Works out an input's format and rules from its leading sample.

import { Input } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { isCoverRow } from '../../rules/chesscover/index.js';
import { GRID_RULES, isGame, type RuleSet } from '../../rules/index.js';
import { INPUT_FORMATS, isPlainFormat, type PlainFormat } from '../../schema/formats.js';
import { type Hints, type Layout, layoutOf } from '../layout.js';
import { boardTextOf, describeFenLines, FEW_LINES, hasKeywords, MANY_LINES, recordLines } from './fen-lines.js';
import { BOARD_NAME } from './header.js';
import { detectJson, splitRecords } from './json.js';
import { parseSampleText } from './json-text.js';
import { withMoves } from './moves.js';
import { isPgn, pgnLayout } from './pgn.js';
import { isBinary, refuseKnownSignature } from './refusals.js';
import { splitRows, wholeRows } from './rows.js';
import type { Sample } from './sample.js';
import { DELIMITERS, hasLinesInCells } from './separator.js';
import { boardShape, likelyRules, mostCommon } from './shapes.js';
import { findSide } from './side.js';
import { detectTable } from './table.js';

const ENOUGH_RECORDS = 64;

const JSON_OBJECT = /^\{\s*(?:"[^"]*"\s*:|\}|$)/;
const JSON_ARRAY = /^\[\s*(?:[{["\]]|null|$)/;
const UVA_TOKENS = /^(?:[GRHC]|-?\d+)(?:[ \t]+(?:[GRHC]|-?\d+))*$/i;
const COLUMN_NAME = /^[\p{L}_][\p{L}\p{N}_ .-]{0,63}$/u;
const TABLE_ROW = /^[^[{].*[,;|\t]/;

const meansTable = ({ field, delimiter, header, names }: Hints): boolean =>
  field !== undefined || Boolean(delimiter || header || names);

function formatOfRules(rules: RuleSet | null | undefined): PlainFormat | null {
  if (!rules) return null;
  return isGame(rules) ? 'fen' : 'grid';
}

function formatOfLine(line: string): PlainFormat | 'json' | null {
  if (isCoverRow(line)) return 'grid';
  const format = formatOfRules(boardShape(boardTextOf(line))?.rules);
  if (format) return format;
  if (JSON_OBJECT.test(line)) return 'json';
  return UVA_TOKENS.test(line.slice(0, 200).trimEnd()) ? 'uva' : null;
}

function plainLayout(sample: Sample, format: PlainFormat, lines: string[], hints: Hints): Layout {
  const allowed: readonly RuleSet[] = INPUT_FORMATS[format].plain.rules;
  if (hints.rules && !allowed.includes(hints.rules)) {
    throw new UsageError(
      `${sample.name}: it is ${format} input, whose rules are ${allowed.join(' or ')}; drop or change --rules`,
    );
  }
  return layoutOf(format, INPUT_FORMATS[format].plain.reader, {
    rules: hints.rules ?? (allowed[0] as RuleSet),
    hasRecords: lines.length > 0 || !sample.isWhole,
    hasBoard: lines.some((line) => formatOfLine(line) === format),
    dataStart: sample.start,
    ...(format === 'fen' && describeFenLines(sample, lines, hints)),
  });
}

/** Boards at the starts of lines are a table's first column when a header stands above them. */
function tableAbove(sample: Sample, firstLine: string, hints: Hints): Layout | null {
  if (formatOfLine(firstLine) || likelyRules(boardTextOf(firstLine))) return null;
  const table = detectTable(sample, hints);
  if (!table || table.dataStart === sample.start) return null;
  const names = table.fields.map(({ name }) => name);
  if (names.length === 1) return COLUMN_NAME.test(names[0] as string) ? table : null;
  const separator = String.fromCharCode(table.delimiter);
  return sample.text.includes(separator, table.dataStart) || names.some((name) => BOARD_NAME.test(name)) ? table : null;
}

/** The format of a line that is a board, whole or damaged. A table's row with a few U's in it is neither. */
function formatOfDamagedLine(line: string): PlainFormat | null {
  const format = formatOfRules(likelyRules(boardTextOf(line)));
  return format === 'grid' && TABLE_ROW.test(line) ? null : format;
}

function detectFromContent(sample: Sample, hints: Hints): Layout | null {
  let lines = recordLines(sample, FEW_LINES);
  if (lines.some((line) => formatOfLine(line) !== formatOfLine(lines[0] as string)))
    lines = recordLines(sample, MANY_LINES);
  const [first] = lines;
  if (first === undefined) {
    // Rows whose first cells are like #1 are not comments.
    const table = sample.lines(1).length ? detectTable(sample, { ...hints, field: undefined }) : null;
    if (table?.hasBoard) return detectTable(sample, hints);
    const isEmpty = sample.isWhole && !isBinary({ text: sample.lines(FEW_LINES).join('') });
    return isEmpty ? layoutOf('fen', Input.Fen, { rules: hints.rules ?? null, hasRecords: false }) : null;
  }

  const formats = lines.map(formatOfLine);
  const format = mostCommon(formats);
  const isMajority = formats.filter((found) => found === format).length * 2 >= lines.length;
  const isDamagedRowList = likelyRules(first) === GRID_RULES && !/^\[\s*[[{]|\//.test(first);
  const isArray = JSON_ARRAY.test(first)
    ? !isDamagedRowList
    : /^\[.*"/.test(first) && parseSampleText(first) !== undefined;
  if (JSON_OBJECT.test(first) || isArray) return detectJson(sample, hints);
  const isJson = format === 'json' && isMajority;
  // The lines inside quoted cells say nothing of the format.
  if ((!isJson || !first.includes('{')) && hasLinesInCells(sample, hints)) return detectTable(sample, hints);
  if (isJson) return detectJson(sample, hints);
  if (meansTable(hints) || hints.hasNoBoard) return detectTable(sample, hints);

  // A column of numbers is not UVa input.
  const isUva =
    format === 'uva' && (/(?:^|\s)[GRHC](?:\s|$)/i.test(lines.join(' ')) || /^\d+\s+\d+\s+\d+$/.test(first));
  const plain = format === 'fen' || format === 'grid' || isUva ? (format as PlainFormat) : null;
  if (plain && isMajority) return tableAbove(sample, first, hints) ?? plainLayout(sample, plain, lines, hints);
  const table = detectTable(sample, hints);
  if (!(table?.hasBoard && table.fields.length > 1) && hasKeywords(sample))
    return plainLayout(sample, 'fen', lines, hints);
  const isOneBareColumn = table?.fields.length === 1 && table.dataStart === sample.start && !first.startsWith('"');
  if (table && (!isOneBareColumn || table.moves)) return table;
  if (isBinary(sample) && !table) return null;
  const damaged = lines.map(formatOfDamagedLine).filter(Boolean);
  const fallback =
    (damaged.length * 2 >= lines.length ? mostCommon(damaged) : null) ?? (plain === 'grid' && !table ? null : plain);
  return fallback && plainLayout(sample, fallback, lines, hints);
}

const isUvaPiece = (line: string): boolean => /^[GRHC] /i.test(line);

/**
 * If an input's first lines are all bare boards of one kind, returns the layout that `detect` would find from a far
 * longer sample. This keeps a folder of small files quick.
 */
export function detectFromHead(sample: Sample, hints: Hints): Layout | null {
  const { from, side, askedFields, play, plies, hasNoBoard, letters, firstRank } = hints;
  const isOfGames = [play, plies, hasNoBoard, letters, firstRank].some((hint) => hint !== undefined);
  if (from || meansTable(hints) || side || askedFields || isOfGames) return null;
  if (/^\[\w+ "/.test(sample.text)) return null;
  const lines = sample.lines(FEW_LINES);
  const [first, ...rest] = lines.map((line) => {
    if (isCoverRow(line)) return GRID_RULES;
    // The line could be a table's row, or have moves whose notation must be found.
    if (/[;\t"]| moves /.test(line) && boardShape(line)?.rest) return null;
    return boardShape(line)?.rules ?? (line.length < 200 && UVA_TOKENS.test(line) ? 'uva' : null);
  });
  if (!first || lines.length < FEW_LINES || rest.some((kind) => kind !== first)) return null;
  const rules = first === 'uva' ? INPUT_FORMATS.uva.plain.rules[0] : first;
  if ((first === 'uva' && !lines.some(isUvaPiece)) || (hints.rules ?? rules) !== rules) return null;
  const format = first === 'uva' ? 'uva' : (formatOfRules(rules) as PlainFormat);
  return layoutOf(format, INPUT_FORMATS[format].plain.reader, { rules, hasBoard: true, dataStart: sample.start });
}

/** Whether the sample shows so few records, however many lines they take, that boards may yet come after it. */
export function showsFewRecords(sample: Sample): boolean {
  const lines = recordLines(sample, ENOUGH_RECORDS);
  if (lines[0]?.startsWith('[')) return splitRecords(sample).texts.length < ENOUGH_RECORDS;
  if (lines.length < ENOUGH_RECORDS) return true;
  return DELIMITERS.some(
    (delimiter) => wholeRows(splitRows(sample, delimiter, ENOUGH_RECORDS)).length < ENOUGH_RECORDS,
  );
}

function detectFormat(sample: Sample, hints: Hints): Layout | null {
  const { from } = hints;
  if (from === 'pgn' || (!from && !meansTable(hints) && isPgn(sample))) return pgnLayout(sample, hints);
  if (isPlainFormat(from)) {
    return plainLayout(
      sample,
      from,
      from === 'fen' ? recordLines(sample, MANY_LINES) : sample.lines(MANY_LINES),
      hints,
    );
  }
  if (from === undefined || !sample.lines(1).length) return detectFromContent(sample, hints);
  return from === 'json' ? detectJson(sample, hints) : detectTable(sample, hints);
}

/** Returns null when the sample holds no boards; a longer sample might. */
export function detect(sample: Sample, hints: Hints): Layout | null {
  refuseKnownSignature(sample);
  const found =
    detectFormat(sample, hints) ?? (hints.play ? null : detectFormat(sample, { ...hints, seeksMoves: true }));
  if (found?.encoding) return found;
  const layout = found && withMoves(sample.name, found, hints);
  if (!layout?.hasRecords) return layout;
  // Opcodes are read after the FEN, so none can tell its side.
  return { ...layout, side: layout.side ?? findSide(sample.name, layout.format === 'fen' ? [] : layout.fields, hints) };
}
