// The `show` command: finds one board, and draws it.

import { styleText } from 'node:util';
import { LAST_PLY } from '../../assembly/abi.js';
import { Core } from '../engine/core.js';
import { coreModule } from '../engine/module.js';
import { UsageError } from '../errors.js';
import { STANDARD_INPUT } from '../input/discover.js';
import { writeWholeFile } from '../io/staged-file.js';
import { identityOf, isDevice } from '../io/stat.js';
import { wholeNumber } from '../plan/checks.js';
import type { RunOptions } from '../plan/options.js';
import { resolveSettings } from '../plan/settings.js';
import { renderSvg } from '../render/svg.js';
import { renderTerminal } from '../render/terminal.js';
import { describeBoard } from './describe.js';
import { findSubject, openSubject, type Subject } from './operands.js';
import { readRecord } from './record.js';

type InputOption = 'rules' | 'from' | 'delimiter' | 'header' | 'field' | 'play' | 'names' | 'side' | 'encoding';

export interface ShowOptions extends Pick<RunOptions, InputOption> {
  index?: number;
  ply?: number;
  svg?: string;
}

const STANDARD_OUTPUT = ['-', '/dev/stdout'];

function checkSvgPath(path: string, subject: Subject): void {
  if (!path) throw new UsageError('--svg takes the name of a file');
  if (STANDARD_OUTPUT.includes(path) || isDevice(path)) return;
  const identity = identityOf(path);
  if (identity && 'file' in subject && identity === subject.file.identity)
    throw new UsageError(`${path}: it is both the input and the output; write to another file`);
}

/** `styleText` weighs the terminal, NO_COLOR and FORCE_COLOR, but in Node 20 only when it is given a single style. */
const wantsColour = (): boolean => styleText('red', '?') !== '?';

/** Writes the SVG file if one is asked for, and resolves to the text for standard output. */
export async function show(operands: string[], options: ShowOptions, signal: AbortSignal): Promise<string> {
  const { index: givenIndex, ply: givenPly, svg, ...inputOptions } = options;
  const index = wholeNumber('--index', givenIndex, 1) ?? 1;
  const ply = wholeNumber('--ply', givenPly, 0, LAST_PLY);
  const { hints } = resolveSettings({ ...inputOptions, output: '-' });
  const subject = await findSubject(operands);
  if (svg !== undefined) checkSvgPath(svg, subject);

  const core = new Core(coreModule());
  const dataset = await openSubject(subject, { hints, signal, mustKeepSize: false, core: () => core });
  const record = await readRecord(dataset, { index, ply }, signal).finally(() => dataset.close());
  const source = dataset.name === STANDARD_INPUT ? 'standard input' : dataset.name;
  const scene = describeBoard(record, 'file' in subject ? `${source}, record ${index}` : null);

  if (svg !== undefined && STANDARD_OUTPUT.includes(svg)) return renderSvg(scene);
  if (svg !== undefined) await writeWholeFile(svg, renderSvg(scene), signal);
  return renderTerminal(scene, wantsColour());
}
