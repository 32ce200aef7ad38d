// The page's heading, and the text beside the board.

import type { Heading } from '../commands/show/describe.js';
import type { BoardRecord } from '../commands/show/record.js';
import { type Scene, stepsHeading } from '../render/scene.js';
import { isDetailed, type LegendEntry } from '../render/svg-board.js';
import { squareName } from '../rules/coordinates.js';
import { byId, element, icon } from './dom.js';

export function showHeading({ title, details }: Heading, notices: string[]): void {
  document.title = title;
  byId('title').textContent = title;
  byId('details').replaceChildren(...details.map((text) => element('bdi', '', text)));
  byId('notices').textContent = notices.join(' ');
}

function kingSteps(scene: Scene): HTMLElement[] {
  if (!scene.king) return [];
  const steps = scene.king.steps.flatMap(({ square, isOpen, reason }) => [
    element('dt', isOpen ? 'open' : '', squareName(scene, square)),
    element('dd', '', reason),
  ]);
  return [element('h3', '', stepsHeading(scene, scene.king)), element('dl', '', ...steps)];
}

export function showNotes(scene: Scene, position: BoardRecord, legend: LegendEntry[]): void {
  byId('headline').textContent = scene.headline;
  byId('headline').classList.toggle('alarm', scene.king !== null);
  const [kind, ...facts] = scene.facts;
  byId('facts').replaceChildren(element('span', 'rules', `${kind} · `), facts.join(' · '));
  const { comment } = position;
  byId('reasons').replaceChildren(
    ...(comment ? [element('blockquote', '', element('bdi', '', comment))] : []),
    ...scene.remarks.map((remark) => element('p', '', remark)),
    ...kingSteps(scene),
  );
  byId('key').replaceChildren(...legend.map(([art, meaning]) => element('li', '', icon(art, 54), meaning)));
  byId('text').textContent = isDetailed(scene) ? position.board : '';
}
