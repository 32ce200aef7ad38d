// A slow second copy of the rules, written to be read: plain arrays, walked rays, and no code shared with the core.
export { referenceChess } from './chess.js';
export { type ChessCoverReference, referenceChessCover } from './chesscover.js';
export { legalFens } from './perft.js';
export type { Flaw, PositionReference, Status } from './position.js';
export { referenceJudgeUva, uvaToFen } from './uva.js';
export { referenceXiangqi } from './xiangqi.js';
