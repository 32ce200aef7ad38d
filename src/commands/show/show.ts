// The `show` command: finds one board and draws it, or puts the records that it finds on a page.

import { basename, resolve } from 'node:path';
import { styleText } from 'node:util';
import { LAST_PLY } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { describeInput } from '../../input/names.js';
import { writeFileAtomically } from '../../io/staged-file.js';
import { fileIdOf, isDevice } from '../../io/stat.js';
import type { INPUT, OptionNameWith, RunOptions } from '../../options/table.js';
import { wholeNumber } from '../../options/types.js';
import { renderSvg } from '../../render/svg-card.js';
import { renderTerminal } from '../../render/terminal.js';
import { Warnings } from '../../run/warnings.js';
import { formatCount } from '../../text.js';
import { describeBoard } from './describe.js';
import { resolveOperands } from './operands.js';
import { packGame } from './packed-game.js';
import type { BoardRecord } from './record.js';
import type { InputSource } from './scanner.js';
import { findRecords } from './search.js';

export interface ShowOptions extends Pick<RunOptions, OptionNameWith<typeof INPUT> | 'where' | 'limit' | 'onWarning'> {
  index?: number;
  ply?: number;
  svg?: string;
  html?: string;
}

const DEFAULT_LIMIT = 100;
const STANDARD_OUTPUT = ['-', '/dev/stdout'];

function checkPaths({ svg, html }: ShowOptions, source: InputSource): void {
  for (const [flag, path] of Object.entries({ svg, html })) {
    if (path === '') throw new UsageError(`--${flag} takes the name of a file`);
    const identity = path && !STANDARD_OUTPUT.includes(path) && !isDevice(path) && fileIdOf(path);
    if (identity && identity === source.file.identity)
      throw new UsageError(`${path}: it is both the input and the output; write to another file`);
  }
  const targetOf = (path: string): string => (STANDARD_OUTPUT.includes(path) ? '-' : (fileIdOf(path) ?? resolve(path)));
  if (svg && html && targetOf(svg) === targetOf(html))
    throw new UsageError('--svg and --html name the same place; give each a file of its own');
}

function originOf(source: InputSource, index: number, shorten = (path: string): string => path): string | null {
  const { path, memorySource } = source.file;
  if (memorySource) return null;
  return `${shorten(describeInput(path))}, record ${index}`;
}

/** `styleText` checks the terminal, NO_COLOR and FORCE_COLOR, but in Node 20 only when it is given a single style. */
const wantsColour = (): boolean => styleText('red', '?') !== '?';

/** Writes the files that are asked for, and resolves to the text for standard output. */
export async function show(operands: string[], options: ShowOptions, signal: AbortSignal): Promise<string> {
  const { index, ply, where = [], limit, svg, html, onWarning, ...inputOptions } = options;
  const selection = {
    index: wholeNumber('--index', index, 1),
    ply: wholeNumber('--ply', ply, 0, LAST_PLY),
    where: [where].flat(),
  };
  const maxRecords = wholeNumber('--limit', limit, 1) ?? DEFAULT_LIMIT;
  if (limit && !selection.where.length) throw new UsageError('--limit needs --where');
  const warnings = new Warnings(onWarning);
  const source = await resolveOperands(operands, inputOptions, warnings);
  checkPaths(options, source);

  const ofPage = html ? { limit: maxRecords } : {};
  const { records, hasMore } = await findRecords(source, { ...selection, ...ofPage }, warnings, signal);
  const [first] = records;
  const position = first.positions.find(({ ply }) => ply === first.matches[0]) as BoardRecord;
  const pictures: [path: string, text: string][] = [];
  if (html) {
    const { renderPage } = await import('./html.js');
    // A page is meant to be shared, so it leaves out the folders of the input's path.
    const originAt = (index: number): string | null => originOf(source, index, basename);
    const games = records.map((record) => packGame(record, originAt(record.index)));
    const search = selection.where.length ? { tests: selection.where, hasMore } : null;
    pictures.push([html, renderPage({ games, search }, describeBoard(position, originAt(first.index)))]);
    if (hasMore)
      warnings.warn(
        `more records match than the ${formatCount(maxRecords)} on the page; --limit N makes room for more`,
      );
  }
  const scene = describeBoard(position, originOf(source, first.index));
  if (svg) pictures.push([svg, renderSvg(scene)]);

  let printed: string | undefined;
  for (const [path, text] of pictures) {
    if (STANDARD_OUTPUT.includes(path)) printed = text;
    else await writeFileAtomically(path, text, signal);
  }
  return printed ?? renderTerminal(scene, wantsColour());
}
