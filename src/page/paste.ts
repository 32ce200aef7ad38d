// The box that takes another position or game, which is read as `show` reads its argument.

import { BOARD_HINT, inlineInput } from '../commands/show/inline-input.js';
import { type PackedGame, packGame } from '../commands/show/packed-game.js';
import { sentence } from '../commands/show/phrases.js';
import { findRecords } from '../commands/show/search.js';
import { messageOf, UsageError } from '../errors.js';
import { Warnings } from '../run/warnings.js';
import { quote } from '../text.js';
import { byId } from './dom.js';
import type { Records } from './records.js';

const NAME = '(pasted)';

async function readPasted(text: string): Promise<[game: PackedGame, notices: string[]]> {
  const notices: string[] = [];
  const warnings = new Warnings((message) => notices.push(sentence(message.replace(`${NAME}: `, ''))));
  const source = inlineInput(NAME, text, {}, warnings);
  if (!source) throw new UsageError(`${quote(text)} is not a board; ${BOARD_HINT}`, 'no-input');
  const { records } = await findRecords(source, { limit: 1 }, warnings, new AbortController().signal);
  return [packGame(records[0], null), notices];
}

export async function showPasted(records: Records): Promise<void> {
  const textArea = byId<HTMLTextAreaElement>('pasted');
  let error = '';
  try {
    const pasted = await readPasted(textArea.value.trim());
    textArea.blur();
    scrollTo({ top: 0 });
    records.addPasted(...pasted);
  } catch (thrown) {
    error = messageOf(thrown);
  }
  byId('error').textContent = error;
  textArea.setAttribute('aria-invalid', String(Boolean(error)));
  if (error) byId('error').scrollIntoView({ block: 'nearest' });
}
