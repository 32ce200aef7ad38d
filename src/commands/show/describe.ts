// From a record to the scene that the terminal, the SVG and the page all draw.

import { analyze, type ChessCoverAnalysis, type PositionAnalysis } from '../../library/analyze.js';
import type { Grid } from '../../render/coordinates.js';
import { type Piece, pieceName, RULE_TITLES, type Scene, sideName } from '../../render/scene.js';
import type { Status } from '../../schema/words.js';
import { plural } from '../../text.js';
import { Explainer } from './explain.js';
import { bitsOf, readPieces, squaresOf } from './queries.js';
import type { BoardRecord, Game, Tag } from './record.js';

type Findings = Omit<Scene, keyof Grid | 'pieces' | 'isSafe' | 'captions'>;

const HEADLINES: Record<Status, (mover: string) => string> = {
  none: (mover) => `${mover} to move`,
  check: (mover) => `Check: ${mover} to move`,
  checkmate: (mover) => `Checkmate: ${mover} has lost`,
  stalemate: (mover) => `Stalemate: ${mover} cannot move`,
  illegal: (mover) => `Illegal position, with ${mover} to move`,
};
const LONGEST_CAPTION = 150;

function coverFindings({ width, height, safe, counts }: ChessCoverAnalysis, pieces: Piece[]): Findings {
  const pieceCount = pieces.filter(Boolean).length;
  return {
    headline: plural(safe, 'safe square'),
    facts: [RULE_TITLES.chesscover, `${width}×${height}`, plural(pieceCount, 'piece')],
    sides: [{ name: '', counts }],
    enemy: { name: '', counts },
    remarks: [],
    king: null,
  };
}

function positionFindings(analysis: PositionAnalysis, grid: Grid, pieces: Piece[]): Findings {
  const { rules, status, safe, moves } = analysis;
  const whiteMoves = analysis.side === 'w';
  const white = { name: sideName(rules, true), counts: analysis.whiteCounts };
  const black = { name: sideName(rules, false), counts: analysis.blackCounts };
  const explainer = new Explainer(analysis, grid, pieces, whiteMoves);
  const isCornered = status !== 'none' && status !== 'illegal';
  return {
    headline: HEADLINES[status]((whiteMoves ? white : black).name),
    facts: [
      RULE_TITLES[rules],
      plural(safe, rules === 'xiangqi' ? 'safe point' : 'safe square'),
      ...(moves === null ? [] : [plural(moves, 'legal move')]),
    ],
    sides: [white, black],
    enemy: whiteMoves ? black : white,
    remarks: explainer.remarks(),
    king: isCornered
      ? {
          name: pieceName(rules, 'K'),
          square: explainer.king,
          checkers: squaresOf(analysis.checkers),
          steps: explainer.kingSteps(),
        }
      : null,
  };
}

/** Control characters go, since a terminal would act on them. */
function caption(text: string): string {
  const letters = [...text.slice(0, 4 * LONGEST_CAPTION).replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ')];
  return letters.length > LONGEST_CAPTION ? `${letters.slice(0, LONGEST_CAPTION).join('')}…` : letters.join('');
}

function placeInGame({ ply, plies, last_move }: BoardRecord): string | null {
  return plies ? `Ply ${ply} of ${plies}${last_move ? `, after ${last_move}` : ''}` : null;
}

export function describeBoard(record: BoardRecord, origin: string | null): Scene {
  const { rules, format, board, comment } = record;
  const analysis = analyze(board, { rules });
  const { width, height } = analysis;
  const numbering = format === 'uva' ? 'uva' : rules === 'chesscover' ? 'rows' : 'algebraic';
  const grid: Grid = { rules, width, height, numbering };
  const pieces = readPieces(rules, board);
  const captions = [origin, placeInGame(record), rules === 'chesscover' ? null : board, comment];
  return {
    ...grid,
    pieces,
    isSafe: bitsOf(analysis.safeMap, pieces.length),
    captions: captions.flatMap((text) => (text ? [caption(text)] : [])),
    ...(analysis.rules === 'chesscover' ? coverFindings(analysis, pieces) : positionFindings(analysis, grid, pieces)),
  };
}

/** A game's title and the lines below it, from its tags. This is the user's text, and must be escaped. */
export function headingOf(
  { positions: [first], tags }: Game,
  origin: string | null,
): { title: string; details: string[] } {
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
  const kind = first.rules === 'chesscover' ? 'board' : first.plies ? 'game' : 'position';
  const plainTitle = first.format === 'uva' ? 'UVa 1589 case' : `${RULE_TITLES[first.rules]} ${kind}`;
  const title = players.filter(Boolean).join(' – ') || details.shift() || plainTitle;
  return { title, details: [...details, caption(origin ?? '')].filter(Boolean) };
}
