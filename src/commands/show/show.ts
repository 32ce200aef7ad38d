// The `show` command: finds one board, and draws it.

import { basename, resolve } from 'node:path';
import { styleText } from 'node:util';
import { LAST_PLY } from '../../../assembly/abi.js';
import { UsageError } from '../../errors.js';
import { STANDARD_INPUT } from '../../input/names.js';
import { writeFileAtomically } from '../../io/staged-file.js';
import { fileIdOf, isDevice } from '../../io/stat.js';
import type { RunOptions } from '../../options/table.js';
import { wholeNumber } from '../../options/types.js';
import { resolveSettings } from '../../plan/settings.js';
import { renderSvg } from '../../render/svg-card.js';
import { renderTerminal } from '../../render/terminal.js';
import { describeBoard } from './describe.js';
import { resolveOperands } from './operands.js';
import { type BoardRecord, type InputSource, readGame, readRecord } from './record.js';

type InputOption = 'rules' | 'from' | 'delimiter' | 'header' | 'field' | 'play' | 'names' | 'side' | 'encoding';

export interface ShowOptions extends Pick<RunOptions, InputOption> {
  index?: number;
  ply?: number;
  svg?: string;
  html?: string;
}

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
  const { path, memorySource: given } = source.file;
  if (given) return null;
  return `${path === STANDARD_INPUT ? 'standard input' : shorten(path)}, record ${index}`;
}

/** `styleText` checks the terminal, NO_COLOR and FORCE_COLOR, but in Node 20 only when it is given a single style. */
const wantsColour = (): boolean => styleText('red', '?') !== '?';

/** Writes the files that are asked for, and resolves to the text for standard output. */
export async function show(operands: string[], options: ShowOptions, signal: AbortSignal): Promise<string> {
  const { index: givenIndex, ply: givenPly, svg, html, ...inputOptions } = options;
  const index = wholeNumber('--index', givenIndex, 1) ?? 1;
  const ply = wholeNumber('--ply', givenPly, 0, LAST_PLY);
  const { hints } = resolveSettings({ ...inputOptions, output: '-' });
  const source = await resolveOperands(operands, hints);
  checkPaths(options, source);

  const pictures: [path: string, text: string][] = [];
  let record: BoardRecord;
  if (html) {
    const game = await readGame(source, { index, ply }, signal);
    record = game.positions.at(ply ?? -1) as BoardRecord;
    const { renderPage } = await import('./html.js');
    // A page is meant to be shared, so it leaves out the folders of the input's path.
    pictures.push([html, renderPage({ game, ply: record.ply, origin: originOf(source, index, basename) })]);
  } else record = await readRecord(source, { index, ply }, signal);
  const scene = describeBoard(record, originOf(source, index));
  if (svg) pictures.push([svg, renderSvg(scene)]);

  let printed: string | undefined;
  for (const [path, text] of pictures) {
    if (STANDARD_OUTPUT.includes(path)) printed = text;
    else await writeFileAtomically(path, text, signal);
  }
  return printed ?? renderTerminal(scene, wantsColour());
}
