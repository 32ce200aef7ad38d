// The groups of buttons that choose what the board marks, how moves are written, and what a click places.

import type { Scene } from '../render/scene.js';
import { isDetailed } from '../render/svg-board.js';
import { countsView, pinsView, safetyView, type View } from '../render/views.js';
import { isGame, RULE_SETS, type RuleSet } from '../rules/index.js';
import type { MoveNotation } from '../rules/presentation.js';
import { pieceArt, pieceName } from '../rules/presentations.js';
import { namesIn } from '../schema/names.js';
import { byId, type Choice, toggleGroup } from './dom.js';

export const VIEWS = {
  safe: { label: 'Safe squares', draw: safetyView },
  counts: { label: 'Counts', draw: countsView },
  pins: { label: 'Pins', draw: pinsView },
  plain: { label: 'Plain', draw: (): View => ({ legend: [] }) },
};
export const LOOK = 'look';

/** What a click can do on a board that is edited and not played: only look, place a piece, or empty the square. */
function toolsOf(rules: RuleSet): Choice<string>[] {
  const kinds = [...RULE_SETS[rules].pieceKinds].reverse();
  const pieces = kinds.map((kind): Choice<string> => [kind, pieceName(rules, kind), pieceArt(rules, kind)]);
  return [[LOOK, 'Look'], ...pieces, ['', 'Empty']];
}

export class Choices {
  view: keyof typeof VIEWS = 'safe';
  /** What a click does: one of `toolsOf`. */
  tool = LOOK;
  #spelling: 'players' | 'coordinates' = 'players';
  #notation: MoveNotation | undefined;

  /** The notation in use. Without one, moves are written as coordinates. */
  get notation(): MoveNotation | undefined {
    return this.#spelling === 'players' ? this.#notation : undefined;
  }

  /** Shows the choices that a board has, and keeps what was chosen where it still applies. */
  offer(scene: Scene, onChange: () => void, onNotation: () => void): void {
    const isPlayed = isGame(scene.rules);
    const views = isDetailed(scene) ? namesIn(VIEWS).filter((name) => isPlayed || name !== 'pins') : [];
    if (!views.includes(this.view)) this.view = 'safe';
    const labelled = views.map((name): Choice<typeof name> => [name, VIEWS[name].label]);
    toggleGroup(byId('views'), labelled, this.view, (view) => {
      this.view = view;
      onChange();
    });

    this.#notation = scene.moves;
    const spellings: Choice<'players' | 'coordinates'>[] = [
      ['players', scene.moves?.name ?? ''],
      ['coordinates', 'Coordinates'],
    ];
    toggleGroup(byId('notations'), scene.moves ? spellings : [], this.#spelling, (spelling) => {
      this.#spelling = spelling;
      onNotation();
    });

    this.tool = LOOK;
    toggleGroup(byId('tools'), isPlayed ? [] : toolsOf(scene.rules), this.tool, (tool) => {
      this.tool = tool;
    });
  }
}
