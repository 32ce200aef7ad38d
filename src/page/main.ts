// The script of the page that `show --html` writes.

import type { PageData } from '../commands/show/html.js';
import { coreModule } from '../engine/module.js';
import { messageOf } from '../errors.js';
import { byId } from './dom.js';
import { Explorer } from './explorer.js';
import { LAYOUT } from './layout.js';
import { readPasted } from './moves.js';

const STEPS = [
  { id: 'first', key: 'Home', plies: Number.NEGATIVE_INFINITY },
  { id: 'back', key: 'ArrowLeft', plies: -1 },
  { id: 'next', key: 'ArrowRight', plies: 1 },
  { id: 'last', key: 'End', plies: Number.POSITIVE_INFINITY },
];

// A browser that cannot run the core stops here, and keeps the still picture.
coreModule();
byId('still').remove();
document.body.insertAdjacentHTML('beforeend', LAYOUT);
const explorer = new Explorer();
const textArea = byId<HTMLTextAreaElement>('pasted');
const promotion = byId<HTMLDialogElement>('promotion');

async function showPasted(): Promise<void> {
  let error = '';
  try {
    explorer.load(await readPasted(textArea.value.trim()), null);
    textArea.blur();
    scrollTo({ top: 0 });
  } catch (thrown) {
    error = messageOf(thrown);
  }
  byId('error').textContent = error;
  textArea.setAttribute('aria-invalid', String(Boolean(error)));
}

function onKey(event: KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
  if (event.defaultPrevented || event.isComposing || promotion.open) return;
  if (key === 'Escape') explorer.deselect();
  if (target === textArea && key === 'Enter' && (ctrlKey || metaKey)) void showPasted();
  const step = STEPS.find((step) => step.key === key);
  if (!step || target === textArea || altKey || ctrlKey || metaKey || shiftKey) return;
  event.preventDefault();
  explorer.step(step.plies);
}

for (const { id, plies } of STEPS) byId(id).addEventListener('click', () => explorer.step(plies));
byId('flip').addEventListener('click', () => explorer.flip());
byId('leave').addEventListener('click', () => explorer.returnToGame());
byId('show').addEventListener('click', showPasted);
promotion.addEventListener('click', () => promotion.close());
// A touch screen has no pointer that can leave the board, so a tap elsewhere clears the marks.
document.addEventListener('click', (event) => event.composedPath().includes(byId('board')) || explorer.deselect());
document.addEventListener('keydown', onKey);

const { game, origin, ply } = JSON.parse(byId('start').textContent) as PageData;
explorer.load(game, origin, ply);
