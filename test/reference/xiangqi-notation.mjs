// Writes Xiangqi moves. Points count from a0 along the ranks, and a piece is `{ role, color }`.

const ROLES = ['pawn', 'horse', 'elephant', 'chariot', 'cannon', 'advisor', 'king'];
const LETTERS = 'PHERCAK';
const fileOf = (point) => point % 9;
const rankOf = (point) => Math.floor(point / 9);

export const iccs = ({ from, to }) =>
  [from, to].map((point) => `${'abcdefghi'[fileOf(point)]}${rankOf(point)}`).join('');

const fullWidth = (text) => text.replace(/[!-~]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));

/** The move in SAN, in two styles. `rivals` are the points of the other pieces of its kind that can legally make it. */
export function algebraicNotations(pieces, move, rivals) {
  const [file, rank, ...target] = iccs(move);
  const letter = LETTERS.charAt(ROLES.indexOf(pieces[move.from].role));
  const sharesFile = rivals.some((point) => fileOf(point) === fileOf(move.from));
  const origin = sharesFile ? rank : rivals.length ? file : '';
  const rest = (pieces[move.to] ? 'x' : '') + target.join('');
  const ofSoldier = (pieces[move.to] ? file : origin) + rest;
  return { SAN: letter + origin + rest, 'SAN without P': letter === 'P' ? ofSoldier : letter + origin + rest };
}

/** The move in WXF and in Chinese, each in several styles. */
export function relativeNotations(pieces, { from, to }) {
  const { role, color } = pieces[from];
  const isRed = color === 'red';
  const number = (point) => (isRed ? 9 - fileOf(point) : fileOf(point) + 1);
  const advance = (point) => (isRed ? rankOf(point) : 9 - rankOf(point));
  const gain = advance(to) - advance(from);
  const direction = 1 - Math.sign(gain);
  const amount = gain && fileOf(from) === fileOf(to) ? Math.abs(gain) : number(to);

  // From the mover's right, and front to back. The direction tells advisors and elephants apart.
  const alike = pieces
    .flatMap((piece, point) => (piece?.role === role && piece.color === color ? [point] : []))
    .sort((a, b) => number(a) - number(b) || advance(b) - advance(a));
  const stackAt = (point) => alike.filter((other) => fileOf(other) === fileOf(point));
  const stack = stackAt(from);
  const stacked = alike.filter((point) => stackAt(point).length > 1);
  const isAlone = stack.length === 1 || role === 'advisor' || role === 'elephant';
  const place = from === stack[0] ? 0 : from === stack.at(-1) ? 2 : 1;
  const ordinal = stacked.length > 3 ? stacked.indexOf(from) : -1;

  const wxf = (level, isMarkFirst) => {
    const letter = LETTERS.charAt(ROLES.indexOf(role));
    const signs = `+${level}-`;
    const marked = isMarkFirst ? signs[place] + letter : letter + signs[place];
    const counted = isMarkFirst ? `${ordinal + 1}${letter}` : letter + 'abcde'[ordinal];
    return `${isAlone ? letter + number(from) : ordinal < 0 ? marked : counted}${signs[direction]}${amount}`;
  };
  const chinese = (names, places, directions, namesFile) => {
    const name = names[Number(!isRed)]?.charAt(ROLES.indexOf(role));
    const digit = (value) => (isRed ? '一二三四五六七八九' : '１２３４５６７８９').charAt(value - 1);
    let who = `${ordinal < 0 ? places[place] : '一二三四五'[ordinal]}${name}`;
    if (namesFile && role === 'pawn' && stack.length <= 3) who = places[place] + digit(number(from));
    return `${isAlone ? name + digit(number(from)) : who}${directions[direction]}${digit(amount)}`;
  };
  const ofSoldier = `${stack.indexOf(from) + 1}${number(from)}${'+=-'[direction]}${amount}`;
  return {
    WXF: wxf('=', true),
    'WXF with dots': wxf('.', false),
    'WXF that numbers soldiers': role === 'pawn' && !isAlone ? ofSoldier : wxf('=', true),
    'full-width WXF': fullWidth(wxf('=', true)),
    Chinese: chinese(['兵马相车炮仕帅', '卒马象车炮士将'], '前中后', '进平退', false),
    'traditional Chinese': chinese(['兵傌相俥炮仕帥', '卒馬象車砲士將'], '前中後', '進平退', true),
  };
}
