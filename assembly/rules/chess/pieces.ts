// The kinds of piece, in the order of the `pieces` planes.

export const PAWN: u32 = 1;
export const KNIGHT: u32 = 2;
export const BISHOP: u32 = 3;
export const ROOK: u32 = 4;
export const QUEEN: u32 = 5;
export const KING: u32 = 6;

export const LETTERS = 'PNBRQK';
