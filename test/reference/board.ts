/** A mask bit: `rank * width + file`, where rank 0 is the last row written. */
export type Square = number;
export type Step = readonly [files: number, ranks: number];

export const ORTHOGONAL: readonly Step[] = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
export const DIAGONAL: readonly Step[] = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];
export const KNIGHT_JUMPS: readonly Step[] = [
  [1, 2],
  [2, 1],
  [2, -1],
  [1, -2],
  [-1, -2],
  [-2, -1],
  [-2, 1],
  [-1, 2],
];

/** An immutable rectangle of piece letters, with '' for an empty square. */
export class Board {
  readonly width: number;
  readonly cells: readonly string[];

  constructor(width: number, cells: readonly string[]) {
    this.width = width;
    this.cells = cells;
  }

  /** Rows come as they are written, top first. */
  static fromRows(rows: readonly (readonly string[])[]): Board {
    const width = rows[0]?.length ?? 0;
    if (width === 0 || rows.some((row) => row.length !== width)) throw new Error('the board is not a rectangle');
    return new Board(width, [...rows].reverse().flat());
  }

  /** Reads the first field of a FEN. */
  static fromPlacement(placement: string, width: number, height: number): Board {
    const expand = (char: string) => (/\d/.test(char) ? new Array<string>(Number(char)).fill('') : [char]);
    const board = Board.fromRows(placement.split('/').map((row) => [...row].flatMap(expand)));
    if (board.width !== width || board.height !== height) throw new Error(`not ${width}x${height}: ${placement}`);
    return board;
  }

  get height(): number {
    return this.cells.length / this.width;
  }

  toPlacement(): string {
    const rows: string[] = [];
    for (let rank = this.height - 1; rank >= 0; rank--) {
      const row = this.cells.slice(rank * this.width, (rank + 1) * this.width).map((piece) => piece || '.');
      rows.push(row.join('').replace(/\.+/g, (run) => String(run.length)));
    }
    return rows.join('/');
  }

  at(square: Square): string {
    return this.cells[square] ?? '';
  }

  isEmpty(square: Square): boolean {
    return this.at(square) === '';
  }

  square(file: number, rank: number): Square {
    return rank * this.width + file;
  }

  file(square: Square): number {
    return square % this.width;
  }

  rank(square: Square): number {
    return Math.floor(square / this.width);
  }

  /** The squares that pass the test, in ascending order. */
  where(test: (piece: string, square: Square) => boolean): Square[] {
    const found: Square[] = [];
    this.cells.forEach((piece, square) => {
      if (test(piece, square)) found.push(square);
    });
    return found;
  }

  find(piece: string): Square[] {
    return this.where((other) => other === piece);
  }

  put(square: Square, piece: string): Board {
    const cells = [...this.cells];
    cells[square] = piece;
    return new Board(this.width, cells);
  }

  remove(...squares: Square[]): Board {
    return squares.reduce<Board>((board, square) => board.put(square, ''), this);
  }

  move(from: Square, to: Square): Board {
    return this.remove(from).put(to, this.at(from));
  }

  /** The square one step away, or undefined off the board. */
  step(from: Square, [files, ranks]: Step): Square | undefined {
    const file = this.file(from) + files;
    const rank = this.rank(from) + ranks;
    return file >= 0 && file < this.width && rank >= 0 && rank < this.height ? this.square(file, rank) : undefined;
  }

  steps(from: Square, steps: readonly Step[]): Square[] {
    return steps.map((step) => this.step(from, step)).filter((to) => to !== undefined);
  }

  /** The squares in one direction, up to and including the first piece. */
  ray(from: Square, step: Step): Square[] {
    const squares: Square[] = [];
    for (let to = this.step(from, step); to !== undefined; to = this.step(to, step)) {
      squares.push(to);
      if (!this.isEmpty(to)) break;
    }
    return squares;
  }

  rays(from: Square, steps: readonly Step[]): Square[] {
    return ([] as Square[]).concat(...steps.map((step) => this.ray(from, step)));
  }

  /** The square of the first piece in one direction, if there is one. */
  firstPiece(from: Square, step: Step): Square | undefined {
    return this.ray(from, step).find((square) => !this.isEmpty(square));
  }
}

/** The squares that the piece on `from` attacks. */
export type Attacks = (board: Board, from: Square) => Square[];

/** For each square, how many of the `attackers` attack it. */
export function countAttacks(board: Board, attackers: readonly Square[], attacks: Attacks): number[] {
  const counts = board.cells.map(() => 0);
  for (const from of attackers) {
    for (const to of attacks(board, from)) counts[to] = (counts[to] ?? 0) + 1;
  }
  return counts;
}

/** Goes through text, because a shift for each square is quadratic on a board of a million. */
export function toMask(board: Board, squares: readonly Square[]): bigint {
  const bits = Buffer.alloc(board.cells.length, '0');
  for (const square of squares) bits[square] = '1'.charCodeAt(0);
  return BigInt(`0b${bits.reverse()}`);
}

/** The mask of the squares that have an attacker. */
export function attackMask(board: Board, counts: readonly number[]): bigint {
  const attacked = board.where((_, square) => counts[square] !== 0);
  return toMask(board, attacked);
}
