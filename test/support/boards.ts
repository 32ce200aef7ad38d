// Random boards that owe nothing to the product's own generator.
import { Board } from '../reference/board.js';
import { type Random, times } from './random.js';

export function randomCover(random: Random, width: number, height: number, density = random.fraction() ** 3): string[] {
  const letters = random.pick(['QRBKP', 'QRBKP', 'Q', 'RP', 'BP', 'K']);
  const square = () => (random.chance(density) ? random.pick(letters) : 'U');
  return times(height, () => times(width, square).join(''));
}

class Placement {
  readonly cells: string[];
  readonly width: number;
  readonly #random: Random;

  constructor(random: Random, width: number, height: number) {
    this.#random = random;
    this.width = width;
    this.cells = new Array<string>(width * height).fill('');
  }

  /** Puts the piece on a random empty square that passes the test, and returns it; -1 if there is none. */
  drop(piece: string, allowed: (file: number, rank: number) => boolean = () => true): number {
    const free = times(this.cells.length, (square) => square).filter(
      (square) => !this.cells[square] && allowed(square % this.width, Math.floor(square / this.width)),
    );
    if (free.length === 0) return -1;
    const square = this.#random.pick(free);
    this.cells[square] = piece;
    return square;
  }

  toString(): string {
    return new Board(this.width, this.cells).toPlacement();
  }
}

const bothCases = (letters: string) => letters + letters.toLowerCase();

/** Any pieces anywhere, from an empty board to a full one: nearly always an impossible position. */
export function anyPlacement(random: Random, rules: 'chess' | 'xiangqi'): string {
  const board = rules === 'chess' ? new Placement(random, 8, 8) : new Placement(random, 9, 10);
  const letters = bothCases(rules === 'chess' ? 'PNBRQ' : 'PNBRCA');
  for (const king of random.pick(['Kk', 'Kk', 'Kk', 'K', 'k', '', 'KKk', 'KKKkkk'])) board.drop(king);
  const pieces = Math.floor(random.fraction() ** 3 * 100);
  for (let i = 0; i < pieces; i++) board.drop(random.pick(letters));
  return `${board} ${random.pick('wb')}`;
}

/** Rich in castling (Chess960 too), en passant and promotion, with rights that are often flawed. */
export function chessWithRights(random: Random): string {
  const board = new Placement(random, 8, 8);
  const whiteMoves = random.chance(0.5);
  let passed = random.chance(0.1) ? random.pick('abcdefgh') + random.pick('3456') : '-';
  if (random.chance(0.5)) {
    const pawnRank = whiteMoves ? 4 : 3;
    const pawnFile = board.drop(whiteMoves ? 'p' : 'P', (_, rank) => rank === pawnRank) % 8;
    for (let i = random.between(0, 2); i > 0; i--)
      board.drop(whiteMoves ? 'P' : 'p', (file, rank) => rank === pawnRank && Math.abs(file - pawnFile) === 1);
    passed = `${'abcdefgh'[pawnFile]}${whiteMoves ? 6 : 3}`;
  }

  let rights = '';
  for (const home of [0, 7]) {
    const own = (letter: string) => (home === 0 ? letter.toUpperCase() : letter.toLowerCase());
    const staysHome = random.chance(0.6);
    const king = board.drop(own('K'), (_, rank) => !staysHome || rank === home);
    for (let i = random.between(0, 2); i > 0; i--) {
      const rookFile = board.drop(own('R'), (_, rank) => rank === home) % 8;
      const right = own(random.pick([rookFile > king % 8 ? 'K' : 'Q', 'ABCDEFGH'.charAt(rookFile)]));
      const written = random.chance(0.08) ? own(random.pick('KQABCDEFGH')) : right;
      if ((staysHome || random.chance(0.1)) && !rights.includes(written)) rights += written;
    }
  }

  for (let i = random.between(0, 12); i > 0; i--) {
    const piece = random.pick(bothCases('PPNBRQ'));
    board.drop(piece, (_, rank) => piece.toUpperCase() !== 'P' || (rank > 0 && rank < 7));
  }
  return `${board} ${whiteMoves ? 'w' : 'b'} ${rights || '-'} ${passed}`;
}

/** `rank` counts from the piece's own back rank. */
function xiangqiAllows(kind: string, file: number, rank: number): boolean {
  const inPalace = file >= 3 && file <= 5 && rank <= 2;
  if (kind === 'K') return inPalace;
  if (kind === 'A') return inPalace && (file + rank) % 2 === 1;
  if (kind === 'B') return rank <= 4 && rank % 2 === 0 && (file + rank) % 4 === 2;
  return kind !== 'P' || rank >= 5 || (rank >= 3 && file % 2 === 0);
}

/** Every piece where its kind can stand, crowded about the middle files so that screens, legs and pins abound. */
export function crowdedXiangqi(random: Random): string {
  const board = new Placement(random, 9, 10);
  const reach = random.between(1, 4);
  for (const piece of ['K', 'k', ...times(random.between(1, 18), () => random.pick(bothCases('PNNBRCCA')))]) {
    const kind = piece.toUpperCase();
    const allowed = (file: number, rank: number) =>
      Math.abs(file - 4) <= reach && xiangqiAllows(kind, file, piece === kind ? rank : 9 - rank);
    board.drop(piece, allowed);
  }
  return `${board} ${random.pick('wb')}`;
}

/** A well-formed UVa case, without the judge's promises: there may be no check, facing generals, or a crowd. */
export function randomUvaCase(random: Random): string {
  const board = new Placement(random, 9, 10);
  const point = (square: number) => `${Math.floor(square / 9) + 1} ${(square % 9) + 1}`;
  const black = board.drop('k', (column, row) => column >= 3 && column <= 5 && row <= 2);
  const red = [`G ${point(board.drop('G', (column, row) => column >= 3 && column <= 5 && row >= 7))}`];
  const near = random.chance(0.6);
  for (let i = random.between(0, random.pick([6, 6, 20])); i > 0; i--) {
    const piece = random.pick('RHHCC');
    const square = board.drop(piece, (column, row) => !near || (row <= 4 && column >= 1 && column <= 7));
    red.splice(random.between(0, red.length), 0, `${piece} ${point(square)}`);
  }
  return `${red.length} ${point(black)}\n${red.join('\n')}\n`;
}
