// Turns a record into the scene that the terminal, the SVG and the page all draw.

import { analyze, type PositionAnalysis } from '../../library/analyze.js';
import type { Placement, Scene } from '../../render/scene.js';
import { isGame, type RuleSet } from '../../rules/index.js';
import { notationOf, PRESENTATIONS, sideOf } from '../../rules/presentations.js';
import type { Status } from '../../schema/words.js';
import { plural } from '../../text.js';
import { explainKing, explainPosition } from './explain.js';
import { bitsOf, readPieces } from './queries.js';
import type { BoardRecord, FoundRecord, Tag } from './record.js';

type Verdict = Omit<Scene, keyof Placement | 'isSafe' | 'captions'>;

const HEADLINES: Record<Status, (mover: string, rules: RuleSet) => string> = {
  none: (mover) => `${mover} to move`,
  check: (mover) => `Check: ${mover} to move`,
  checkmate: (mover) => `Checkmate: ${mover} has lost`,
  stalemate: (mover, rules) =>
    `Stalemate: ${mover} ${PRESENTATIONS[rules].stalemateLoses ? 'has lost' : 'cannot move'}`,
  illegal: (mover) => `Illegal position, with ${mover} to move`,
};
const MAX_CAPTION_LENGTH = 150;

function oneSidedVerdict({ rules, width, height, pieces }: Placement, counts: number[], safe: string): Verdict {
  const side = { ...sideOf(rules, true), counts };
  const facts = [PRESENTATIONS[rules].title, `${width}×${height}`, plural(pieces.filter(Boolean).length, 'piece')];
  return { headline: safe, facts, sides: [side], enemy: side, remarks: [], king: null };
}

function positionVerdict(placement: Placement, analysis: PositionAnalysis, safe: string, isGiven: boolean): Verdict {
  const { rules, status, moves } = analysis;
  const position = { ...placement, analysis, whiteMoves: analysis.side === 'w' };
  const white = { ...sideOf(rules, true), counts: analysis.whiteCounts };
  const black = { ...sideOf(rules, false), counts: analysis.blackCounts };
  const [mover, enemy] = position.whiteMoves ? [white, black] : [black, white];
  return {
    headline: HEADLINES[status](mover.name, rules),
    facts: [PRESENTATIONS[rules].title, safe, ...(moves === null ? [] : [plural(moves, 'legal move')])],
    sides: [white, black],
    enemy,
    remarks: [...(isGiven && placement.judgement ? [placement.judgement(status)] : []), ...explainPosition(position)],
    king: status === 'none' || status === 'illegal' ? null : explainKing(position),
  };
}

/** Shortens a text, and blanks its control characters, on which a terminal would act. */
function caption(text: string): string {
  const letters = [...text.slice(0, 4 * MAX_CAPTION_LENGTH).replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')];
  return letters.length > MAX_CAPTION_LENGTH ? `${letters.slice(0, MAX_CAPTION_LENGTH).join('')}…` : letters.join('');
}

function plyCaption({ ply, plies, last_move }: BoardRecord): string | null {
  return plies ? `Ply ${ply} of ${plies}${last_move ? `, after ${last_move}` : ''}` : null;
}

export function describeBoard(record: BoardRecord, origin: string | null): Scene {
  const { rules, format, board, comment } = record;
  const analysis = analyze(board, { rules });
  const { width, height } = analysis;
  const placement: Placement = { rules, width, height, ...notationOf(rules, format), pieces: readPieces(rules, board) };
  const captions = [origin, plyCaption(record), isGame(rules) ? board : null, comment];
  const safe = plural(analysis.safe, `safe ${PRESENTATIONS[rules].nouns.square}`);
  return {
    ...placement,
    isSafe: bitsOf(analysis.safeMap, width * height),
    captions: captions.flatMap((text) => (text ? [caption(text)] : [])),
    ...('counts' in analysis
      ? oneSidedVerdict(placement, analysis.counts, safe)
      : positionVerdict(placement, analysis, safe, !record.ply)),
  };
}

/** A game's title and the lines below it. This is the user's text, and must be escaped. */
export interface Heading {
  title: string;
  details: string[];
}

export function headingOf({ positions, tags }: FoundRecord, origin: string | null): Heading {
  const [{ rules, format, plies }] = positions;
  const known = (tag: Tag): string =>
    caption(tags[tag] ?? '')
      .trim()
      .replace(/(?:^|\.)[?*-][?.]*$/, '');
  const player = (name: string, rating: string): string => (name && rating ? `${name} (${rating})` : name);
  const players = [
    player(known('White') || known('Red'), known('WhiteElo')),
    player(known('Black'), known('BlackElo')),
  ];
  const details = [known('Event'), known('Date') || known('UTCDate'), known('Opening'), known('Result')];
  const kind = plies ? 'game' : isGame(rules) ? 'position' : 'board';
  const plainTitle = notationOf(rules, format).title ?? `${PRESENTATIONS[rules].title} ${kind}`;
  const title = players.filter(Boolean).join(' – ') || details.shift() || plainTitle;
  return { title, details: [...details, caption(origin ?? '')].filter(Boolean) };
}
