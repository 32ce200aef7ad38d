// The script of the page that `show --html` writes.

import type { PageData } from '../commands/show/html.js';
import { coreModule } from '../engine/module.js';
import { byId } from './dom.js';
import { LAYOUT } from './layout.js';
import { showPasted } from './paste.js';
import { Records } from './records.js';

// A browser that cannot run the core stops here, and keeps the still picture.
coreModule();
byId('still').remove();
document.body.insertAdjacentHTML('beforeend', LAYOUT);

const records = new Records(JSON.parse(byId('start').textContent) as PageData);
const { explorer } = records;

const ACTIONS: { id: string; key?: string; act(): unknown }[] = [
  { id: 'first', key: 'Home', act: () => explorer.step(Number.NEGATIVE_INFINITY) },
  { id: 'back', key: 'ArrowLeft', act: () => explorer.step(-1) },
  { id: 'next', key: 'ArrowRight', act: () => explorer.step(1) },
  { id: 'last', key: 'End', act: () => explorer.step(Number.POSITIVE_INFINITY) },
  { id: 'previous-match', key: 'p', act: () => records.stepMatch(-1) },
  { id: 'next-match', key: 'n', act: () => records.stepMatch(1) },
  { id: 'flip', act: () => explorer.flip() },
  { id: 'leave', act: () => explorer.returnToGame() },
  { id: 'return', act: () => records.leavePasted() },
  { id: 'show', act: () => showPasted(records) },
];

function onKey(event: KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
  if (event.defaultPrevented || event.isComposing || byId<HTMLDialogElement>('promotion').open) return;
  if (key === 'Escape') explorer.deselect();
  const isTyping = target === byId('pasted');
  if (isTyping && key === 'Enter' && (ctrlKey || metaKey)) void showPasted(records);
  const action = ACTIONS.find((action) => action.key === key);
  if (!action || isTyping || altKey || ctrlKey || metaKey || shiftKey) return;
  event.preventDefault();
  action.act();
}

for (const { id, act } of ACTIONS) byId(id).addEventListener('click', act);
// A touch screen has no pointer that can leave the board, so a tap elsewhere clears the marks.
document.addEventListener('click', (event) => event.composedPath().includes(byId('board')) || explorer.deselect());
document.addEventListener('keydown', onKey);
