// A prescan finds a chunk's end or counts its records before it is solved. Any thread can run one.

import type { Core, Counts } from '../engine/core.js';
import { copyBody, sliceBody, type TextBody } from '../io/body.js';

export interface PrescanTask {
  plan: Uint8Array;
  /** The body starts at a record, or is guessed to. */
  body: TextBody;
  isLast: boolean;
  /** Whether the chunk ends at the body's last cut, which is yet to be found. */
  needsCut: boolean;
  wantsCounts: boolean;
}

export interface Prescan {
  /** The length of the chunk. */
  length: number;
  counts: Counts | undefined;
  /** The chunk's bytes, if the core that is to solve it holds them already. */
  body?: TextBody;
}

export interface Prescanner {
  /** How many prescans to keep in flight. */
  readonly depth: number;
  prescan(task: PrescanTask): Promise<Prescan>;
}

export function loadText(core: Core, plan: Uint8Array, body: TextBody): Core {
  core.setPlan(plan);
  if (core.inputOrigin !== body) copyBody(body, core.input(body.length));
  return core;
}

export function prescan(core: Core, { plan, body, isLast, needsCut, wantsCounts }: PrescanTask): Prescan {
  loadText(core, plan, body);
  const length = needsCut ? core.cut(true) : body.length;
  core.truncate(length);
  return { length, counts: wantsCounts ? core.count(isLast) : undefined };
}

/** Prescans on the core that will also solve the chunk, which then need not be read again. */
export function prescanAndKeep(core: Core, task: PrescanTask): Prescan {
  const found = prescan(core, task);
  const body = sliceBody(task.body, 0, found.length);
  core.inputOrigin = body;
  return { ...found, body };
}
