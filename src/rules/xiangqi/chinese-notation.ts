// Writes moves in Chinese notation: which piece, its direction, and how far or to which file it goes.

import { XIANGQI } from './index.js';

const LETTERS = 'KABNRCPkabnrcp';
const NAMES = '帥仕相馬車炮兵將士象馬車炮卒';
const { width: WIDTH } = XIANGQI.size;

/** Red counts in characters, and Black in digits. */
const numeral = (count: number, isRed: boolean): string =>
  (isRed ? '一二三四五六七八九' : '１２３４５６７８９').charAt(count - 1);

/** Each side numbers the files from its own right. */
export const chineseFile = (file: number, isRed: boolean): string => numeral(isRed ? WIDTH - file : file + 1, isRed);

const fileOf = (point: number): number => point % WIDTH;
const rankOf = (point: number): number => Math.floor(point / WIDTH);

/** The first two characters. An advisor or an elephant needs no place on its file, since its direction tells. */
function whichPiece(pieces: readonly string[], from: number, isRed: boolean): string | undefined {
  const piece = pieces[from] as string;
  const name = NAMES.charAt(LETTERS.indexOf(piece));
  const alike = pieces.flatMap((other, point) => (other === piece ? point : []));
  // The pieces that share a file, in order from the mover's right, and from the front.
  const stacked = alike
    .filter((point) => alike.some((other) => other !== point && fileOf(other) === fileOf(point)))
    .sort((a, b) => (fileOf(a) - fileOf(b) || a - b) * (isRed ? -1 : 1));
  const place = stacked.indexOf(from);
  if (place < 0 || /[ab]/i.test(piece)) return name + chineseFile(fileOf(from), isRed);
  if (stacked.length <= 3) return (stacked.length === 2 ? '前後' : '前中後').charAt(place) + name;
  return /p/i.test(piece) && place < 9 ? numeral(place + 1, true) + name : undefined;
}

/** Only a board with extra pieces, such as four chariots on two files, has moves that cannot be written. */
export function chineseMove(pieces: readonly string[], from: number, to: number): string | undefined {
  const isRed = LETTERS.indexOf(pieces[from] as string) < LETTERS.length / 2;
  const advance = (rankOf(to) - rankOf(from)) * (isRed ? 1 : -1);
  const direction = '退平進'.charAt(Math.sign(advance) + 1);
  const amount = fileOf(from) === fileOf(to) ? numeral(Math.abs(advance), isRed) : chineseFile(fileOf(to), isRed);
  const mover = whichPiece(pieces, from, isRed);
  return mover && mover + direction + amount;
}
