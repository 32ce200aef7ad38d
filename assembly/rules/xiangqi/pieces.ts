// The kinds of piece, in the order of the `pieces` planes.

export const SOLDIER: u32 = 1;
export const HORSE: u32 = 2;
export const ELEPHANT: u32 = 3;
export const CHARIOT: u32 = 4;
export const CANNON: u32 = 5;
export const ADVISOR: u32 = 6;
export const GENERAL: u32 = 7;
