// A record as the page holds it: its first position and its moves, from which the core makes the other positions.

import { Input, LAST_PLY, Moves, Output } from '../../../assembly/abi.js';
import { encodePlan } from '../../engine/plan.js';
import { sharedCore } from '../../engine/shared-core.js';
import { toUtf8 } from '../../engine/utf8.js';
import { ObjectReader, shapeOf } from '../../formats/objects/reader.js';
import type { AllResults } from '../../library/results.js';
import { type ResultColumn, resultsOf } from '../../schema/columns.js';
import { type Heading, headingOf } from './describe.js';
import type { BoardRecord, FoundRecord } from './record.js';

export interface PackedGame extends Heading {
  start: BoardRecord;
  moves: string;
  /** By ply, without commands such as `[%clk 0:03:00]`. */
  comments: Record<number, string>;
  matches: FoundRecord['matches'];
}

export function packGame(record: FoundRecord, origin: string | null): PackedGame {
  const { positions, matches } = record;
  const comments = positions.map(({ ply, comment }) => [ply, comment?.replace(/\[%[^[\]]*\]/g, '').trim()]);
  return {
    ...headingOf(record, origin),
    start: { ...positions[0], comment: null },
    moves: positions.flatMap(({ last_move }) => last_move ?? []).join(' '),
    comments: Object.fromEntries(comments.filter(([, text]) => text)),
    matches,
  };
}

/** The position after each of some legal moves. */
export function replay(start: BoardRecord, moves: string): BoardRecord[] {
  const { rules, format } = start;
  const columns: ResultColumn[] = ['board', 'side', 'last_move', 'move_san'];
  const cells = columns.filter((name) => resultsOf(rules).includes(name)).map((source) => ({ source }));
  const plies = { first: 0, last: LAST_PLY };
  const plan = { rules, input: Input.Pgn, moves: Moves.AfterTags, output: Output.Members, cells, plies };
  const text = toUtf8(`[FEN "${start.board}"]\n\n1. ${moves} *`);
  const core = sharedCore();
  core.load(encodePlan(plan), text);
  const rows: AllResults[] = [];
  for (const { output } of core.process())
    for (const reader = new ObjectReader(output, shapeOf(plan)); reader.hasRow; )
      rows.push(reader.nextObject() as AllResults);
  return rows.slice(1).map(({ board, side, lastMove }, at) => {
    const place = { ply: start.ply + at + 1, plies: start.ply + rows.length - 1 };
    return { rules, format, board, side, comment: null, ...place, last_move: lastMove, lastSan: rows[at]?.moveSan };
  });
}

/** The position at each ply. */
export function unpackGame({ start, moves, comments }: PackedGame): BoardRecord[] {
  const positions = [start, ...(moves ? replay(start, moves) : [])];
  return positions.map((position, ply) => ({ ...position, comment: comments[ply] ?? null }));
}
