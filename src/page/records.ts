// The records on the page, those that were pasted too, and the way from match to match among them.

import type { PageData } from '../commands/show/html.js';
import { type PackedGame, unpackGame } from '../commands/show/packed-game.js';
import { formatCount, plural } from '../text.js';
import { button, byId, element, enable, reveal } from './dom.js';
import { Explorer } from './explorer.js';
import { Line } from './line.js';
import { showHeading } from './notes.js';

interface Entry {
  /** The entry's index in the list. */
  order: number;
  game: PackedGame;
  /** The plies that passed `--where`. */
  matches: number[];
  /** What was left out of a pasted text. */
  notices: string[];
  isPasted: boolean;
  button: HTMLButtonElement;
  /** The user's place and variations, from the time when the record is first opened. */
  line?: Line;
}

type Match = [entry: Entry, ply: number];

export class Records {
  readonly explorer = new Explorer(() => this.#showPlace());
  readonly #entries: Entry[] = [];
  readonly #matches: Match[];
  #current!: Entry;
  /** The last record that was open and not pasted. */
  #home!: Entry;

  constructor({ games, search }: PageData) {
    for (const game of games) this.#add(game, { matches: search ? game.matches : [], notices: [], isPasted: false });
    this.#matches = this.#entries.flatMap((entry) => entry.matches.map((ply): Match => [entry, ply]));
    byId('tests').replaceChildren(...(search?.tests ?? []).map((test) => element('code', '', test)));
    byId('found').textContent = `in ${plural(games.length, 'record')}${search?.hasMore ? '; more matched' : ''}`;
    byId('count').textContent = search ? plural(games.length, 'matching record') : 'On this page';
    byId('more').hidden = !search?.hasMore;
    this.#open(this.#entries[0] as Entry);
  }

  #add(game: PackedGame, facts: Pick<Entry, 'matches' | 'notices' | 'isPasted'>): Entry {
    const { length } = facts.matches;
    const details = [...(facts.isPasted ? ['pasted'] : []), ...game.details].join(' · ');
    const onClick = (): void => {
      this.#open(entry, entry.matches[0]);
      scrollTo({ top: 0 });
    };
    const node = button(onClick, element('bdi', 'name', game.title), element('bdi', 'note', details));
    if (length > 1)
      node.append(Object.assign(element('span', 'tally', String(length)), { title: `${length} matches` }));
    const entry: Entry = { order: this.#entries.length, game, button: node, ...facts };
    this.#entries.push(entry);
    byId('list').append(element('li', '', node));
    byId('records').hidden = this.#entries.length < 2 && !length;
    return entry;
  }

  /** Without a `ply`, a record opens where it was left, or at first where it was asked to. */
  #open(entry: Entry, ply = entry.line ? undefined : entry.game.matches[0]): void {
    entry.line ??= new Line(unpackGame(entry.game));
    if (ply !== undefined) entry.line.goTo(ply, null);
    if (entry === this.#current) this.explorer.draw();
    else this.#switchTo(entry, entry.line);
  }

  #switchTo(entry: Entry, line: Line): void {
    this.#current?.button.removeAttribute('aria-current');
    this.#current = entry;
    if (!entry.isPasted) this.#home = entry;
    entry.button.setAttribute('aria-current', 'true');
    showHeading(entry.game, entry.notices);
    byId('finder').hidden = !entry.matches.length;
    byId('return').hidden = !entry.isPasted;
    byId('home').textContent = this.#home.game.title;
    this.explorer.load(line, entry.matches);
    reveal(byId('list'), entry.button);
  }

  addPasted(game: PackedGame, notices: string[]): void {
    this.#open(this.#add(game, { matches: [], notices, isPasted: true }));
  }

  leavePasted(): void {
    this.#open(this.#home);
  }

  /** Negative for a match before the position on the board, and 0 for that position. */
  #compare([entry, ply]: Match): number {
    const { gamePly, isOwn } = this.#current.line as Line;
    return entry.order - this.#current.order || ply - gamePly || -Number(isOwn);
  }

  #neighbour(direction: number): Match | undefined {
    const isBeyond = (match: Match): boolean => this.#compare(match) * direction > 0;
    return direction > 0 ? this.#matches.find(isBeyond) : this.#matches.findLast(isBeyond);
  }

  /** `direction` is 1 for the next match, and -1 for the one before. */
  stepMatch(direction: number): void {
    const match = this.#neighbour(direction);
    if (match) this.#open(...match);
  }

  #showPlace(): void {
    const number = this.#matches.findIndex((match) => !this.#compare(match)) + 1;
    const total = this.#matches.length;
    const all = `${formatCount(total)} ${total === 1 ? 'match' : 'matches'}`;
    byId('place').textContent = number ? `Match ${formatCount(number)} of ${formatCount(total)}` : all;
    byId('finder').classList.toggle('match', number > 0);
    enable(['previous-match'], Boolean(this.#neighbour(-1)));
    enable(['next-match'], Boolean(this.#neighbour(1)));
  }
}
