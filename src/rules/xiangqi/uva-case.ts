// A case of UVa 1589 as data. (1,1) is the top left, and Black's palace is rows 1 to 3 of columns 4 to 6.

export interface Point {
  row: number;
  column: number;
}

export interface RedPiece extends Point {
  letter: string;
}

/** The order of the red pieces is kept, since a solver may depend on it. */
export interface UvaCase {
  general: Point;
  red: RedPiece[];
}

export const ROWS = 10;
export const COLUMNS = 9;
export const RED_GENERAL = 'G';
/** What Red may have besides its general. */
export const OTHER_RED_PIECES = [...'RRHHCC'];

export const isOnBoard = ({ row, column }: Point): boolean =>
  row >= 1 && row <= ROWS && column >= 1 && column <= COLUMNS;

export const isInBlackPalace = ({ row, column }: Point): boolean => row >= 1 && row <= 3 && column >= 4 && column <= 6;

export function isFree({ general, red }: UvaCase, { row, column }: Point): boolean {
  const isThere = (other: Point): boolean => other.row === row && other.column === column;
  return !isThere(general) && !red.some(isThere);
}

export function formatCase({ general, red }: UvaCase): string {
  let text = `${red.length} ${general.row} ${general.column}`;
  for (const { letter, row, column } of red) text += `\n${letter} ${row} ${column}`;
  return text;
}

/** The text must have no bad record. */
export function parseCases(text: string): UvaCase[] {
  const tokens = text.toUpperCase().match(/\d+|[GRHC]/g) ?? [];
  const cases: UvaCase[] = [];
  for (let at = 0; at < tokens.length; at += 3) {
    const [letter, row, column] = [tokens[at] as string, Number(tokens[at + 1]), Number(tokens[at + 2])];
    if (letter >= 'A') cases.at(-1)?.red.push({ letter, row, column });
    // Row 0 is the closing `0 0 0`.
    else if (row) cases.push({ general: { row, column }, red: [] });
  }
  return cases;
}
